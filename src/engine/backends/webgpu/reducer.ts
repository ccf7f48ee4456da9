import { dequantise } from '../../weights/formats.ts';
import { choose, type Choice, type Draw } from '../../runtime/sampler.ts';
import type { SampleRequest } from './batch-metadata.ts';
import type { Gpu } from './device.ts';
import {
  candidatesFor,
  MAX_CANDIDATES,
  chooseFrom,
  penaltyOf,
  readTopK,
  topKWords,
  temperatureFor,
} from './top-k.ts';
import {
  topKShader,
  STRIPE_BYTES,
  STRIPE_THREADS,
  stripeShader,
  STRIPES,
  type LogitsType,
} from './shaders/reducer.ts';
import { compile, perRow, record, type Dispatch, type Step, type Work } from './step.ts';

export interface ReducerPlan {
  type: LogitsType;
  vocabulary: number;
  /** The most draws in one pass. */
  draws: number;
  batch: GPUBuffer;
  logits: GPUBuffer;
}

/** A draw, the token that it follows, and the index at which that token's logits begin. */
export interface PlacedDraw {
  draw: Draw;
  token: number;
  row: number;
}

/** Turns logits on the GPU into choices, by reading back the `TopK` of each row. */
export class Reducer {
  private readonly gpu: Gpu;
  private readonly plan: ReducerPlan;
  private readonly steps: Step[];
  private readonly results: GPUBuffer;
  private readonly readable: GPUBuffer;

  static async create(gpu: Gpu, plan: ReducerPlan): Promise<Reducer> {
    const { type, vocabulary, draws, batch, logits } = plan;
    const [stripes, results] = await gpu.checked(() => [
      gpu.buffer(draws * STRIPES * STRIPE_BYTES),
      gpu.buffer(4 * draws * topKWords(MAX_CANDIDATES)),
    ]);
    const dispatches = [
      { shader: stripeShader(type, vocabulary), groups: STRIPES / STRIPE_THREADS },
      { shader: topKShader(type, vocabulary), groups: 1 },
    ].map(({ shader, groups }): Dispatch => ({
      variants: [perRow(shader, groups)],
      rows: 'draws',
    }));
    const steps = await compile(gpu, dispatches, { batch, logits, stripes, results });
    return gpu.checked(() => new Reducer(gpu, plan, steps, results));
  }

  private constructor(gpu: Gpu, plan: ReducerPlan, steps: Step[], results: GPUBuffer) {
    this.gpu = gpu;
    this.plan = plan;
    this.steps = steps;
    this.results = results;
    this.readable = gpu.readable(results.size);
  }

  /**
   * One upload and one read-back. `encode` encodes the requests. `submits` is the work that yields
   * the logits, and the reduction joins the last of them.
   */
  async choose(
    draws: PlacedDraw[],
    encode: (requests: SampleRequest[]) => Uint32Array,
    submits: Work[][] = [[]],
  ): Promise<Choice[]> {
    const { gpu, plan } = this;
    const { requests, words } = requestsFor(draws);
    const bytes = await gpu.checked<ArrayBuffer | void>(() => {
      const { queue } = gpu.device;
      queue.writeBuffer(plan.batch, 0, encode(requests));
      for (const work of submits.slice(0, -1)) gpu.submit((encoder) => record(encoder, work));
      gpu.submit((encoder) => {
        const reduction = this.steps.map((step): Work => [step, draws.length]);
        record(encoder, [...submits.at(-1)!, ...reduction]);
        if (words > 0) encoder.copyBufferToBuffer(this.results, 0, this.readable, 0, 4 * words);
      });
      // Waits even with nothing to read, or a long prompt would be queued whole, past any Stop.
      return words > 0 ? gpu.read(this.readable, 4 * words) : queue.onSubmittedWorkDone();
    });
    const choices: Choice[] = [];
    for (const [at, { draw, row }] of draws.entries()) {
      const topK = readTopK(new Uint32Array(bytes!, 4 * requests[at].result));
      choices.push(chooseFrom(topK, draw, plan.vocabulary) ?? choose(await this.rowAt(row), draw));
    }
    return choices;
  }

  private async rowAt(row: number): Promise<Float32Array> {
    const { type, vocabulary, logits } = this.plan;
    const width = type === 'float16' ? 2 : 4;
    // A copy takes whole words.
    const lead = (row * width) % 4;
    const size = 4 * Math.ceil((lead + vocabulary * width) / 4);
    const bytes = await this.gpu.download(logits, size, row * width - lead);
    return type === 'float16'
      ? dequantise('F16', new Uint8Array(bytes, lead, 2 * vocabulary))
      : new Float32Array(bytes);
  }
}

function requestsFor(draws: PlacedDraw[]): { requests: SampleRequest[]; words: number } {
  let words = 0;
  const requests = draws.map(({ draw, token, row }): SampleRequest => {
    const candidates = candidatesFor(draw);
    const result = words;
    words += topKWords(candidates);
    const { penalty, recentIds } = penaltyOf(draw);
    return {
      token,
      row,
      forcedId: 'id' in draw ? draw.id : 0,
      candidates,
      result,
      temperature: temperatureFor(draw),
      penalty,
      recentIds: recentIds.toSorted((a, b) => (a % STRIPES) - (b % STRIPES) || a - b),
    };
  });
  return { requests, words };
}
