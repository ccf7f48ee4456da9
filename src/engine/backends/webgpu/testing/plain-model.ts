import { setFloat16, getFloat16 } from '@petamoriken/float16';
import { createRandom, deriveSeed } from '../../../random.ts';
import type { Architecture } from '../../../convert/architecture.ts';
import { QUANT_BLOCK, quantise, transpose } from '../../../convert/matrices.ts';
import { ropeTable } from '../../../convert/rope.ts';
import { range } from '../../../runtime/decoder.ts';
import type { Matrix, Weights } from '../../backend.ts';
import type { Format } from '../packing.ts';

const half = new DataView(new ArrayBuffer(2));
const ROUND: Record<Format, (value: number) => number> = {
  f32: (value) => value,
  q8: (value) => value,
  bf16: (value) => Math.round(value * 256) / 256,
  f16: (value) => (setFloat16(half, 0, value), getFloat16(half, 0)),
};

/** `mixed` has them all, in the shaders of one model. */
export type Formats = Format | 'mixed';

const MIXED: [RegExp, Format][] = [
  [/[qkv]_proj/, 'f16'],
  [/o_proj|down_proj/, 'q8'],
  [/mlp/, 'bf16'],
];

/** Seeded weights of any shape, which `format` is the smallest to hold. */
export class PlainModel implements Weights {
  readonly shape: Architecture;
  private readonly format: Formats;
  private readonly tensors = new Map<string, Float32Array>();

  constructor(shape: Architecture, format: Formats) {
    this.shape = shape;
    this.format = format;
  }

  async matrix(name: string): Promise<Matrix> {
    const [outputs, inputs] = this.sidesOf(name);
    const values = this.seeded(name, outputs * inputs);
    return this.formatOf(name) === 'q8'
      ? { format: 'q8', outputs, inputs, ...quantise(values, outputs, inputs) }
      : { format: 'f32', outputs, inputs, values: transpose(values, outputs, inputs) };
  }

  async vector(name: string): Promise<Float32Array> {
    if (name.startsWith('rope.')) return ropeTable(this.shape, Math[name.slice(5)]);
    if (name.endsWith('.bias')) return this.seeded(name, this.sidesOf(name)[0]);
    const width = /[qk]_norm/.test(name) ? this.shape.headSize : this.shape.hidden;
    return this.seeded(name, width).map((value) => 1 + value);
  }

  head(): Promise<Matrix> {
    return this.matrix(this.shape.tiedEmbeddings ? 'embeddings' : 'head');
  }

  async embeddings(): Promise<Float32Array | null> {
    return this.shape.tiedEmbeddings && this.format !== 'q8' ? null : this.table();
  }

  /** The forward pass as a textbook has it, in float64: the logits after each of `ids`. */
  async logits(ids: number[]): Promise<Float32Array[]> {
    const { layers, hidden, biases, headNorms, heads, kvHeads, headSize } = this.shape;
    let rows = ids.map((id) => [...this.table().subarray(id * hidden, (id + 1) * hidden)]);
    for (const name of range(0, layers).map((layer) => `model.layers.${layer}`)) {
      const input = await this.norm(rows, `${name}.input_layernorm`);
      const project = async (part: string): Promise<number[][]> => {
        const made = await this.linear(input, `${name}.self_attn.${part}_proj`, biases.qkv);
        if (part === 'v') return made;
        return this.rotate(
          headNorms ? await this.norm(made, `${name}.self_attn.${part}_norm`) : made,
        );
      };
      const [queries, keys, values] = await Promise.all(['q', 'k', 'v'].map(project));
      const attended = queries.map((query, position) =>
        range(0, heads).flatMap((head) => {
          const from = Math.floor((head * kvHeads) / heads) * headSize;
          const weights = range(0, position + 1).map((past) => {
            const score = sum(
              headSize,
              (at) => query[head * headSize + at] * keys[past][from + at],
            );
            return Math.exp(score / Math.sqrt(headSize));
          });
          const mass = sum(weights.length, (past) => weights[past]);
          return range(from, headSize).map(
            (at) => sum(weights.length, (past) => weights[past] * values[past][at]) / mass,
          );
        }),
      );
      rows = add(rows, await this.linear(attended, `${name}.self_attn.o_proj`, biases.output));
      const normed = await this.norm(rows, `${name}.post_attention_layernorm`);
      const gate = await this.linear(normed, `${name}.mlp.gate_proj`, biases.mlp);
      const up = await this.linear(normed, `${name}.mlp.up_proj`, biases.mlp);
      const gated = gate.map((row, t) => row.map((x, at) => (x / (1 + Math.exp(-x))) * up[t][at]));
      rows = add(rows, await this.linear(gated, `${name}.mlp.down_proj`, biases.mlp));
    }
    const head = this.shape.tiedEmbeddings ? 'embeddings' : 'head';
    const logits = await this.linear(await this.norm(rows, 'model.norm'), head, false);
    return logits.map((row) => Float32Array.from(row));
  }

