import type { Quantisation } from '../model.ts';
import type { Shape } from '../architectures/config.ts';
import { EMBEDDINGS, HEAD } from '../architectures/decoder.ts';
import { compile } from '../backends/wasm/kernels.ts';
import { bytesOf, FORMATS, isQuantised, type FormatName } from './formats.ts';
import type { Tensor } from './tensor.ts';

interface Exports {
  memory: WebAssembly.Memory;
  HEAP: WebAssembly.Global;
  quantise(source: number, from: number, count: number, format: number, to: number): number;
}

/**
 * At 4 bits this is llama.cpp's Q4_K_M mix. The matrices that suffer most from rounding get more bits:
 * the head, and the values and down projections of about half the layers.
 */
export function formatFor(
  name: string,
  { format, shape }: Pick<Tensor, 'format' | 'shape'>,
  precision: Quantisation,
  { layers, tiedEmbeddings }: Shape,
): FormatName {
  if (shape.length !== 2 || shape[1] % 32 !== 0 || isQuantised(format)) return format;
  if (precision === 'q8') return 'Q8_0';
  const layer = Number(/\.(\d+)\.\w+\.(?:v|down)_proj\./.exec(name)?.[1]);
  const eighth = Math.floor(layers / 8);
  const isSensitive =
    name === `${tiedEmbeddings ? EMBEDDINGS : HEAD}.weight` ||
    layer < eighth ||
    layer >= Math.floor((7 * layers) / 8) ||
    (layer - eighth) % 3 === 2;
  if (shape[1] % 256 === 0) return isSensitive ? 'Q6_K' : 'Q4_K';
  return isSensitive ? 'Q8_0' : 'Q5_0';
}

let quantiser: Exports | undefined;

/** `floats` is a whole number of the target's blocks. Returns null if a weight is not finite. */
export function quantise(
  floats: Uint8Array,
  source: FormatName,
  target: FormatName,
): Uint8Array | null {
  quantiser ??= new WebAssembly.Instance(compile('quantiser')).exports as unknown as Exports;
  const { memory, HEAP } = quantiser;
  const count = floats.length / FORMATS[source].bytes;
  const [from, to] = [HEAP.value, HEAP.value + floats.length];
  const end = to + bytesOf(target, count);
  memory.grow(Math.max(0, Math.ceil((end - memory.buffer.byteLength) / 2 ** 16)));
  const bytes = new Uint8Array(memory.buffer);
  bytes.set(floats, from);
  const types = [source, target].map((format) => FORMATS[format].ggmlType);
  return quantiser.quantise(types[0], from, count, types[1], to) ? bytes.slice(to, end) : null;
}
