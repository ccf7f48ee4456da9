import { supports } from '../engine/external/openai/reference.ts';
import { unscoredTokens } from '../engine/external/openai/tokens.ts';
import { Fault } from '../engine/fault.ts';
import {
  textOf,
  type GenerateRequest,
  type LanguageModel,
  type Message,
  type Prompt,
  type Sampling,
  type Scored,
  type Token,
} from '../engine/model.ts';
import { sharedLength } from '../engine/prefix.ts';
import { openingAfter, THINK_OPEN, withEmptyThought } from './text/tags.ts';
import type { Stage, StageKind } from './trace.ts';
import type { Watch } from './watch.ts';

/**
 * Finished thinking. It keeps its token ids, because tokenising its text again could miss the
 * cache.
 */
export interface Thought {
  opening: string;
  tokens: Token[];
  closing: string;
}

/** What a strategy asks of a model for one stage. */
export interface Step {
  stage: StageKind;
  parent: Stage | null;
  /** The default is the session's generator. */
  model?: LanguageModel;
  /** The default is the session's conversation. */
  messages?: Message[];
  /** A prompt to continue as it is, in place of `messages` in the chat template. */
  raw?: string;
  /** The fixed wording among `messages`. The trace keeps its checksum. */
  template?: string;
  maxTokens?: number;
  sampling?: Sampling;
  /** The default depends on the reply's seed and on the stage's place in the trace. */
  seed?: number;
  /** Ends the stage early, with the reason `condition`. */
  watch?: Watch;
  stopOnLoop?: GenerateRequest['stopOnLoop'];
  stop?: string[];
  /** A stop string that stays in the text. */
  until?: string;
  /** Lets a model with a thinking mode use it. */
  thinking?: boolean;
  /** The thinking that the reply follows. It comes before `after`. */
  thought?: Thought;
  /** Text that the model continues but that is not part of this stage, such as earlier steps. */
  after?: string;
  /** The prefill: tokens that the stage starts with, and text that code puts after them. */
  lead?: Token[];
  insert?: string;
  /** The stage holds only `lead` and `insert`, and the model adds nothing. */
  skipGeneration?: boolean;
}

export type ResolvedStep = Step & { model: LanguageModel; messages: Message[] };

interface FillOptions {
  signal?: AbortSignal;
  background?: boolean;
  /** See `GenerateRequest`. */
  guess?: string;
  /** The token limit for the whole stage, prefill included. */
  room?: number;
  onGrown: () => void;
}

/** Runs a step, and streams the model's tokens into `stage`. */
export async function fillStage(
  stage: Stage,
  step: ResolvedStep,
  options: FillOptions,
): Promise<void> {
  const { model, messages, raw, thinking } = step;
  if (raw !== undefined) return fillAfter(raw, stage, step, options);
  const turns = await model.render(messages, { thinking });
  if (thinking) return fillAfter(turns, stage, step, options);
  // Some templates open the thinking whatever they are told, and some models open it themselves.
  if (openingAfter(turns) !== '') {
    if (step.after || step.insert || stage.lead.length > 0) {
      return fillAfter(turns, stage, step, options);
    }
    if (await fillUnlessThinking(turns, stage, step, options)) return;
  }
  return fillAfter(withEmptyThought(turns), stage, step, options);
}

/** Gives up as soon as the model begins to think, and then returns false with the stage empty. */
async function fillUnlessThinking(
  turns: string,
  stage: Stage,
  step: ResolvedStep,
  options: FillOptions,
): Promise<boolean> {
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(options.signal ? [options.signal] : [])]);
  const isThinking = (): boolean => stage.text.trimStart().startsWith(THINK_OPEN);
  const onGrown = (): void => {
    if (isThinking()) halt.abort();
    else if (!THINK_OPEN.startsWith(stage.text.trimStart())) options.onGrown();
  };
  await fillAfter(turns, stage, step, { ...options, signal, onGrown });
  if (!isThinking()) return true;
  Object.assign(stage, { text: '', tokens: [], endReason: null });
  return false;
}