  private async linear(rows: number[][], name: string, hasBias: boolean): Promise<number[][]> {
    const matrix = await this.matrix(name);
    const { outputs, inputs } = matrix;
    const bias = hasBias ? await this.vector(`${name}.bias`) : new Float32Array(outputs);
    const padded = Math.ceil(inputs / QUANT_BLOCK) * QUANT_BLOCK;
    const weight = (output: number, input: number): number => {
      if (matrix.format === 'f32') return matrix.values[input * outputs + output];
      const at = output * padded + input;
      return (matrix.levels[at] - 128) * matrix.scales[Math.floor(at / QUANT_BLOCK)];
    };
    return rows.map((row) =>
      range(0, outputs).map((to) => bias[to] + sum(inputs, (at) => row[at] * weight(to, at))),
    );
  }

  /** Each stretch of a row that is as long as the norm's weight. */
  private async norm(rows: number[][], name: string): Promise<number[][]> {
    const gain = await this.vector(`${name}.weight`);
    const width = gain.length;
    return rows.map((row) =>
      row.map((value, at) => {
        const square = sum(width, (other) => row[at - (at % width) + other] ** 2);
        return (value * gain[at % width]) / Math.sqrt(square / width + this.shape.normEpsilon);
      }),
    );
  }

  private rotate(rows: number[][]): number[][] {
    const pairs = this.shape.headSize / 2;
    const [cos, sin] = [Math.cos, Math.sin].map((wave) => ropeTable(this.shape, wave));
    return rows.map((row, position) =>
      row.map((value, at) => {
        const other = at % (2 * pairs) < pairs ? -row[at + pairs] : row[at - pairs];
        const angle = position * pairs + (at % pairs);
        return value * cos[angle] + other * sin[angle];
      }),
    );
  }

  private formatOf(name: string): Format {
    if (this.format !== 'mixed') return this.format;
    return MIXED.find(([pattern]) => pattern.test(name))?.[1] ?? 'f32';
  }

  private table(): Float32Array {
    return this.seeded('embeddings', this.shape.vocabulary * this.shape.hidden);
  }

  private sidesOf(name: string): [number, number] {
    const { hidden, intermediate, heads, kvHeads, headSize, vocabulary } = this.shape;
    if (name.includes('q_proj')) return [heads * headSize, hidden];
    if (name.includes('o_proj')) return [hidden, heads * headSize];
    if (name.includes('down_proj')) return [hidden, intermediate];
    if (/[kv]_proj/.test(name)) return [kvHeads * headSize, hidden];
    return [name.includes('mlp') ? intermediate : vocabulary, hidden];
  }

  private seeded(name: string, length: number): Float32Array {
    if (!this.tensors.has(name)) {
      const random = createRandom(deriveSeed(1, name));
      const next = (): number => ROUND[this.formatOf(name)]((random.float() - 0.5) / 2);
      this.tensors.set(name, Float32Array.from({ length }, next));
    }
    return this.tensors.get(name)!;
  }
}

function sum(count: number, term: (at: number) => number): number {
  let total = 0;
  for (let at = 0; at < count; at++) total += term(at);
  return total;
}

function add(rows: number[][], others: number[][]): number[][] {
  return rows.map((row, token) => row.map((value, at) => value + others[token][at]));
}
