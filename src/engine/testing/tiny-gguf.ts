// GGUF files that a test can bend. Those that llama.cpp's own converter wrote are in ../fixtures.
import { FORMATS } from '../weights/formats.ts';
import { fixture } from './reference.ts';
import { readGguf } from '../weights/gguf.ts';
import type { Files } from './tiny-model.ts';

export interface RawTensor {
  name: string;
  /** A format's name, or any number. */
  type: string | number;
  shape: number[];
  data: Uint8Array;
}

const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length) => Buffer.alloc(-length & 31);

function typeOf(value, all = [value]): number {
  if (Array.isArray(value)) return 9;
  if (typeof value !== 'number') return typeof value === 'string' ? 8 : 7;
  // llama.cpp wants a lone count unsigned, and an array of token types signed.
  if (all.length === 1 && value === value >>> 0) return 4;
  return all.every(Number.isInteger) ? 5 : 6;
}

function encode(value, type): Buffer {
  if (type === 8) return text(value);
  if (type === 7) return Buffer.of(+value);
  if (type === 4) return u32(value);
  if (type !== 9) return Buffer.from((type === 5 ? Int32Array : Float32Array).of(value).buffer);
  const own = typeOf(value[0] ?? '', value);
  return Buffer.concat([u32(own), u64(value.length), ...value.map((item) => encode(item, own))]);
}

export function writeGguf(metadata: object, tensors: RawTensor[] = []): Buffer {
  const keys = Object.entries(metadata).filter(([, value]) => value !== undefined);
  const data = tensors.map((tensor) => Buffer.concat([tensor.data, padding(tensor.data.length)]));
  let offset = 0;
  const header = Buffer.concat([
    ...[Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(keys.length)],
    ...keys.flatMap(([key, value]) => [
      text(key),
      u32(typeOf(value)),
      encode(value, typeOf(value)),
    ]),
    ...tensors.flatMap(({ name, type, shape }, at) => [
      ...[text(name), u32(shape.length), ...shape.toReversed().map(u64)],
      u32(FORMATS[type]?.ggmlType ?? type),
      u64((offset += data[at].length) - data[at].length),
    ]),
  ]);
  return Buffer.concat([header, padding(header.length), ...data]);
}

export function memoryFile(bytes: Uint8Array) {
  return {
    size: bytes.length,
    read: async (offset, length) => Uint8Array.from(bytes.subarray(offset, offset + length)),
  };
}

/** The file of one of `FAMILY_CASES`, as llama.cpp's converter wrote it. It has a chat template. */
export function tinyGguf(family = 'llama'): Buffer {
  return fixture(`${family}.gguf`);
}

/** That file with other keys, or other tensors. */
export async function changedGguf(
  family: string,
  keys: object,
  change = (tensors: RawTensor[]) => tensors,
): Promise<Buffer> {
  const { metadata, tensors } = await contentsOf(family);
  return writeGguf({ ...metadata, ...keys }, change(tensors));
}

/** A file that llama-server can run. It needs a merge to load, and fails on output that is not UTF-8. */
export async function ggufForLlamaCpp(): Promise<Buffer> {
  const { metadata } = await contentsOf('llama');
  const tokens = (metadata['tokenizer.ggml.tokens'] as string[]).map((token, id) =>
    /^(?:[!-~]+|[ĠĊ])$/.test(token) ? token : `Ġw${id}`,
  );
  return changedGguf('llama', {
    'tokenizer.ggml.tokens': tokens.with(tokens.indexOf('Ġw10'), '~~'),
    'tokenizer.ggml.merges': ['~ ~'],
    // A whole number would be written as an integer, where llama.cpp wants a float.
    'llama.rope.freq_base': 5000.5,
  });
}

/** That file in parts, as llama-gguf-split makes them. */
export async function splitGguf(family: string, stem: string, count: number): Promise<Files> {
  const { metadata, tensors } = await contentsOf(family);
  const number = (value) => String(value).padStart(5, '0');
  return Object.fromEntries(
    Array.from({ length: count }, (_, part) => [
      `${stem}-${number(part + 1)}-of-${number(count)}.gguf`,
      writeGguf(
        { ...(part === 0 && metadata), 'split.no': part, 'split.count': count },
        tensors.filter((_, at) => Math.floor((at * count) / tensors.length) === part),
      ),
    ]),
  );
}

async function contentsOf(family: string) {
  const { metadata, tensors: stored } = await readGguf(memoryFile(tinyGguf(family)), family);
  const tensors: RawTensor[] = [];
  for (const [name, { format, shape, read }] of stored) {
    tensors.push({ name, type: format, shape, data: await read(0, shape[0]) });
  }
  return { metadata, tensors };
}
