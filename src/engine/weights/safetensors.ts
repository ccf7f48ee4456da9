import * as v from 'valibot';
import { Fault } from '../fault.ts';
import { damaged, parseObject, type Folder, type LocalFile } from '../files/folder.ts';
import { isFormat } from './formats.ts';
import { storedTensor, tensorBytes, type Tensor, type Tensors } from './tensor.ts';

// This limit is part of the format.
const MAX_HEADER_BYTES = 100e6;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Entry = v.object({
  dtype: v.string(),
  shape: v.array(count),
  data_offsets: v.tuple([count, count]),
});

// Gemma 3 keeps its text model under this prefix, beside the parts that see pictures.
const TEXT_MODEL = /^(?:language_model\.|(model\.)language_model\.)/;
const VISION = /^(?:model\.)?(?:vision_tower|multi_modal_projector)\./;

/**
 * Reads the headers only. A `dtype` may also name one of GGUF's block formats, which is how the
 * weights that we quantise are kept.
 */
export async function openSafetensors(
  folder: Pick<Folder, 'open'>,
  shards: string[],
): Promise<Tensors> {
  const tensors: Tensors = new Map();
  for (const [index, shard] of shards.entries()) {
    const file = await folder.open(shard);
    if (!file) throw damaged(shard, 'it is missing');
    const { header, dataStart } = await readHeader(file, shard);
    for (const [name, entry] of Object.entries(header)) {
      if (name === '__metadata__' || VISION.test(name)) continue;
      if (!v.is(Entry, entry)) throw damaged(shard, `the entry for ${name} is malformed`);
      const {
        dtype: format,
        shape,
        data_offsets: [begin, end],
      } = entry;
      if (!isFormat(format)) throw unsupportedType(name, format);
      if (begin === end || end - begin !== tensorBytes({ format, shape })) {
        throw damaged(shard, `the size of ${name} does not match its shape`);
      }
      if (dataStart + end > file.size) throw damaged(shard, `it ends before ${name} does`);
      const tensor = storedTensor(format, shape, file, [index, dataStart + begin]);
      tensors.set(name.replace(TEXT_MODEL, '$1'), tensor);
    }
  }
  return tensors;
}

/** What a safetensors file begins with, if the data of `tensors` follows in their order. */
export function safetensorsHeader(
  tensors: Iterable<[string, Pick<Tensor, 'format' | 'shape'>]>,
): Uint8Array {
  let end = 0;
  const entries = Array.from(tensors, ([name, tensor]) => {
    const data_offsets = [end, (end += tensorBytes(tensor))];
    return [name, { dtype: tensor.format, shape: tensor.shape, data_offsets }];
  });
  const json = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  const header = new Uint8Array(8 + json.length);
  new DataView(header.buffer).setBigUint64(0, BigInt(json.length), true);
  header.set(json, 8);
  return header;
}

/** Reads the header's length from a file's first eight bytes. */
export function headerLength(start: Uint8Array, fileSize: number, name: string): number {
  const prefix = start.length >= 8 ? new DataView(start.buffer, start.byteOffset) : null;
  const length = Number(prefix?.getBigUint64(0, true) ?? Infinity);
  if (length > 0 && length <= Math.min(MAX_HEADER_BYTES, fileSize - 8)) return length;
  throw damaged(name, 'it is not a safetensors file, or only a pointer to one');
}

async function readHeader(
  file: LocalFile,
  name: string,
): Promise<{ header: Record<string, unknown>; dataStart: number }> {
  const length = headerLength(await file.read(0, Math.min(8, file.size)), file.size, name);
  const text = new TextDecoder().decode(await file.read(8, length));
  return { header: parseObject(text, name), dataStart: 8 + length };
}

function unsupportedType(name: string, dtype: string): Fault {
  return new Fault(
    'unsupported-model',
    `This model cannot be run: ${name.slice(0, 200)} is stored as ${dtype.slice(0, 20)}. Choose a bf16, f16 or f32 checkpoint.`,
  );
}
