import { storyPrompt } from './prompts.ts';
import {
  interleave,
  spreadOf,
  withAbort,
  summariseRounds,
  timeFromCold,
  type Round,
  type Row,
  type Side,
  type Size,
  type Spread,
  type TimedModel,
  type Timing,
} from './timing.ts';

export interface Measurement extends Record<Side | 'ratio', Spread>, Pick<Row, 'name' | 'unit'> {
  rounds: Round[];
  /** Whether both sides wrote the same in every round. */
  agrees: boolean;
  mustAgree: boolean;
  description: string;
}

export interface MeasureOptions {
  model: TimedModel;
  size: Size;
  rounds: number;
  signal?: AbortSignal;
  /** Receives the share of the trials that are done. */
  onProgress?(share: number): void;
}

/** A runtime's threads spin for a moment after their work, which would slow the next trial. */
export const REST_MS = 100;

/** Times one row, after a warm-up. An abort rejects with the signal's reason. */
export async function measure(row: Row, options: MeasureOptions): Promise<Measurement> {
  const { model, size, signal, onProgress } = options;
  const prepared = await row.prepare(withAbort(model, signal), size);
  const { matches, mustAgree } = prepared;
  const rest = async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
    signal?.throwIfAborted();
  };
  await (prepared.warmUp?.() ?? interleave([matches[0]], 1, rest));
  let trials = 0;
  const rounds = await interleave(matches, options.rounds, () => {
    onProgress?.(trials++ / (2 * matches.length * options.rounds));
    return rest();
  });
  signal?.throwIfAborted();
  return {
    name: row.name,
    unit: row.unit,
    ...summariseRounds(rounds),
    rounds,
    agrees: rounds.every(({ agrees }) => agrees),
    mustAgree,
    description: prepared.describe(),
  };
}

/** Prefill and decode speeds, in tokens per second. */
export interface Throughput {
  prefill: Spread;
  decode: Spread;
  promptTokens: number;
}

/** The model's own speed from a cold cache, with token records, after one untimed round. */
export async function measureThroughput(options: MeasureOptions): Promise<Throughput> {
  const { size, rounds, signal, onProgress } = options;
  const model = withAbort(options.model, signal);
  const { ids: prompt } = await storyPrompt(model, size.context);
  const timings: Timing[] = [];
  while (timings.length <= rounds) {
    onProgress?.(timings.length / (rounds + 1));
    timings.push(await timeFromCold(model, prompt, size.tokens));
  }
  return throughputOf(timings.slice(1));
}

export function throughputOf(timings: Timing[]): Throughput {
  return {
    prefill: spreadOf(timings.map(({ prefillMs }) => 1000 / prefillMs)),
    decode: spreadOf(timings.map(({ decodeMs }) => 1000 / decodeMs)),
    promptTokens: timings[0].read,
  };
}

/** Formats a timing to three significant digits. */
export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function rangeOf({ least, most }: Spread): string {
  return `${figure(least)}–${figure(most)}`;
}

export function withRange(spread: Spread): string {
  return `${figure(spread.median)} (${rangeOf(spread)})`;
}

export function agreementOf({
  agrees,
  mustAgree,
}: Pick<Measurement, 'agrees' | 'mustAgree'>): string {
  if (agrees) return 'same output';
  return mustAgree ? 'OUTPUT DIFFERS' : 'other rounding, other output';
}
