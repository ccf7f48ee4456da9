// Unpacks one cluster. An archive does not record where a cluster ends, so its stream has to say.

/** Reads from the start of the stream. Near the end of the file it gives fewer bytes. */
export type ReadAt = (offset: number, length: number) => Promise<Uint8Array>;

/** Kiwix writes clusters of 2 MB, unless one item is larger. */
export const MAX_CLUSTER_BYTES = 128 * 2 ** 20;
const BLOCK_BYTES = 128 * 1024;
const REPEATED_BYTE = 1;

export function integerOf(littleEndian: Uint8Array): number {
  return littleEndian.reduceRight((value, byte) => value * 256 + byte, 0);
}

/**
 * The result may end in zeros. Walking the frame's blocks (RFC 8878) bounds its size, which spares
 * the decoder the window of 128 MB that many archives declare.
 */
export async function decompressZstd(read: ReadAt): Promise<Uint8Array> {
  const [descriptor] = await read(4, 1);
  const isOneSegment = (descriptor & 0x20) !== 0;
  const sizeBytes = [Number(isOneSegment), 2, 4, 8][descriptor >> 6];
  let end = 5 + Number(!isOneSegment) + [0, 1, 2, 4][descriptor & 3] + sizeBytes;
  let room = 0;
  for (let isLast = false; !isLast;) {
    if ((room += BLOCK_BYTES) > MAX_CLUSTER_BYTES) throw new RangeError('Too large.');
    const header = integerOf(await read(end, 3));
    isLast = (header & 1) === 1;
    end += 3 + (((header >> 1) & 3) === REPEATED_BYTE ? 1 : header >> 3);
  }
  const checksumBytes = descriptor & 4;
  const { decompress } = await import('fzstd');
  const bytes = new Uint8Array(room);
  decompress(await read(0, end + checksumBytes), bytes);
  return bytes;
}

export async function decompressXz(read: ReadAt): Promise<Uint8Array> {
  // The package is CommonJS, whose names Node gives only under `default`.
  const xz = await import('xz-decompress');
  const { XzReadableStream } = xz.default ?? xz;
  const packed = new Blob([(await read(0, await lengthOfXz(read))).slice()]).stream();
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller) {
      if ((size += piece.length) > MAX_CLUSTER_BYTES) throw new RangeError('Too large.');
      controller.enqueue(piece);
    },
  });
  const unpacked = new XzReadableStream(packed).pipeThrough(limited);
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

/** A stream's last word repeats the flags of its header, and adds "YZ". */
async function lengthOfXz(read: ReadAt): Promise<number> {
  const lastWord = integerOf(await read(6, 2)) + 0x5a59_0000;
  for (let offset = 0; offset < MAX_CLUSTER_BYTES; offset += BLOCK_BYTES) {
    const piece = await read(offset, BLOCK_BYTES);
    const words = new Uint32Array(new Uint8Array(piece).buffer, 0, piece.length >> 2);
    if (words.includes(lastWord)) return offset + 4 * (words.indexOf(lastWord) + 1);
    if (piece.length < BLOCK_BYTES) break;
  }
  throw new RangeError('The stream has no end.');
}
