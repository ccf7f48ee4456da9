import { median } from 'simple-statistics';
import { Fault } from '../../../engine/fault.ts';
import type {
  GenerateRequest,
  Generation,
  LanguageModel,
  Message,
  Prompt,
} from '../../../engine/model.ts';
import type { ReplyOptions } from '../../../reflection/assistant-options.ts';
import { createAssistant } from '../../../reflection/assistant.ts';
import type { StageKind, Trace } from '../../../reflection/trace.ts';
import { wrapModel } from '../../runs/model-wrappers.ts';

export interface TimedModel extends LanguageModel {
  forget(): Promise<void>;
}

/** One prompt in both forms, since some runtimes take only one. */
export interface Passage {
  text: string;
  ids: number[];
}

/** Another runtime's output and speed. */
interface Written {
  /** Measured from the first token to the last, so it leaves out the prefill. */
  msPerToken: number;
  output: string;
}

/** Another runtime with the same model. */
export interface PeerRuntime {
  name: string;
  /** Decodes greedily. */
  write(prompt: Passage, tokens: number): Promise<Written>;
}

/** The tokens of context that decoding starts from, and the tokens that it generates. */
export interface Size {
  context: number;
  tokens: number;
}

/** One timed piece of work, and what it wrote. */
export interface Trial {
  ms: number;
  output: string;
}

const SIDES = ['ours', 'baseline'] as const;

export type Side = (typeof SIDES)[number];

/** The same work, done our way and the baseline way. */
export type Match = Record<Side, () => Promise<Trial>>;

/** Each side's total time over all matches. */
export interface Round extends Record<Side, number> {
  agrees: boolean;
}

export interface Spread {
  median: number;
  least: number;
  most: number;
}

interface PreparedRow {
  matches: Match[];
  /** Replaces the default warm-up, which is one untimed run of the first match. */
  warmUp?(): Promise<unknown>;
  mustAgree: boolean;
  /** Describes what was timed. It is called after the rounds. */
  describe(): string;
}

/** One row of the speed report. */
export interface Row {
  name: string;
  unit: 'ms' | 'ms a token';
  /** Prepares the work. Nothing here is timed. */
  prepare(model: TimedModel, size: Size): Promise<PreparedRow>;
}

/**
 * Alternates which side goes first, so that a machine that warms up or slows down favours neither.
 */
export function alternate<T>(sides: readonly T[], turn: number): readonly T[] {
  return turn % 2 === 0 ? sides : sides.toReversed();
}

/** Times both sides of every match, `count` times over. `rest` runs before each trial. */
export async function interleave(
  matches: Match[],
  count: number,
  rest: () => Promise<void>,
): Promise<Round[]> {
  const rounds: Round[] = [];
  while (rounds.length < count) {
    const round: Round = { ours: 0, baseline: 0, agrees: true };
    for (const [at, match] of matches.entries()) {
      const outputs = new Set<string>();
      for (const side of alternate(SIDES, rounds.length + at)) {
        await rest();
        const { ms, output } = await match[side]();
        round[side] += ms;
        outputs.add(output);
      }
      round.agrees &&= outputs.size === 1;
    }
    rounds.push(round);
  }
  return rounds;
}

export function spreadOf(values: number[]): Spread {
  return { median: median(values), least: Math.min(...values), most: Math.max(...values) };
}

/**
 * Ratios are taken within a round, where both sides ran under the same load. Above 1, ours is
 * faster.
 */
export function summariseRounds(rounds: Round[]): Record<Side | 'ratio', Spread> {
  return {
    ratio: spreadOf(rounds.map(({ ours, baseline }) => baseline / ours)),
    ours: spreadOf(rounds.map(({ ours }) => ours)),
    baseline: spreadOf(rounds.map(({ baseline }) => baseline)),
  };
}

/** The timing of a greedy answer to a prompt, from a cold cache. */
export interface Timing {
  /** The numbers of prompt tokens and generated tokens. */
  read: number;
  written: number;
  /** The time to the first token, per prompt token. */
  prefillMs: number;
  /** The time per token after the first. */
  decodeMs: number;
  text: string;
}

/** Times `work`, which returns its output. */
export async function timed(work: () => Promise<string>): Promise<Trial> {
  const began = performance.now();
  const output = await work();
  return { ms: performance.now() - began, output };
}

export function idsOf(generations: Generation[]): string {
  return generations.map(({ tokens }) => tokens.map(({ id }) => id).join(' ')).join('\n');
}

/** The time to the first token, and the time per token after it, without speculative decoding. */
export async function timeDecoding(
  model: LanguageModel,
  request: GenerateRequest,
): Promise<{ firstMs: number; msPerToken: number; generation: Generation }> {
  const began = performance.now();
  const times: number[] = [];
  const [generation] = await model.generate({ ...request, guess: false }, () =>
    times.push(performance.now()),
  );
  if (times.length < 2) {
    throw new Fault('unsupported-model', 'The model wrote too little to be timed. Choose another.');
  }
  const msPerToken = (times.at(-1)! - times[0]) / (times.length - 1);
  return { firstMs: times[0] - began, msPerToken, generation };
}

export async function timeFromCold(
  model: TimedModel,
  prompt: Prompt,
  maxTokens: number,
): Promise<Timing> {
  await model.forget();
  const { firstMs, msPerToken, generation } = await timeDecoding(model, { prompt, maxTokens });
  const { promptTokens: read, tokens, text } = generation;
  return { read, written: tokens.length, prefillMs: firstMs / read, decodeMs: msPerToken, text };
}

type ReplyRequest = ReplyOptions & { messages: Message[] };

/** Rejects on any fault, so that a broken reply is never timed. */
export async function replyOrThrow(
  model: LanguageModel,
  { messages, ...options }: ReplyRequest,
): Promise<Trace> {
  const trace = await createAssistant({ model }).reply(messages, options).trace;
  if (trace.fault) throw new Fault(trace.fault.code, trace.fault.message);
  return trace;
}

/** Runs a real reply, and records the first model request of each kind of stage. */
export async function recordReply(
  model: TimedModel,
  request: ReplyRequest,
): Promise<{ trace: Trace; requests: Partial<Record<StageKind, GenerateRequest>> }> {
  const requests: Partial<Record<StageKind, GenerateRequest>> = {};
  let current: StageKind = 'draft';
  const watched = withRequestListener(model, (sent) => (requests[current] ??= sent));
  const trace = await replyOrThrow(watched, {
    ...request,
    onEvent(event) {
      if (event.type === 'stage-began') current = event.stage.stage;
      request.onEvent?.(event);
    },
  });
  return { trace, requests };
}

export function withRequestListener(
  model: TimedModel,
  listener: (request: GenerateRequest, result: Promise<Generation[]>) => void,
): TimedModel {
  return withGenerate(model, (request, ...rest) => {
    const result = model.generate(request, ...rest);
    listener(request, result);
    return result;
  });
}

/** After an abort, every generation rejects with the signal's reason. */
export function withAbort(model: TimedModel, stop?: AbortSignal): TimedModel {
  if (!stop) return model;
  return withGenerate(model, async (request, onToken, signal) => {
    const either = AbortSignal.any(signal ? [stop, signal] : [stop]);
    const generations = await model.generate(request, onToken, either);
    stop.throwIfAborted();
    return generations;
  });
}

function withGenerate(model: TimedModel, generate: TimedModel['generate']): TimedModel {
  return { ...wrapModel(model, { generate }), forget: () => model.forget() };
}
