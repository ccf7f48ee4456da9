import { sum } from 'simple-statistics';
import { lastUses, type OpOf, type Rotary, type Value } from '../../architectures/ops.ts';
import { PAGE_TOKENS, type BackendPlan } from '../backend.ts';
import { rowBytes } from '../../weights/tensor.ts';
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
import {
  attentionShader,
  mergeShader,
  partialBytes,
  SPLIT_ATTENTION,
  TILED_ATTENTION,
  writeKvShader,
  type CacheLayout,
} from './shaders/attention.ts';
import { RUN, strideOf, VECTOR_BYTES } from './shaders/formats.ts';
import { matmulShader, stageShader } from './shaders/matmul.ts';
import { matvecShader } from './shaders/matvec.ts';
import { columnsPerTeam, type ProductKind } from './shaders/product.ts';
import {
  ADD_SHADER,
  embedShader,
  GLU_SHADER,
  LORA_SHADER,
  NORM_SHADER,
  ROPE_SHADER,
  SELECT_SHADER,
  THREADS,
} from './shaders/rows.ts';
import { MAX_UNTILED_ROWS, perRow, type Dispatch, type Variant } from './steps.ts';
import { GpuWeights, type Shard } from './weights.ts';

// A shader takes any larger distance for a later position, whose distance has wrapped round.
const NO_WINDOW = 2 ** 31;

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
  /** What one dispatch hands to the next: a tiled product's inputs, and the splits of attention. */
  private readonly scratch: Record<'staged' | 'factors' | 'partials', GPUBuffer>;

  constructor(gpu: Gpu, plan: BackendPlan, maxDraws: number) {
    this.gpu = gpu;
    this.plan = plan;
    this.maxRows = { tokens: plan.passTokens, draws: maxDraws };
    this.weights = new GpuWeights(gpu);
    const groups = fuse(plan.graph, (matrices) => this.weights.fitTogether(matrices));
    const inputs = groups.map((fused) =>
      fused.kind === 'product' ? this.bytesOf(fused.source) : 0,
    );
    this.scratch = {
      staged: gpu.buffer(Math.max(...inputs)),
      factors: gpu.buffer(4 * Math.max(plan.passTokens, maxDraws)),
      partials: gpu.buffer(partialBytes(plan.graph, MAX_UNTILED_ROWS)),
    };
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
      const bytes = this.bytesOf(value);
      buffers.set(value, at < 0 ? this.gpu.buffer(bytes) : buffers.get(spent.splice(at, 1)[0])!);
    }
    return buffers.get(value)!;
  }

  private bytesOf({ rows, width }: Value): number {
    return 4 * this.maxRows[rows] * strideOf(width);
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
    const kind: ProductKind = {
      formats,
      hasNorm: norm !== undefined,
      ending: ending?.kind ?? 'store',
      outputs: outputs.length,
    };
    const buffers = {
      ...this.scratch,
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
    const shape = `${matrices.map(({ shape }) => shape[0]).join('+')}×${source.width}`;
    const common = { rows: source.rows, buffers, params };
    const dispatchOver = (shards: Shard[]): Dispatch => {
      const [{ buffer, firstRow }] = shards;
      const rows = shards.map((shard) => shard.rows);
      const variantOf = (shader: string, tokens: number, teams: number): Variant => {
        const tileRows = teams * columnsPerTeam(kind);
        const tiles = sum(rows.slice(0, kind.outputs).map((each) => Math.ceil(each / tileRows)));
        return { shader, workgroups: (count) => [Math.ceil(count / tokens), tiles] };
      };
      return {
        ...common,
        label: `${shape} ${formats.join(' and ')}`,
        variant: (width, { matvec, matmul }) =>
          width === 'tiled'
            ? variantOf(matmulShader(kind, matmul), matmul.tokens, matmul.teams)
            : variantOf(matvecShader(kind, matvec, width), width, matvec.teams),
        buffers: { ...buffers, weights: buffer },
        params: {
          ...params,
          firstRow,
          rows,
          offset: shards.map(({ offset }) => offset / VECTOR_BYTES),
          rowLength: shards.map(({ rowBytes }) => rowBytes / VECTOR_BYTES),
        },
        weightBytes: sum(shards.map((shard, at) => shard.rows * rowBytes(matrices[at]))),
        products: () => source.width * sum(rows),
      };
    };
    const stage: Dispatch = {
      ...common,
      label: 'stage inputs',
      variant: (width, { matmul }) =>
        width === 'tiled' ? perRow(stageShader(matmul.isHalf), 1) : null,
      weightBytes: 0,
    };
    return matrices.length > 1
      ? [stage, dispatchOver(weights.placeTogether(matrices))]
      : [stage, ...weights.place(matrices[0]).map((shard) => dispatchOver([shard]))];
  }

  private attention({ paths, op }: Attention): Dispatch[] {
    const { heads, kvHeads, headSize } = this.plan.graph;
    const layout = { heads, kvHeads, headSize, isExact: this.plan.isExact };
    const window = op.window ?? NO_WINDOW;
    const prepared = { ...op.output };
    const [query, key, value, queries, output] = [
      ...paths.map(({ source }) => source),
      op.inputs[2],
      prepared,
      op.output,
    ].map((each) => this.bufferOf(each));
    this.spent.push(prepared);
    const { partials } = this.scratch;
    const common = { rows: op.output.rows, cacheLayer: op.layer };
    return [
      {
        ...common,
        label: 'rotate and cache',
        variant: () => perRow(writeKvShader(layout), ((heads + kvHeads) * headSize) / 4 / THREADS),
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
        label: 'attention',
        variant: (width) => attentionVariant(layout, width === 'tiled'),
        buffers: { queries, output, partials },
        params: { scale: op.scale, window },
        products: (context) => 2 * heads * headSize * Math.min(context, window),
      },
      {
        label: 'merge splits',
        rows: op.output.rows,
        variant: (width) => (width === 'tiled' ? null : perRow(mergeShader(layout), heads)),
        buffers: { output, partials },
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
      label: 'norm',
      variant: () => perRow(NORM_SHADER, input.width / size),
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
    return this.weights.place(table).map(({ buffer, rowBytes, ...shard }) => ({
      label: 'embed',
      variant: () => perRow(embedShader(table.format), strideOf(output.width) / RUN / THREADS),
      rows: output.rows,
      buffers: { weights: buffer, output: this.bufferOf(output) },
      params: {
        ...shapeParams(output),
        ...shard,
        rowLength: rowBytes / VECTOR_BYTES,
        scale,
        isInput,
      },
    }));
  }

  private elementwise(op: Exclude<Lone['op'], OpOf<'embed'>>): Dispatch {
    const [first, second] = op.inputs.map((input) => this.bufferOf(input));
    const output: Value = op.kind === 'tap' ? { ...op.inputs[0], rows: 'draws' } : op.output;
    const using = (shader: string, params: Params): Dispatch => ({
      label: op.kind,
      variant: () => perRow(shader, output.width / THREADS),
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

function attentionVariant(layout: CacheLayout, isTiled: boolean): Variant {
  const tile = isTiled ? TILED_ATTENTION : SPLIT_ATTENTION;
  return {
    shader: attentionShader(layout, tile),
    workgroups(_, { bundles, context }) {
      if (isTiled) return [1, layout.kvHeads, Math.ceil(bundles / tile.teams)];
      const splits = Math.min(tile.splits, Math.ceil(context / (tile.pages * PAGE_TOKENS)));
      return [Math.ceil(splits / tile.teams), layout.kvHeads, bundles];
    },
  };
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
