// Graphs of any family over random weights in any format, on which back ends are compared.
import { setFloat16 } from '@petamoriken/float16';
import type { Config } from '../architectures/config.ts';
import { EMBEDDINGS, HEAD, recordGraph, type Architecture } from '../architectures/decoder.ts';
import { readArchitecture } from '../architectures/families.ts';
import type { Graph } from '../architectures/ops.ts';
import type { Quantisation } from '../model.ts';
import { createRandom, deriveSeed } from '../random.ts';
import { FORMATS, type FormatName } from '../weights/formats.ts';
import type { Adapter } from '../architectures/recorder.ts';
import { formatFor } from '../weights/quantise.ts';
import { rowBytes, sizeOf, tensorBytes, type Tensor, type Tensors } from '../weights/tensor.ts';

export interface SeededOptions {
  /** The matrices take these in turn. One whose rows are not whole blocks of its format is F32. */
  formats?: FormatName[];
  /** In place of `formats`, the mix that a checkpoint of 16 bits gets at this precision. */
  precision?: 'f32' | Quantisation;
  /** Adds an adapter on every matrix, which takes these ranks in turn. Every other one has DoRA. */
  ranks?: number[];
  seed?: number;
}

interface BlockScales {
  /** The byte of the block's float16 scale. */
  at: number;
  /** About the root mean square of random codes at a scale of 1. */
  spread: number;
  /** The float16 after the scale, as the multiple of it that centres the weights on zero. */
  offset?: number;
}

const BLOCK_SCALES: Partial<Record<FormatName, BlockScales>> = {
  Q8_0: { at: 0, spread: 74 },
  Q4_0: { at: 0, spread: 4.6 },
  Q4_1: { at: 0, spread: 4.6, offset: -7.5 },
  Q5_0: { at: 0, spread: 9.2 },
  Q5_1: { at: 0, spread: 9.2, offset: -15.5 },
  Q4_K: { at: 0, spread: 260, offset: 7.5 },
  Q5_K: { at: 0, spread: 530, offset: 15.5 },
  Q6_K: { at: 208, spread: 1370 },
  IQ4_NL: { at: 0, spread: 68 },
  IQ4_XS: { at: 0, spread: 1260 },
};

const MAX_SEEDED_WEIGHTS = 2 ** 22;

/** Values of about the root mean square `spread`. Only a float format can have a `mean`. */
export function seededTensor(
  format: FormatName,
  shape: number[],
  { seed = 0, spread = 1, mean = 0, position = 0 } = {},
): Tensor {
  const random = createRandom(seed);
  // A large matrix repeats its rows, or a model of real size would take minutes to make.
  const [rows, ...sides] = shape;
  const period = sizeOf(shape) > MAX_SEEDED_WEIGHTS ? Math.ceil(rows / 64) : rows;
  const bytes = new Uint8Array(tensorBytes({ format, shape: [period, ...sides] }));
  const data = new DataView(bytes.buffer);
  const scales = BLOCK_SCALES[format];
  if (scales) for (let at = 0; at < bytes.length; at++) bytes[at] = random.int(0, 255);
  for (let at = 0; at < bytes.length; at += FORMATS[format].bytes) {
    if (scales) {
      const scale = ((0.5 + random.float()) * spread) / scales.spread;
      setFloat16(data, at + scales.at, scale, true);
      if (scales.offset) setFloat16(data, at + scales.at + 2, scale * scales.offset, true);
    } else {
      setFloat(data, at, format, mean + Math.sqrt(12) * spread * (random.float() - 0.5));
    }
  }
  const stride = rowBytes({ format, shape });
  const read = async (first: number, count: number): Promise<Uint8Array> => {
    const run = new Uint8Array(count * stride);
    for (let row = 0; row < count; row++) {
      const at = ((first + row) % period) * stride;
      run.set(bytes.subarray(at, at + stride), row * stride);
    }
    return run;
  };
  return { format, shape, position, read };
}

