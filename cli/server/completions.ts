// The work behind the two completion routes. Each sends deltas, from which the endpoint makes either
// a stream or one whole response, so that the two cannot differ.
import {
  GREEDY,
  textOf,
  type Alternative,
  type FinishReason,
  type LanguageModel,
  type Prompt,
  type Token,
} from '../../src/engine/model.ts';
import { deriveSeed, freshSeed } from '../../src/engine/random.ts';
import type { ReplyOptions } from '../../src/reflection/assistant-options.ts';
import type { Assistant } from '../../src/reflection/assistant.ts';
import { fullText, offeredIn, type Stage, type Trace } from '../../src/reflection/trace.ts';
import { samplingOf, type ChatRequest, type Effort, type TextRequest } from './api-requests.ts';
import { HttpError } from './http.ts';

/** What one choice gains. A choice's first delta is empty, and its last has `finish`. */
export interface Delta {
  index: number;
  text?: string;
  tokens?: Token[];
  reasoning?: string;
  finish?: 'stop' | 'length';
  trace?: Trace;
}

export interface Usage {
  prompt: number;
  cached: number;
  completion: number;
  /** The part of `completion` that went into thinking and reflection, and is not in the answer. */
  reasoning: number;
}

/** One request, ready to run. */
export interface Completion {
  idPrefix: string;
  objects: Record<'whole' | 'chunk', string>;
  choices: number;
  run(send: (delta: Delta) => void, signal: AbortSignal): Promise<Usage[]>;
  /** A choice in OpenAI's shape. For a whole response, `delta` is the sum of the choice's deltas. */
  format(delta: Delta, form: 'whole' | 'chunk'): object;
}

/** OpenAI's default for the legacy route. */
const DEFAULT_TEXT_TOKENS = 16;

const THOROUGH: ReplyOptions = { strategy: 'auto', threshold: 0, think: 'on' };
const EFFORT_OPTIONS: Record<Effort, ReplyOptions> = {
  none: { strategy: 'none' },
  // With no budget, only a fault that a check finds sets off reflection.
  minimal: { strategy: 'auto', budget: 0, think: 'off' },
  low: { strategy: 'auto', budget: 0.15 },
  medium: { strategy: 'auto' },
  high: THOROUGH,
  xhigh: THOROUGH,
  max: THOROUGH,
};

