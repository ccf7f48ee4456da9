import { lastUses, type OpOf, type Rotary, type Value } from '../../architectures/ops.ts';
import type { BackendPlan } from '../backend.ts';
import type { Gpu, Params } from './device.ts';
import {
  fuse,
  opsOf,
  type Attention,
  type Fused,
  type Lone,
  type Norm,
  type Product,
} from './fusion.ts';
import { attentionShader, writeKvShader } from './shaders/attention.ts';
import { UNIT } from './shaders/formats.ts';
import { matmulShader, MAX_SIBLINGS, TILE_PAIRS, type MatmulKind } from './shaders/matmul.ts';
import {
  ADD_SHADER,
  embedShader,
  GLU_SHADER,
  LORA_SHADER,
  NORM_SHADER,
  ROPE_SHADER,
  SELECT_SHADER,
  strideOf,
  THREADS,
} from './shaders/rows.ts';
import { perRow, type Dispatch, type Variant } from './step.ts';
import { GpuWeights, type Shard } from './weights.ts';

/** Tokens that share one reading of the weights, in a pass that has several. */
const TOKENS_PER_WORKGROUP = 8;

/** A graph as dispatches, with a place for every tensor and value. It reads and compiles nothing. */
export class Program {
  readonly dispatches: Dispatch[] = [];
  readonly weights: GpuWeights;
  /** Where each rotary's cosines and sines begin among a token's `waveCount` values. */
  readonly rotaries = new Map<Rotary, number>();
  waveCount = 0;
  /** By layer, the hidden states [draws, width] of a pass in which a row asked for them. */
  readonly taps = new Map<number, Value>();
  private readonly gpu: Gpu;
  private readonly plan: BackendPlan;
  private readonly maxRows: Record<Value['rows'], number>;
  private readonly buffers = new Map<Value, GPUBuffer>();
  /** Values that nothing will read again. Only one of the same shape keeps a buffer's padding zero. */
  private readonly spent: Value[] = [];

  constructor(gpu: Gpu, plan: BackendPlan, maxDraws: number) {
    this.gpu = gpu;
    this.plan = plan;
    this.maxRows = { tokens: plan.passTokens, draws: maxDraws };
    this.weights = new GpuWeights(gpu);
    const groups = fuse(plan.graph, (matrices) => this.weights.fitTogether(matrices));
    const ends = lastUses(groups.flatMap(opsOf));
    let done = 0;
    for (const fused of groups) {
      this.dispatches.push(...this.lower(fused));
      done += opsOf(fused).length;
      for (const [value, end] of ends) {
        if (end >= done) continue;
        ends.delete(value);
        if (this.buffers.has(value) && value !== plan.graph.logits) this.spent.push(value);
      }
    }
  }

  /** A value gets its buffer when it is first named, which is by the dispatch that writes it. */
  bufferOf(value: Value): GPUBuffer {
    const { buffers, spent } = this;
    if (!buffers.has(value)) {
      const at = spent.findIndex(({ width, rows }) => width === value.width && rows === value.rows);
      const bytes = 4 * this.maxRows[value.rows] * strideOf(value.width);
      buffers.set(value, at < 0 ? this.gpu.buffer(bytes) : buffers.get(spent.splice(at, 1)[0])!);
    }
    return buffers.get(value)!;
  }

  private lower(fused: Fused): Dispatch[] {
    switch (fused.kind) {
      case 'product':
        return this.product(fused);
      case 'attention':
        return this.attention(fused);
      case 'norm':
        return [this.norm(fused)];
      case 'lone':
        return fused.op.kind === 'embed' ? this.embed(fused.op) : [this.elementwise(fused.op)];
    }
  }

  private product({ source, norm, matmuls, ending }: Product): Dispatch[] {
    const { weights } = this;
    const matrices = matmuls.map(({ weight }) => weight);
    const outputs = (ending ? [ending] : matmuls).map(({ output }) => output);
    const formats = [...new Set(matrices.map(({ format }) => format))].sort();
    const kind: MatmulKind = {
      formats,
      hasNorm: norm !== undefined,
      ending: ending?.kind ?? 'store',
      outputs: outputs.length,
    };
    const buffers = {
      source: this.bufferOf(source),
      residual: ending?.kind === 'add' ? this.bufferOf(ending.inputs[0]) : undefined,
      ...Object.fromEntries(outputs.map((output, at) => [`output${at}`, this.bufferOf(output)])),
    };
    const params: Params = {
      ...shapeParams(source),
      inputs: source.width,
      format: matrices.map(({ format }) => formats.indexOf(format)),
      bias: matmuls.map(({ bias }) => weights.placeVector(bias)),
      outputStride: outputs.map(({ width }) => strideOf(width)),
      gain: weights.placeVector(norm?.gain),
      epsilon: norm?.epsilon,
      ...(ending && joinParams(ending)),
    };
    const dispatchOver = (shards: Shard[]): Dispatch => {
      const tileRows = (ending?.kind === 'glu' ? 1 : 2) * TILE_PAIRS;
      const firstTile = [0];
      for (let at = 0; at < MAX_SIBLINGS; at++) {
        const rows = at < outputs.length ? shards[at].rows : 0;
        firstTile.push(firstTile[at] + Math.ceil(rows / tileRows));
      }
      const each = (field: 'offset' | 'rowBytes' | 'rows'): number[] =>
        shards.map((shard) => shard[field]);
      const [{ buffer, firstRow }] = shards;
      const products = source.width * each('rows').reduce((sum, rows) => sum + rows);
      return {
        variants: [1, TOKENS_PER_WORKGROUP].map((tokens): Variant => ({
          shader: matmulShader(kind, tokens),
          workgroups: (count) => [Math.ceil(count / tokens), firstTile[MAX_SIBLINGS]],
        })),
        rows: source.rows,
        buffers: { ...buffers, weights: buffer },
        params: {
          ...params,
          firstTile,
          firstRow,
          offset: each('offset'),
          rowBytes: each('rowBytes'),
          rows: each('rows'),
        },
        products: () => products,
      };
    };
    return matrices.length > 1
      ? [dispatchOver(weights.placeTogether(matrices))]
      : weights.place(matrices[0]).map((shard) => dispatchOver([shard]));
  }

