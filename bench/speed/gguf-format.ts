import { setFloat16 } from '@petamoriken/float16';

export type Value =
  string | boolean | { u32: number } | { f32: number } | { strings: string[] } | { i32s: number[] };

export interface GgufTensor {
  name: string;
  /** Outermost first, as in safetensors. Matrices are stored at Q8_0, and vectors in float32. */
  shape: number[];
  read(): Promise<Float32Array>;
}

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPES = { u32: 4, i32: 5, f32: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPES = { f32: 0, q8: 8 };
const BLOCK = { weights: 32, bytes: 34 };

/** The bytes of a GGUF file, holding one tensor in memory at a time. */
export async function* ggufBytes(
  metadata: Record<string, Value>,
  tensors: GgufTensor[],
): AsyncGenerator<Uint8Array> {
  const entries = Object.entries(metadata);
  let offset = 0;
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(VERSION),
    u64(tensors.length),
    u64(entries.length),
    ...entries.flatMap(([key, value]) => [string(key), typed(value)]),
    ...tensors.flatMap(({ name, shape }) => {
      const count = shape.reduce((product, side) => product * side);
      const isMatrix = shape.length > 1;
      const start = offset;
      offset += aligned(isMatrix ? (count / BLOCK.weights) * BLOCK.bytes : 4 * count);
      const type = isMatrix ? TENSOR_TYPES.q8 : TENSOR_TYPES.f32;
      return [
        string(name),
        u32(shape.length),
        ...shape.toReversed().map(u64),
        u32(type),
        u64(start),
      ];
    }),
  ]);
  yield padded(header);
  for (const { shape, read } of tensors) {
    const values = await read();
    yield padded(shape.length > 1 ? q8Blocks(values) : new Uint8Array(values.buffer));
  }
}

/** Each block is a float16 scale and 32 signed bytes. */
function q8Blocks(values: Float32Array): Uint8Array {
  const view = new DataView(new ArrayBuffer((values.length / BLOCK.weights) * BLOCK.bytes));
  for (let from = 0, to = 0; from < values.length; from += BLOCK.weights, to += BLOCK.bytes) {
    let largest = 0;
    for (let i = 0; i < BLOCK.weights; i++) largest = Math.max(largest, Math.abs(values[from + i]));
    setFloat16(view, to, largest / 127, true);
    const inverse = largest > 0 ? 127 / largest : 0;
    for (let i = 0; i < BLOCK.weights; i++) {
      view.setInt8(to + 2 + i, Math.round(values[from + i] * inverse));
    }
  }
  return new Uint8Array(view.buffer);
}

function typed(value: Value): Buffer {
  const tagged = (type: keyof typeof VALUE_TYPES, bytes: Buffer): Buffer =>
    Buffer.concat([u32(VALUE_TYPES[type]), bytes]);
  const list = (type: keyof typeof VALUE_TYPES, items: Buffer[]): Buffer =>
    tagged('array', tagged(type, Buffer.concat([u64(items.length), ...items])));
  if (typeof value === 'string') return tagged('string', string(value));
  if (typeof value === 'boolean') return tagged('boolean', Buffer.of(Number(value)));
  if ('u32' in value) return tagged('u32', u32(value.u32));
  if ('f32' in value) return tagged('f32', Buffer.from(Float32Array.of(value.f32).buffer));
  return 'strings' in value
    ? list('string', value.strings.map(string))
    : list('i32', value.i32s.map(u32));
}

function string(text: string): Buffer {
  return Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
}

function u32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function u64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

function padded(bytes: Uint8Array): Buffer {
  return Buffer.concat([bytes], aligned(bytes.length));
}