/** Activations stay near 1 throughout, and logits spread over a few nats. */
export function seededGraph(
  config: Config,
  { formats = ['F32'], precision, ranks = [], seed = 0 }: SeededOptions = {},
): Graph {
  const model = readArchitecture(config);
  const tensors: Tensors = new Map();
  const adapter: Adapter = new Map();
  let position = 0;
  const next = (format: FormatName, shape: number[], spread: number, mean = 0): Tensor => {
    position += 2 ** 32;
    return seededTensor(format, shape, {
      seed: deriveSeed(seed, position),
      spread,
      mean,
      position,
    });
  };

  matricesOf(model).forEach(([module, outputs, inputs, hasBias], index) => {
    const stored = { format: 'BF16' as const, shape: [outputs, inputs] };
    const mixed =
      precision && precision !== 'f32' && formatFor(`${module}.weight`, stored, precision, model);
    const wanted = mixed || (precision ? stored.format : formats[index % formats.length]);
    const format = inputs % FORMATS[wanted].weights === 0 ? wanted : 'F32';
    if (module !== HEAD || !model.tiedEmbeddings) {
      tensors.set(`${module}.weight`, next(format, [outputs, inputs], inputs ** -0.5));
    }
    if (hasBias) tensors.set(`${module}.bias`, next('F32', [outputs], 0.2));
    if (ranks.length === 0) return;
    const rank = ranks[index % ranks.length];
    const isTable = module === EMBEDDINGS;
    const hasDora = index % 2 === 1;
    adapter.set(module, {
      down: next('F32', isTable ? [outputs, rank] : [rank, inputs], inputs ** -0.5),
      up: next('F32', [isTable ? inputs : outputs, rank], 0.3 * rank ** -0.5),
      gain: hasDora ? next('F32', [outputs], 0.1, 1) : undefined,
      bias: hasDora && hasBias ? next('F32', [outputs], 0.1) : undefined,
    });
  });
  for (const [module, size] of normsOf(model)) {
    tensors.set(`${module}.weight`, next('F32', [size], 0.2, model.gemmaNorms ? 0 : 1));
  }
  return recordGraph(model, tensors, adapter);
}

type Matrix = [module: string, outputs: number, inputs: number, hasBias?: boolean];
type Norm = [module: string, size: number];

function matricesOf(model: Architecture): Matrix[] {
  const { hidden, intermediate, vocabulary, fusedProjections, biases = {} } = model;
  const [q, kv] = [model.heads * model.headSize, model.kvHeads * model.headSize];
  const attention = fusedProjections ? { qkv: q + 2 * kv } : { q, k: kv, v: kv };
  const mlp = fusedProjections
    ? { gate_up: 2 * intermediate }
    : { gate: intermediate, up: intermediate };
  const fromStream = (parent: string, widths: object, hasBias?: boolean): Matrix[] =>
    Object.entries(widths).map(([name, rows]) => [`${parent}.${name}_proj`, rows, hidden, hasBias]);
  return [
    [EMBEDDINGS, vocabulary, hidden],
    ...layersOf(model).flatMap((layer): Matrix[] => [
      ...fromStream(`${layer}.self_attn`, attention, biases.qkv),
      [`${layer}.self_attn.o_proj`, hidden, q, biases.output],
      ...fromStream(`${layer}.mlp`, mlp, biases.mlp),
      [`${layer}.mlp.down_proj`, hidden, intermediate, biases.mlp],
    ]),
    [HEAD, vocabulary, hidden],
  ];
}

function normsOf(model: Architecture): Norm[] {
  const ofRows = ['input', 'post_attention'];
  if (model.gemmaNorms) ofRows.push('pre_feedforward', 'post_feedforward');
  const ofHeads = model.headNorms ? ['q', 'k'] : [];
  return [
    ...layersOf(model).flatMap((layer) => [
      ...ofRows.map((name): Norm => [`${layer}.${name}_layernorm`, model.hidden]),
      ...ofHeads.map((name): Norm => [`${layer}.self_attn.${name}_norm`, model.headSize]),
    ]),
    ['model.norm', model.hidden],
  ];
}

function layersOf({ layers }: Architecture): string[] {
  return Array.from({ length: layers }, (_, layer) => `model.layers.${layer}`);
}

const word = new DataView(new ArrayBuffer(4));

function setFloat(data: DataView, at: number, format: FormatName, value: number): void {
  if (format === 'F32') return data.setFloat32(at, value, true);
  if (format === 'F16') return setFloat16(data, at, value, true);
  word.setFloat32(0, value);
  data.setUint16(at, word.getUint16(0), true);
}
