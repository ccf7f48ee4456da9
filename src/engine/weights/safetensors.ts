import * as v from 'valibot';
import { Fault } from '../fault.ts';
import { damaged, parseObject, type Folder, type LocalFile } from '../files/folder.ts';
import { widenBfloat16, widenFloat16 } from './half-floats.ts';

export interface StoredTensor {
  shape: number[];
  read(): Promise<Float32Array>;
}

export type Checkpoint = Map<string, StoredTensor>;

// The format's own limit.
const MOST_HEADER_BYTES = 100e6;

const DTYPES: Record<string, { bytes: number; widen(data: ArrayBuffer): Float32Array }> = {
  F32: { bytes: 4, widen: (data) => new Float32Array(data) },
  F16: { bytes: 2, widen: (data) => widenFloat16(new Uint16Array(data)) },
  BF16: { bytes: 2, widen: (data) => widenBfloat16(new Uint16Array(data)) },
};

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Entry = v.object({
  dtype: v.string(),
  shape: v.array(count),
  data_offsets: v.tuple([count, count]),
});

/** Reads the headers only; each tensor's data is read when it is asked for. */
export async function openCheckpoint(folder: Folder, shards: string[]): Promise<Checkpoint> {
  const checkpoint: Checkpoint = new Map();
  for (const shard of shards) {
    const file = await folder.open(shard);
    if (!file) throw damaged(shard, 'it is missing');
    const { header, dataStart } = await readHeader(file, shard);
    for (const [name, entry] of Object.entries(header)) {
      if (name === '__metadata__') continue;
      if (!v.is(Entry, entry)) throw damaged(shard, `the entry for ${name} is malformed`);
      if (!Object.hasOwn(DTYPES, entry.dtype)) throw unsupportedType(name, entry.dtype);
      const { bytes, widen } = DTYPES[entry.dtype];
      const [begin, end] = entry.data_offsets;
      if (end - begin !== entry.shape.reduce((product, side) => product * side, bytes)) {
        throw damaged(shard, `the size of ${name} does not match its shape`);
      }
      if (dataStart + end > file.size) throw damaged(shard, `it ends before ${name} does`);
      checkpoint.set(name, {
        shape: entry.shape,
        read: async () => widen((await file.read(dataStart + begin, end - begin)).buffer),
      });
    }
  }
  return checkpoint;
}

async function readHeader(
  file: LocalFile,
  name: string,
): Promise<{ header: Record<string, unknown>; dataStart: number }> {
  const prefix = file.size >= 8 ? new DataView((await file.read(0, 8)).buffer) : null;
  const length = Number(prefix?.getBigUint64(0, true) ?? Infinity);
  if (length > Math.min(MOST_HEADER_BYTES, file.size - 8)) {
    throw damaged(name, 'it is not a safetensors file, or only a pointer to one');
  }
  const text = new TextDecoder().decode(await file.read(8, length));
  return { header: parseObject(text, name), dataStart: 8 + length };
}

function unsupportedType(name: string, dtype: string): Fault {
  return new Fault(
    'unsupported-model',
    `This model cannot be converted: ${name} is stored as ${dtype}. Choose a bf16, f16 or f32 checkpoint.`,
  );
}
