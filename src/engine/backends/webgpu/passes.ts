import type { Choice } from '../../runtime/sampler.ts';
import { readFloats } from '../../weights/tensor.ts';
import { tokensOf, type BackendPlan, type PassRow } from '../backend.ts';
import {
  bundlesOf,
  encodeBatchMetadata,
  maxMetadataBytes,
  type QueuedRow,
  type Rotation,
  type SampleRequest,
} from './batch-metadata.ts';
import type { Gpu, Span } from './device.ts';
import { KvCache } from './kv-cache.ts';
import type { QueuedPass } from './look-ahead.ts';
import { Program } from './program.ts';
import { pendingIdOf, Sampler } from './sampler.ts';
import { strideOf } from './shaders/formats.ts';
import {
  Compiler,
  cutIntoSubmits,
  record,
  widthOf,
  type Dispatch,
  type PassSize,
  type Step,
} from './steps.ts';
import type { Tiles } from './tiles.ts';

/** Rows of logits that are held at once. */
const [MIN_DRAWS, MAX_DRAWS] = [16, 64];

/** A model on the GPU, which puts its passes into the device's queue. */
export class Passes {
  readonly gpu: Gpu;
  readonly plan: BackendPlan;
  readonly maxDraws: number;
  readonly dispatches: Dispatch[];
  readonly cache: KvCache;
  readonly compiler: Compiler;
  /** Tests lower this, so that a short prompt takes several submits. */
  maxSubmitProducts?: number;
  private readonly program: Program;
  private readonly sampler: Sampler;
  private readonly batch: GPUBuffer;
  private readonly vectors: GPUBuffer;
  private readonly rotations: Rotation[] = [];
  private readonly compiled = new WeakMap<Tiles, Map<string, Promise<Step[]>>>();

  /** Gives everything its place. `load` then reads the weights. */
  constructor(gpu: Gpu, plan: BackendPlan) {
    const { logits } = plan.graph;
    const rowLength = strideOf(logits.width);
    const fitting = Math.floor(gpu.maxBytes / (4 * rowLength));
    this.gpu = gpu;
    this.plan = plan;
    this.maxDraws = Math.max(MIN_DRAWS, Math.min(MAX_DRAWS, plan.passTokens, fitting));
    this.program = new Program(gpu, plan, this.maxDraws);
    this.batch = gpu.buffer(maxMetadataBytes(this.maxDraws, plan, this.program.waveCount));
    this.vectors = gpu.buffer(this.program.weights.vectorBytes);
    this.cache = new KvCache(gpu, plan);
    this.sampler = new Sampler(gpu, {
      type: 'float32',
      vocabulary: Math.min(plan.vocabulary, logits.width),
      draws: this.maxDraws,
      logits: this.program.bufferOf(logits),
      rowLength,
    });
    this.dispatches = [...this.program.dispatches, ...this.sampler.dispatches];
    this.compiler = new Compiler(gpu, { batch: this.batch, vectors: this.vectors });
  }

  /** The bytes of weights that a token is multiplied by. */
  get weightBytes(): number {
    return this.dispatches.reduce((sum, { weightBytes = 0 }) => sum + weightBytes, 0);
  }

  async load(): Promise<void> {
    await this.program.weights.load(this.vectors, this.plan.onRead);
    for (const { frequencies, scale } of this.program.rotaries.keys()) {
      this.rotations.push({ frequencies: await readFloats(frequencies), scale });
    }
  }

  sizeOf(rows: PassRow[]): PassSize {
    return {
      tokens: rows.reduce((sum, { ids }) => sum + ids.length, 0),
      draws: rows.reduce((sum, { draws }) => sum + draws.length, 0),
      bundles: bundlesOf(rows, this.group).length,
      context: Math.max(...rows.map(({ start, ids }) => start + ids.length)),
    };
  }

  /** All that a pass of about this size runs, taps included. */
  stepsFor(size: PassSize, tiles: Tiles): Promise<Step[]> {
    const known = this.compiled.get(tiles) ?? this.compiled.set(tiles, new Map()).get(tiles)!;
    const key = `${widthOf(size.tokens)} ${size.draws && widthOf(size.draws)}`;
    if (!known.has(key)) known.set(key, this.compiler.compile(this.dispatches, size, tiles));
    return known.get(key)!;
  }