export function chatCompletion(
  assistant: Assistant,
  request: ChatRequest,
  defaultMaxTokens: number,
): Completion {
  const { n = 1, logprobs = false, top_logprobs: top = 0 } = request;
  if (top > 0 && !logprobs) {
    throw new HttpError(400, 'top_logprobs needs logprobs to be true.', { param: 'top_logprobs' });
  }
  const effort = EFFORT_OPTIONS[request.reasoning_effort ?? 'medium'];
  const asked = request.chat_template_kwargs?.enable_thinking;
  const usual = assistant.model.info.thinking ? effort.think : 'off';
  const sampling = samplingOf(request);
  const maxTokens = request.max_completion_tokens ?? request.max_tokens ?? defaultMaxTokens;
  const options: ReplyOptions = {
    ...effort,
    strategy: request.second_thought?.strategy ?? effort.strategy,
    think: asked === undefined ? usual : asked ? 'on' : 'off',
    maxTokens,
    stop: request.stop,
    sampling: Object.keys(sampling).length > 0 ? sampling : undefined,
  };
  const seed = seedOf(request);

  async function choose(
    index: number,
    send: (delta: Delta) => void,
    signal: AbortSignal,
  ): Promise<Usage> {
    // The first choice keeps the seed, so that it is the reply that `ask --seed` gives.
    const own = { ...options, seed: index === 0 ? seed : deriveSeed(seed, index), signal };
    const reply = assistant.reply(request.messages, own);
    const thoughtLengths = new Map<Stage, number>();
    let [hasBegun, answerTokens] = [false, 0];
    for await (const event of reply) {
      const { type, stage } = event;
      // The first token shows that the prompt was accepted, so no error status is lost by now.
      if (!hasBegun && type === 'token') send({ index });
      hasBegun ||= type === 'token';
      if (type === 'stage-began' && stage.stage === 'think') thoughtLengths.set(stage, 0);
      if (event.type === 'answer') {
        // A repair may take more room than was left, but a client's limit is a hard one.
        const tokens = event.tokens.slice(0, Math.max(0, maxTokens - answerTokens));
        answerTokens += event.tokens.length;
        send({ index, text: answerTokens > maxTokens ? textOf(tokens) : event.text, tokens });
      } else if (thoughtLengths.has(stage)) {
        const reasoning = fullText(stage).slice(thoughtLengths.get(stage));
        thoughtLengths.set(stage, fullText(stage).length);
        if (reasoning) send({ index, reasoning });
      }
    }
    const { trace } = await reply;
    const answer = trace.stages.find(({ id }) => id === trace.answerId)!;
    const finish = answerTokens > maxTokens ? 'length' : finishOf(answer.endReason);
    send({ index, finish, trace });

    const { promptTokens, cachedTokens } = trace.stages[0];
    const kept = Math.min(answerTokens, maxTokens);
    const written = trace.stages.flatMap(({ tokens }) => tokens).length - endTokensIn(trace);
    const completion = Math.max(kept, written);
    const prompt = index === 0 ? promptTokens + cachedTokens : 0;
    const cached = index === 0 ? cachedTokens : 0;
    return { prompt, cached, completion, reasoning: completion - kept };
  }

  const begun = new Set<number>();
  return {
    idPrefix: 'chatcmpl',
    objects: { whole: 'chat.completion', chunk: 'chat.completion.chunk' },
    choices: n,
    run: (send, signal) =>
      Promise.all(Array.from({ length: n }, (_, index) => choose(index, send, signal))),
    format({ index, text, tokens, reasoning, finish, trace }, form) {
      const opening = !begun.has(index) && { role: 'assistant', content: '', refusal: null };
      begun.add(index);
      const message = {
        ...opening,
        ...(text && { content: text }),
        ...(reasoning && { reasoning_content: reasoning }),
      };
      const content = tokens?.map((token) => ({
        ...logprobOf(token),
        top_logprobs: token.alternatives.slice(0, top).map(logprobOf),
      }));
      return {
        index,
        [form === 'whole' ? 'message' : 'delta']: message,
        logprobs: logprobs && content ? { content, refusal: null } : null,
        finish_reason: finish ?? null,
        ...(trace && { second_thought: reportOf(trace, logprobs) }),
      };
    },
  };
}

