import type { LocalFile } from '../files/folder.ts';
import { bytesOf, dequantise, type FormatName } from './formats.ts';

/** A vector [length] or a matrix [outputs, inputs], read only when it is asked for. */
export interface Tensor {
  format: FormatName;
  shape: number[];
  /** Orders the tensors of a model as they lie in its files, which are best read straight through. */
  position: number;
  /** Reads `count` rows along the first dimension, in the format's own bytes. */
  read(first: number, count: number): Promise<Uint8Array>;
}

/** A model's tensors, by the names that Transformers gives them, whatever file they come from. */
export type Tensors = Map<string, Tensor>;

// This is enough to make the cost of a read negligible, and little enough to stay in a CPU's cache.
const PIECE_BYTES = 4 * 2 ** 20;
const READS_AHEAD = 3;
// No file is this long, so positions in different files never meet.
const FILE_SPACING = 2 ** 40;

/** `place` is the file's own among the model's files, and the tensor's first byte in it. */
export function storedTensor(
  format: FormatName,
  shape: number[],
  file: LocalFile,
  [fileIndex, offset]: [number, number],
): Tensor {
  const stride = rowBytes({ format, shape });
  return {
    format,
    shape,
    position: fileIndex * FILE_SPACING + offset,
    read: (first, count) => file.read(offset + first * stride, count * stride),
  };
}

/** Float32 values that are computed once, when they are first read. */
export function computedTensor(
  shape: number[],
  compute: () => Promise<Float32Array>,
  position = Infinity,
): Tensor {
  const width = shape[1] ?? 1;
  let computed: Promise<Float32Array> | undefined;
  return {
    format: 'F32',
    shape,
    position,
    async read(first, count) {
      const { buffer, byteOffset } = await (computed ??= compute());
      return new Uint8Array(buffer, byteOffset + 4 * first * width, 4 * count * width);
    },
  };
}

export function mapValues(tensor: Tensor, map: (value: number, index: number) => number): Tensor {
  return computedTensor(
    tensor.shape,
    async () => (await readFloats(tensor)).map(map),
    tensor.position,
  );
}

export function sliceRows(tensor: Tensor, start: number, rows: number): Tensor {
  return {
    format: tensor.format,
    shape: [rows, ...tensor.shape.slice(1)],
    position: tensor.position + start * rowBytes(tensor),
    read: (first, count) => tensor.read(start + first, count),
  };
}

export function transposed(matrix: Tensor): Tensor {
  const [rows, columns] = matrix.shape;
  return computedTensor([columns, rows], async () =>
    transpose(await readFloats(matrix), rows, columns),
  );
}

export async function readFloats(
  tensor: Tensor,
  first = 0,
  count = tensor.shape[0],
): Promise<Float32Array> {
  return dequantise(tensor.format, await tensor.read(first, count));
}

export function rowBytes({ format, shape }: Pick<Tensor, 'format' | 'shape'>): number {
  return bytesOf(format, sizeOf(shape.slice(1)));
}

export function tensorBytes({ format, shape }: Pick<Tensor, 'format' | 'shape'>): number {
  return bytesOf(format, sizeOf(shape));
}

export function sizeOf(shape: number[]): number {
  return shape.reduce((product, side) => product * side, 1);
}

/** Consecutive rows of a matrix, or a whole vector, as they are stored. */
export interface Piece {
  tensor: Tensor;
  first: number;
  count: number;
  bytes: Uint8Array;
}

/**
 * Reads tensors in the order of their files, in multiples of `step` rows. The next few reads are
 * under way while the caller works on a piece.
 */
export async function* readInOrder(tensors: Tensor[], step = 1): AsyncGenerator<Piece> {
  const reading: Promise<Piece>[] = [];
  for (const tensor of tensors.toSorted((a, b) => a.position - b.position || 0)) {
    const [rows, inputs] = tensor.shape;
    for (const { first, count } of inputs ? rowRuns(tensor, step) : [{ first: 0, count: rows }]) {
      const piece = tensor.read(first, count).then((bytes) => ({ tensor, first, count, bytes }));
      // A failure is thrown in its turn, unless the caller has left by then.
      piece.catch(() => {});
      if (reading.push(piece) > READS_AHEAD) yield await reading.shift()!;
    }
  }
  yield* reading;
}

/** Cuts a tensor into runs of rows that are read one at a time, each a multiple of `step` rows. */
export function rowRuns(tensor: Tensor, step = 1): { first: number; count: number }[] {
  const [rows] = tensor.shape;
  const length = step * Math.ceil(PIECE_BYTES / (step * rowBytes(tensor)));
  return Array.from({ length: Math.ceil(rows / length) }, (_, run) => ({
    first: run * length,
    count: Math.min(length, rows - run * length),
  }));
}

/** Transposes in tiles, because a plain double loop misses the cache on every write. */
export function transpose(values: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let top = 0; top < rows; top += 32) {
    const bottom = Math.min(rows, top + 32);
    for (let column = 0; column < columns; column++) {
      for (let row = top; row < bottom; row++) {
        result[column * rows + row] = values[row * columns + column];
      }
    }
  }
  return result;
}
