import * as v from 'valibot';
import {
  FINISH_REASONS,
  type GenerateRequest,
  type Generation,
  type LanguageModel,
  type Prompt,
  type Scored,
} from '../../engine/model.ts';
import { amount, count, SamplingSchema, TokensSchema } from './trace-schema.ts';

/** Two requests have the same key exactly when they ask for the same output. */
function generationKey(request: GenerateRequest): string {
  const {
    prompt,
    maxTokens,
    sampling,
    seed = null,
    stop = [],
    stopOnLoop = false,
    n = 1,
  } = request;
  const samplingKey = sampling?.temperature
    ? [sampling.temperature, sampling.topK, sampling.topP, sampling.minP ?? 0, seed]
    : null;
  // The penalty changes which token is likeliest, so it counts for a greedy request too.
  const penalty = sampling?.repetitionPenalty ?? 1;
  return JSON.stringify([prompt, maxTokens, samplingKey, penalty, stop, stopOnLoop, n]);
}

function scoringKey(prefix: Prompt, continuation: Prompt): string {
  return JSON.stringify([prefix, continuation]);
}

/** Answers repeated requests from memory, so that arms share their common stages. */
export function remembering(model: LanguageModel): LanguageModel {
  const generations = new Map<string, Promise<Generation[]>>();
  const scorings = new Map<string, Promise<Scored>>();
  return {
    info: model.info,
    render: (messages, options) => model.render(messages, options),
    tokenize: (text) => model.tokenize(text),
    score: (prefix, continuation, signal) =>
      once(scorings, scoringKey(prefix, continuation), () =>
        model.score(prefix, continuation, signal),
      ),
    generate: (request, _onToken, signal) =>
      once(generations, generationKey(request), () => model.generate(request, undefined, signal)),
  };
}

export function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}

// One line of JSON for each call to a model: `{request, result}` for a generation, and
// `{scored: {prefix, continuation}, result}` for supplied text.

/**
 * A `--reuse` file has one line of JSON for each model call: `{request, result}` for a generation,
 * and `{scored: {prefix, continuation}, result}` for scored text.
 */
const PromptSchema = v.union([v.array(count), v.string()]);

const Call = v.union([
  v.object({
    request: v.object({
      prompt: PromptSchema,
      maxTokens: count,
      sampling: v.optional(SamplingSchema),
      seed: v.optional(count),
      stop: v.optional(v.array(v.string())),
      stopOnLoop: v.optional(v.union([v.boolean(), v.literal('sustained')])),
      n: v.optional(count),
    }),
  }),
  v.object({ scored: v.object({ prefix: PromptSchema, continuation: PromptSchema }) }),
]);
export type StoredCall = v.InferOutput<typeof Call>;

const usage = { tokens: TokensSchema, promptTokens: count, cachedTokens: count, computeMs: amount };
const completeReasons = FINISH_REASONS.filter((reason) => reason !== 'stopped');

export const ScoredSchema: v.GenericSchema<Scored> = v.object(usage);
export const GenerationsSchema: v.GenericSchema<Generation[]> = v.pipe(
  v.array(v.object({ ...usage, text: v.string(), finishReason: v.picklist(completeReasons) })),
  v.nonEmpty(),
);

export function keyOfCall(call: StoredCall): string {
  return 'request' in call
    ? generationKey(call.request)
    : scoringKey(call.scored.prefix, call.scored.continuation);
}

/** Returns null for a truncated or damaged line. */
export function callIn(line: string): StoredCall | null {
  return parseLine(Call, line);
}

export function resultIn<T>(line: string, schema: v.GenericSchema<T>): T | null {
  return parseLine(v.object({ result: schema }), line)?.result ?? null;
}

function parseLine<T>(schema: v.GenericSchema<unknown, T>, line: string): T | null {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), line, { abortEarly: true });
  return read.success ? read.output : null;
}