  /** Resolves once the pass is queued. It takes one upload and at most one read. */
  async submit(rows: QueuedRow[], tiles: Tiles): Promise<QueuedPass> {
    const { gpu, sampler } = this;
    const size = this.sizeOf(rows);
    if (size.tokens > this.plan.passTokens || size.draws > this.maxDraws) {
      throw new Error(`A pass of ${size.tokens} tokens and ${size.draws} draws is too large.`);
    }
    const layers = [...new Set(rows.flatMap(({ taps, draws }) => (draws[0] && taps) ?? []))];
    const taps = layers.map((layer) => this.tapOf(layer, size.draws));
    const steps = (await this.stepsFor(size, tiles)).filter(
      ({ dispatch: { tapLayer } }) => tapLayer === undefined || layers.includes(tapLayer),
    );
    let requests: SampleRequest[] = [];
    const choices = gpu.checked(async () => {
      requests = this.upload(rows);
      // It waits even with nothing to read, or a long prompt would be queued whole, past any Stop.
      const bytes = await this.run(
        steps,
        size,
        size.draws ? [sampler.spanOf(requests), ...taps] : [],
      );
      const all = sampler.choicesFrom(bytes, requests);
      const states = this.statesFrom(bytes, taps, size.draws);
      let drawn = 0;
      return rows.map((row) =>
        row.draws.map((): Choice => {
          const at = drawn++;
          const hiddenStates = row.taps?.map((layer) => states[layers.indexOf(layer)][at]);
          return hiddenStates ? { ...all[at], hiddenStates } : all[at];
        }),
      );
    });
    let drawn = 0;
    const lastIds = rows.map(({ draws }) =>
      draws.length > 0 ? pendingIdOf(requests[(drawn += draws.length) - 1]) : undefined,
    );
    return { choices, lastIds };
  }

  /** Tells the GPU what the next steps work on. Ids that earlier passes draw never leave it. */
  upload(rows: QueuedRow[]): SampleRequest[] {
    const { gpu, sampler, batch, rotations, group } = this;
    const requests = sampler.requestsFor(
      tokensOf(rows).flatMap(({ draw, row }, token) =>
        draw ? { draw, token, pending: (row as QueuedRow).pending } : [],
      ),
    );
    const { words, gaps } = encodeBatchMetadata(requests, { rows, rotations, group });
    gpu.device.queue.writeBuffer(batch, 0, words);
    if (gaps.size === 0) return requests;
    gpu.submit((encoder) => {
      for (const [to, { word }] of gaps) {
        encoder.copyBufferToBuffer(sampler.records, 4 * word, batch, 4 * to, 4);
      }
    });
    return requests;
  }

  /** Queues steps at once, and resolves when they are done, with what they left in some spans. */
  async run(steps: Step[], size: PassSize, spans: Span[] = []): Promise<ArrayBuffer> {
    const { gpu, cache } = this;
    const submits = cutIntoSubmits(steps, size, this.maxSubmitProducts).map(
      (part) => (encoder: GPUCommandEncoder) => record(encoder, part, size, cache.buffers),
    );
    const last = spans.length > 0 ? submits.pop() : undefined;
    for (const work of submits) gpu.submit(work);
    return last ? gpu.read(spans, last) : gpu.finish().then(() => new ArrayBuffer(0));
  }

  private get group(): number {
    return this.plan.graph.heads / this.plan.graph.kvHeads;
  }

  private tapOf(layer: number, draws: number): Tap {
    const value = this.program.taps.get(layer);
    if (!value) throw new Error(`This model has no layer ${layer} to tap.`);
    const { width } = value;
    return { buffer: this.program.bufferOf(value), bytes: 4 * draws * strideOf(width), width };
  }

  /** The hidden states [tap][draw], which come last in what a pass reads back. */
  private statesFrom(bytes: ArrayBuffer, taps: Tap[], draws: number): Float32Array[][] {
    let at = bytes.byteLength - taps.reduce((sum, tap) => sum + tap.bytes, 0);
    return taps.map(({ width }) =>
      Array.from({ length: draws }, () => {
        const state = new Float32Array(bytes, at, width).slice();
        at += 4 * strideOf(width);
        return state;
      }),
    );
  }
}

interface Tap extends Span {
  width: number;
}