/** Continues raw text. There is no question to check an answer against, so nothing is reflected on. */
export function textCompletion(model: LanguageModel, request: TextRequest): Completion {
  const { prompt: prompts, n = 1, echo, logprobs: top, stop } = request;
  const maxTokens = request.max_tokens ?? DEFAULT_TEXT_TOKENS;
  if (maxTokens === 0 && !echo) {
    throw new HttpError(400, 'max_tokens may be 0 only with echo.', { param: 'max_tokens' });
  }
  const settings = { maxTokens, n, stop, sampling: { ...GREEDY, ...samplingOf(request) } };
  const seed = seedOf(request);

  async function complete(
    prompt: Prompt,
    send: (sample: number, delta: Omit<Delta, 'index'>) => void,
    signal: AbortSignal,
  ): Promise<Usage> {
    const samples = Array.from({ length: n }, (_, sample) => sample);
    const echoed = echo ? await echoOf(model, prompt, top !== undefined, signal) : null;
    if (echoed) for (const sample of samples) send(sample, echoed);
    if (maxTokens === 0) {
      for (const sample of samples) send(sample, { finish: 'length' });
      const { length } = typeof prompt === 'string' ? await model.tokenize(prompt) : prompt;
      return { prompt: length, cached: 0, completion: 0, reasoning: 0 };
    }
    const generations = await model.generate(
      { ...settings, prompt, seed },
      (token, sample) => send(sample, { text: token.text, tokens: [token] }),
      signal,
    );
    generations.forEach(({ finishReason }, at) => send(at, { finish: finishOf(finishReason) }));
    const [{ promptTokens, cachedTokens }] = generations;
    const completion = generations.flatMap(({ tokens }) => tokens).length;
    return { prompt: promptTokens + cachedTokens, cached: cachedTokens, completion, reasoning: 0 };
  }

  const offsets = new Map<number, number>();
  return {
    idPrefix: 'cmpl',
    objects: { whole: 'text_completion', chunk: 'text_completion' },
    choices: prompts.length * n,
    run: (send, signal) =>
      Promise.all(
        prompts.map((prompt, at) =>
          complete(prompt, (sample, delta) => send({ index: at * n + sample, ...delta }), signal),
        ),
      ),
    format({ index, text = '', tokens = [], finish }) {
      const advance = ({ text }: Token): number => {
        const offset = offsets.get(index) ?? 0;
        offsets.set(index, offset + text.length);
        return offset;
      };
      const logprobs = top !== undefined && {
        tokens: tokens.map((token) => token.text),
        token_logprobs: tokens.map(({ logprob }) => (Number.isNaN(logprob) ? null : logprob)),
        top_logprobs: tokens.map((token) => topOf(token, top)),
        text_offset: tokens.map(advance),
      };
      return { index, text, logprobs: logprobs || null, finish_reason: finish ?? null };
    },
  };
}

/** The prompt as a delta. Nothing predicts its first token, whose log-probability is NaN. */
async function echoOf(
  model: LanguageModel,
  prompt: Prompt,
  isScored: boolean,
  signal: AbortSignal,
): Promise<Pick<Delta, 'text' | 'tokens'>> {
  if (typeof prompt === 'string' && !isScored) return { text: prompt };
  const ids = typeof prompt === 'string' ? await model.tokenize(prompt) : prompt;
  const start = ids.slice(0, 1);
  const { tokens: rest } = await model.score(start, ids.slice(1), signal);
  // A model has no call that decodes, so the first token is scored after itself to learn its text.
  const { tokens: first } = await model.score(start, start, signal);
  const tokens = [...first.map((token) => ({ ...token, logprob: NaN })), ...rest];
  return { text: typeof prompt === 'string' ? prompt : textOf(tokens), tokens };
}

/** The legacy route keys alternatives by their text, and always includes the token itself. */
function topOf(token: Token, count: number): Record<string, number> | null {
  if (Number.isNaN(token.logprob)) return null;
  const top = new Map<string, number>();
  for (const { text, logprob } of [...token.alternatives.slice(0, count), token]) {
    if (!top.has(text)) top.set(text, logprob);
  }
  return Object.fromEntries(top);
}

function logprobOf({ text, logprob }: Alternative): object {
  return { token: text, logprob, bytes: [...Buffer.from(text)] };
}

/** Token records make a trace about a hundred times larger, so they come only with `logprobs`. */
function reportOf(trace: Trace, withTokens: boolean): object {
  const offered = offeredIn(trace);
  const stages = trace.stages.map((stage) =>
    withTokens ? stage : { ...stage, text: fullText(stage), lead: undefined, tokens: undefined },
  );
  return {
    outcome: trace.outcome,
    confidence: trace.confidence,
    offered: offered ? fullText(offered) : null,
    trace: { ...trace, stages },
  };
}

function endTokensIn({ stages }: Trace): number {
  return stages.filter(({ tokens }) => tokens.at(-1)?.text === '').length;
}

function finishOf(reason: FinishReason | 'failed' | null): Delta['finish'] {
  return reason === 'token-limit' || reason === 'context-full' ? 'length' : 'stop';
}

/** OpenAI's seeds may be negative, or larger than a double holds exactly. */
function seedOf({ seed = freshSeed() }: ChatRequest | TextRequest): number {
  return Number.isSafeInteger(seed) && seed >= 0 ? seed : deriveSeed(seed);
}