  private attention({ paths, op }: Attention): Dispatch[] {
    const { heads, kvHeads, headSize } = this.plan.graph;
    const layout = { heads, kvHeads, headSize, isExact: this.plan.isExact };
    const window = op.window ?? 2 ** 32 - 1;
    const prepared = { ...op.output };
    const [query, key, value, queries, output] = [
      ...paths.map(({ source }) => source),
      op.inputs[2],
      prepared,
      op.output,
    ].map((each) => this.bufferOf(each));
    this.spent.push(prepared);
    const common = { rows: op.output.rows, cacheLayer: op.layer };
    return [
      {
        ...common,
        variants: [perRow(writeKvShader(layout), ((heads + kvHeads) * headSize) / 4 / THREADS)],
        buffers: { query, key, value, queries },
        params: {
          gain: paths.map(({ norm }) => this.weights.placeVector(norm?.gain)),
          epsilon: paths.map(({ norm }) => norm?.epsilon ?? 0),
          pairs: paths.map(({ rope }) => (rope ? pairsOf(rope.rotary) : 0)),
          waves: paths.map(({ rope }) => (rope ? this.wavesOf(rope.rotary) : 0)),
        },
      },
      {
        ...common,
        variants: [perRow(attentionShader(layout), heads)],
        buffers: { queries, output },
        params: { scale: op.scale, window },
        products: (context) => 2 * heads * headSize * Math.min(context, window),
      },
    ];
  }

  private norm({ op, add }: Norm): Dispatch {
    const [input] = op.inputs;
    const [size] = op.gain.shape;
    const [source, residual, output] = [input, add?.inputs[0] ?? input, (add ?? op).output].map(
      (value) => this.bufferOf(value),
    );
    return {
      variants: [perRow(NORM_SHADER, input.width / size)],
      rows: input.rows,
      buffers: { source, residual, output },
      params: {
        ...shapeParams(input),
        size,
        gain: this.weights.placeVector(op.gain),
        epsilon: op.epsilon,
        hasResidual: add !== undefined,
        scale: add?.scale,
      },
    };
  }

  private embed({ table, scale, isInput, output }: OpOf<'embed'>): Dispatch[] {
    return this.weights.place(table).map(({ buffer, ...shard }) => ({
      variants: [perRow(embedShader(table.format), output.width / UNIT / THREADS)],
      rows: output.rows,
      buffers: { weights: buffer, output: this.bufferOf(output) },
      params: { ...shapeParams(output), ...shard, scale, isInput },
    }));
  }

  private elementwise(op: Exclude<Lone['op'], OpOf<'embed'>>): Dispatch {
    const [first, second] = op.inputs.map((input) => this.bufferOf(input));
    const output: Value = op.kind === 'tap' ? { ...op.inputs[0], rows: 'draws' } : op.output;
    const using = (shader: string, params: Params): Dispatch => ({
      variants: [perRow(shader, output.width / THREADS)],
      rows: output.rows,
      buffers: { first, second, output: this.bufferOf(output) },
      params: { ...shapeParams(output), ...params },
    });
    const selection = { isFromTokens: op.inputs[0].rows === 'tokens' };
    switch (op.kind) {
      case 'add':
        return using(ADD_SHADER, joinParams(op));
      case 'glu':
        return using(GLU_SHADER, joinParams(op));
      case 'lora':
        return using(LORA_SHADER, { gain: this.weights.placeVector(op.gain) });
      case 'rope': {
        const { headSize, rotary } = op;
        return using(ROPE_SHADER, {
          headSize,
          pairs: pairsOf(rotary),
          waves: this.wavesOf(rotary),
        });
      }
      case 'select':
        return using(SELECT_SHADER, selection);
      case 'tap':
        this.taps.set(op.layer, output);
        return { ...using(SELECT_SHADER, selection), tapLayer: op.layer };
    }
  }

  private wavesOf(rotary: Rotary): number {
    if (!this.rotaries.has(rotary)) {
      this.rotaries.set(rotary, this.waveCount);
      this.waveCount += 2 * pairsOf(rotary);
    }
    return this.rotaries.get(rotary)!;
  }
}

function shapeParams({ width, rows }: Value): Params {
  return { width, stride: strideOf(width), isDraws: rows === 'draws' };
}

function joinParams(op: OpOf<'add' | 'glu'>): Params {
  return op.kind === 'add' ? { scale: op.scale } : { isGelu: op.activation === 'gelu' };
}

function pairsOf({ frequencies }: Rotary): number {
  return frequencies.shape[0];
}