/** `turns` is the conversation in the chat template, or else the raw text. */
async function fillAfter(
  turns: string,
  stage: Stage,
  step: ResolvedStep,
  { signal, background, guess, room = Infinity, onGrown }: FillOptions,
): Promise<void> {
  const { model, raw, insert, stopOnLoop, until, watch } = step;
  const rendered = turns + textAfterTurns(step);
  // A server is sent text, since not every server gives the id of every token.
  const [ids, insertion] = model.info.server ? [null, insert!] : await promptIdsOf(step, turns);
  const promptSoFar = (): Prompt =>
    ids ? [...ids, ...stage.lead.map(({ id }) => id)] : rendered + textOf(stage.lead);
  if (insert) {
    const inserted = await scoreIfAble(step, promptSoFar(), insertion, signal);
    stage.lead.push(...inserted.tokens);
    stage.promptTokens += inserted.promptTokens + inserted.tokens.length;
    stage.computeMs += inserted.computeMs;
  }
  stage.input = rendered + (raw === undefined ? textOf(stage.lead) : (insert ?? ''));
  // A lead that ends with an empty token means that the user picked the end of the turn.
  if (step.skipGeneration || (!insert && stage.lead.at(-1)?.text === '')) {
    stage.endReason = signal?.aborted ? 'stopped' : 'end';
    return;
  }
  stage.maxTokens = Math.max(0, Math.min(stage.maxTokens!, room - stage.lead.length));
  if (stage.maxTokens === 0) {
    stage.endReason = 'token-limit';
    return;
  }
  const prompt = promptSoFar();
  const chatStops = raw === undefined ? (model.info.chatStops ?? []) : [];
  const halt = new AbortController();
  const onToken = (token: Token): void => {
    // The engine may send a few more tokens before it hears of the halt.
    if (halt.signal.aborted) return;
    if (watch?.(stage.text, token)) return halt.abort();
    stage.tokens.push(token);
    stage.text += token.text;
    onGrown();
  };
  const [result] = await model.generate(
    {
      prompt,
      maxTokens: stage.maxTokens,
      sampling: stage.sampling!,
      seed: stage.seed!,
      stop: [...chatStops, ...(step.stop ?? []), ...(until ? [until] : [])],
      stopOnLoop,
      background,
      guess,
    },
    onToken,
    watch ? AbortSignal.any([halt.signal, ...(signal ? [signal] : [])]) : signal,
  );
  if (halt.signal.aborted) result.finishReason = signal?.aborted ? 'stopped' : 'condition';
  else Object.assign(stage, { text: result.text, tokens: result.tokens });
  const length = ids ? prompt.length : result.promptTokens + result.cachedTokens;
  stage.promptTokens = Math.min(length, stage.promptTokens + result.promptTokens);
  stage.cachedTokens = Math.max(0, result.cachedTokens + result.promptTokens - stage.promptTokens);
  stage.computeMs += result.computeMs;
  if (until && result.finishReason === 'stop-string' && result.text.trim()) {
    const kept = await scoreIfAble(step, stage.input + stage.text, until, signal);
    stage.tokens = [...stage.tokens, ...kept.tokens];
    stage.text += textOf(kept.tokens);
    stage.computeMs += kept.computeMs;
  }
  stage.endReason = result.finishReason;
}

/** Text that code adds to a reply still needs tokens where a server cannot score it. */
async function scoreIfAble(
  { model, raw }: ResolvedStep,
  prefix: Prompt,
  text: Prompt,
  signal?: AbortSignal,
): Promise<Scored> {
  const canRead = raw !== undefined || supports(model.info, 'prefill');
  const canScore = canRead && supports(model.info, 'scoring');
  if (canScore || typeof text !== 'string') return model.score(prefix, text, signal);
  return { tokens: unscoredTokens(text), promptTokens: 0, cachedTokens: 0, computeMs: 0 };
}

function textAfterTurns({ thought, after = '' }: ResolvedStep): string {
  return thought ? thought.opening + textOf(thought.tokens) + thought.closing + after : after;
}

/** The ids of all that comes before the stage's own tokens, and the insert that follows them. */
async function promptIdsOf(step: ResolvedStep, turns: string): Promise<[number[], Prompt]> {
  const { model, thought, raw, after = '', insert = '' } = step;
  const ids = thought
    ? [
        ...(await model.tokenize(turns + thought.opening)),
        ...thought.tokens.map(({ id }) => id),
        ...(await model.tokenize(thought.closing + after)),
      ]
    : await model.tokenize(turns + after);
  if (raw === undefined || !insert) return [ids, insert];
  // Raw text is tokenised together with its insert, so the model sees the ids that a harness gives it.
  const whole = await model.tokenize(raw + insert);
  const shared = sharedLength(ids, whole);
  return [whole.slice(0, shared), whole.slice(shared)];
}

/** A stage that the context window cut off must not replace a complete answer. */
export function throwIfOverflowed({ endReason }: Stage, { stage, raw }: Step): void {
  if (endReason !== 'context-full' || stage === 'draft' || raw !== undefined) return;
  throw new Fault('context-overflow', 'The context window filled up during reflection.');
}
