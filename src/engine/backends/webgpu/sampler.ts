import { range } from '../../runtime/decoder.ts';
import { ALTERNATIVES, type Choice, type Draw } from '../../runtime/sampler.ts';
import { MAX_AHEAD } from '../backend.ts';
import {
  encodeBatchMetadata,
  maxMetadataBytes,
  type PendingId,
  type SampleRequest,
} from './batch-metadata.ts';
import type { Gpu, Span } from './device.ts';
import { THREADS } from './shaders/rows.ts';
import {
  drawShader,
  NO_ID,
  RECORD,
  RECORD_WORDS,
  SEGMENT_BYTES,
  segmentShader,
  segmentsOf,
  type LogitsType,
} from './shaders/sampler.ts';
import { Compiler, perRow, record, type Dispatch } from './steps.ts';
import { PLAIN_TILES } from './tiles.ts';

// Each pass that is queued has its own slot of the records.
const RING_SLOTS = MAX_AHEAD + 1;
// Within these, a gap over the temperature stays finite in float32.
const [MIN_TEMPERATURE, MAX_SETTING] = [1e-20, 1e20];

export interface SamplerPlan {
  type: LogitsType;
  vocabulary: number;
  /** The most draws in one pass. */
  draws: number;
  logits: GPUBuffer;
  /** The logits from one row to the next. */
  rowLength: number;
}

/** A draw, and the token of the pass that it follows. */
export interface PlacedDraw {
  draw: Draw;
  token: number;
  pending?: PendingId[];
}

/** Draws tokens on the GPU, at any setting. Only a record of each is read back. */
export class Sampler {
  readonly dispatches: Dispatch[];
  readonly records: GPUBuffer;
  private readonly plan: SamplerPlan;
  private passes = 0;

  constructor(gpu: Gpu, plan: SamplerPlan) {
    const { type, vocabulary, draws, logits } = plan;
    const { count } = segmentsOf(vocabulary);
    this.plan = plan;
    this.records = gpu.buffer(4 * RING_SLOTS * draws * RECORD_WORDS);
    const segments = gpu.buffer(draws * count * SEGMENT_BYTES);
    this.dispatches = [
      perRow(segmentShader(type, vocabulary), count / THREADS),
      perRow(drawShader(type, vocabulary), 1),
    ].map((variant) => ({
      label: 'sample',
      rows: 'draws',
      variant: () => variant,
      buffers: { logits, segments, records: this.records },
    }));
  }

  /** Gives the next pass's draws their rows of logits from `firstRow` on, and the ring's next slot. */
  requestsFor(draws: PlacedDraw[], firstRow = 0): SampleRequest[] {
    const { plan } = this;
    const slot = this.passes++ % RING_SLOTS;
    return draws.map(({ draw, token, pending = [] }, at) => ({
      token,
      row: (firstRow + at) * plan.rowLength,
      record: (slot * plan.draws + at) * RECORD_WORDS,
      ...settingsOf(draw, pending, plan.vocabulary),
    }));
  }

  spanOf(requests: SampleRequest[]): Span {
    const bytes = 4 * requests.length * RECORD_WORDS;
    return { buffer: this.records, offset: 4 * requests[0].record, bytes };
  }

  /** `bytes` begin with what `spanOf` named. */
  choicesFrom(bytes: ArrayBuffer, requests: SampleRequest[]): Choice[] {
    const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
    return requests.map(({ isBare }, index) => {
      const at = index * RECORD_WORDS;
      const [id, mass] = [words[at + RECORD.id], floats[at + RECORD.mass]];
      // A failed allocation gives all-equal logits, which must not pass for doubt.
      if (!(mass > 0) || mass === this.plan.vocabulary) {
        return { id: 0, logprob: NaN, entropyBits: NaN, alternatives: [] };
      }
      if (isBare) return { id, logprob: 0, entropyBits: 0, alternatives: [] };
      const places = range(0, ALTERNATIVES).map((place) => at + RECORD.alternatives + 2 * place);
      const logprobAt = (word: number): number =>
        floats[word] - floats[places[0] + 1] - Math.log(mass);
      return {
        id,
        logprob: logprobAt(at + RECORD.logit),
        entropyBits: (Math.log(mass) - floats[at + RECORD.weightedGaps] / mass) / Math.LN2,
        alternatives: places
          .filter((word) => words[word] !== NO_ID)
          .map((word) => ({ id: words[word], logprob: logprobAt(word + 1) })),
      };
    });
  }
}

/** The id that a request will draw. */
export function pendingIdOf({ record }: SampleRequest): PendingId {
  return { word: record + RECORD.id };
}

/** For logits that another runtime writes: a function that draws from their rows from `firstRow` on. */
export async function samplerAlone(
  gpu: Gpu,
  plan: SamplerPlan,
): Promise<(draws: Draw[], firstRow: number) => Promise<Choice[]>> {
  const [sampler, batch] = await gpu.checked(
    () => [new Sampler(gpu, plan), gpu.buffer(maxMetadataBytes(plan.draws))] as const,
  );
  const size = { tokens: 0, draws: 1, bundles: 0, context: 0 };
  const steps = await new Compiler(gpu, { batch }).compile(sampler.dispatches, size, PLAIN_TILES);
  return (draws, firstRow) =>
    gpu.checked(async () => {
      if (draws.length === 0) return gpu.finish().then(() => []);
      const placed = draws.map((draw) => ({ draw, token: 0 }));
      const requests = sampler.requestsFor(placed, firstRow);
      gpu.device.queue.writeBuffer(batch, 0, encodeBatchMetadata(requests).words);
      const bytes = await gpu.read([sampler.spanOf(requests)], (encoder) =>
        record(encoder, steps, { ...size, draws: draws.length }),
      );
      return sampler.choicesFrom(bytes, requests);
    });
}

function settingsOf(
  draw: Draw,
  pending: PendingId[],
  vocabulary: number,
): Omit<SampleRequest, 'token' | 'row' | 'record'> {
  if ('id' in draw) {
    const unused = { topK: 0, temperature: 0, topP: 1, minPNats: 0, penalty: 1, point: 0 };
    return { ...unused, forcedId: draw.id, isBare: 0, recentIds: [] };
  }
  const { temperature, topK, topP, minP = 0, repetitionPenalty = 1 } = draw.sampling;
  return {
    forcedId: NO_ID,
    isBare: Number(draw.bare ?? false),
    topK: Math.min(topK, vocabulary),
    temperature: temperature < MIN_TEMPERATURE ? 0 : Math.min(temperature, MAX_SETTING),
    topP,
    minPNats: Math.min(-Math.log(minP), 80),
    penalty: Math.min(repetitionPenalty, MAX_SETTING),
    point: draw.point,
    recentIds: draw.recentIds ? [...draw.recentIds, ...pending] : [],
  };
}
