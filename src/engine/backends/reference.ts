// The ops as a textbook has them, in float64. Tests hold the other back ends to this one.
import { rotaryWaves, type Op, type OpOf, type Value } from '../architectures/ops.ts';
import { choose, type Choice } from '../runtime/sampler.ts';
import { range } from '../runtime/decoder.ts';
import { readFloats, type Tensor } from '../weights/tensor.ts';
import {
  PAGE_TOKENS,
  tokensOf,
  type Backend,
  type BackendPlan,
  type PassRow,
  type PassToken,
} from './backend.ts';

type Vector = ArrayLike<number>;

export class ReferenceBackend implements Backend {
  readonly maxDraws = Infinity;
  private readonly plan: BackendPlan;
  private readonly weights = new Map<Tensor, Float32Array>();
  /** [page][slot][layer] */
  private readonly cache: { key: number[]; value: number[] }[][][] = [];

  constructor(plan: BackendPlan) {
    this.plan = plan;
  }

  /** Runs a token at a time, since none depends on those after it. */
  async run(rows: PassRow[]): Promise<Choice[][]> {
    const { graph, vocabulary } = this.plan;
    const choices: Choice[] = [];
    for (const token of tokensOf(rows)) {
      const values = new Map<Value, number[]>();
      const tapped: Float32Array[] = [];
      for (const op of graph.ops) {
        if (op.kind === 'tap') tapped[op.layer] = Float32Array.from(values.get(op.inputs[0]) ?? []);
        else if (token.draw || op.output.rows === 'tokens') {
          const inputs = 'inputs' in op ? op.inputs.map((input) => values.get(input)!) : [];
          values.set(op.output, await this.compute(op, inputs, token));
        }
      }
      if (!token.draw) continue;
      const logits = Float32Array.from(values.get(graph.logits)!.slice(0, vocabulary));
      const hiddenStates = token.row.taps?.map((layer) => tapped[layer]);
      choices.push({ ...choose(logits, token.draw), ...(hiddenStates && { hiddenStates }) });
    }
    return rows.map(({ draws }) => choices.splice(0, draws.length));
  }

  reserve(count: number): void {
    while (this.cache.length < count) this.cache.push(range(0, PAGE_TOKENS).map(() => []));
  }

  copyPage(from: number, to: number): void {
    this.cache[to] = structuredClone(this.cache[from]);
  }

  dispose(): void {}

  private async compute(
    op: Exclude<Op, OpOf<'tap'>>,
    [x, y, z]: number[][],
    token: PassToken,
  ): Promise<number[]> {
    const { width } = op.output;
    switch (op.kind) {
      case 'embed': {
        const own = token.row.embeddings?.get(token.id);
        if (own) return op.isInput ? Array.from(own) : new Array<number>(width).fill(0);
        return Array.from(await readFloats(op.table, token.id, 1), (value) => value * op.scale);
      }
      case 'rmsNorm': {
        const gain = await this.valuesOf(op.gain);
        return runsOf(x, gain.length).flatMap((run) => {
          const divisor = Math.sqrt(dot(run, run) / run.length + op.epsilon);
          return run.map((value, at) => (value / divisor) * gain[at]);
        });
      }
      case 'matmul': {
        const weight = await this.valuesOf(op.weight);
        const bias = op.bias && (await this.valuesOf(op.bias));
        return range(0, width).map(
          (row) => dot(x, weight.subarray(row * x.length)) + (bias?.[row] ?? 0),
        );
      }
      case 'rope': {
        const frequencies = await this.valuesOf(op.rotary.frequencies);
        const pairs = frequencies.length;
        const [cos, sin] = runsOf(rotaryWaves(frequencies, op.rotary.scale, token.position), pairs);
        return runsOf(x, op.headSize).flatMap((head) => [
          ...range(0, pairs).map((at) => head[at] * cos[at] - head[pairs + at] * sin[at]),
          ...range(0, pairs).map((at) => head[pairs + at] * cos[at] + head[at] * sin[at]),
          ...head.slice(2 * pairs),
        ]);
      }
      case 'attention':
        return this.attend(op, x, { key: y, value: z }, token);
      case 'glu':
        return x.map((gate, at) => ACTIVATIONS[op.activation](gate) * y[at]);
      case 'add':
        return x.map((residual, at) => residual + op.scale * y[at]);
      case 'lora': {
        const gain = op.gain && (await this.valuesOf(op.gain));
        return token.row.adapter ? x.map((base, at) => (gain?.[at] ?? 1) * base + y[at]) : x;
      }
      case 'select':
        return x;
    }
  }

  private attend(
    { layer, scale, window }: OpOf<'attention'>,
    queries: number[],
    own: { key: number[]; value: number[] },
    { row, position }: PassToken,
  ): number[] {
    const { heads, kvHeads, headSize } = this.plan.graph;
    const slotAt = (at: number): (typeof own)[] =>
      this.cache[row.pages[Math.floor(at / PAGE_TOKENS)]][at % PAGE_TOKENS];
    slotAt(position)[layer] = own;
    const seen = range(0, position + 1)
      .slice(-(window ?? Infinity))
      .map((at) => slotAt(at)[layer]);
    return runsOf(queries, headSize).flatMap((query, head) => {
      const first = Math.floor((head * kvHeads) / heads) * headSize;
      const scores = seen.map(({ key }) => scale * dot(query, key.slice(first)));
      const peak = Math.max(...scores);
      const weights = scores.map((score) => Math.exp(score - peak));
      const total = weights.reduce((sum, weight) => sum + weight);
      const columns = range(first, headSize).map((at) => seen.map(({ value }) => value[at]));
      return columns.map((column) => dot(weights, column) / total);
    });
  }

  private async valuesOf(tensor: Tensor): Promise<Float32Array> {
    if (!this.weights.has(tensor)) this.weights.set(tensor, await readFloats(tensor));
    return this.weights.get(tensor)!;
  }
}

const ACTIVATIONS = {
  silu: (x: number) => x / (1 + Math.exp(-x)),
  gelu: (x: number) => (x / 2) * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3))),
};

/** Over the length of `a`. */
function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

function runsOf(values: number[], length: number): number[][] {
  return range(0, values.length / length).map((run) =>
    values.slice(run * length, (run + 1) * length),
  );
}
