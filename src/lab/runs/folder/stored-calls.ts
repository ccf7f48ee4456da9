import * as v from 'valibot';
import { generationKey, scoringKey } from '../../experiments/remembering.ts';
import { FINISH_REASONS, type Generation, type Scored } from '../../../engine/model.ts';
import { amount, count, SamplingSchema, TokensSchema } from './trace-schema.ts';

// One line of JSON for each call to a model: `{request, result}` for a generation, and
// `{scored: {prefix, continuation}, result}` for supplied text.

const Prompt = v.union([v.array(count), v.string()]);

const Call = v.union([
  v.object({
    request: v.object({
      prompt: Prompt,
      maxTokens: count,
      sampling: v.optional(SamplingSchema),
      seed: v.optional(count),
      stop: v.optional(v.array(v.string())),
      stopOnLoop: v.optional(v.union([v.boolean(), v.literal('sustained')])),
      n: v.optional(count),
    }),
  }),
  v.object({ scored: v.object({ prefix: Prompt, continuation: Prompt }) }),
]);
export type StoredCall = v.InferOutput<typeof Call>;

const usage = { tokens: TokensSchema, promptTokens: count, cachedTokens: count, computeMs: amount };
const wholeReasons = FINISH_REASONS.filter((reason) => reason !== 'stopped');

export const ScoredSchema: v.GenericSchema<Scored> = v.object(usage);
export const GenerationsSchema: v.GenericSchema<Generation[]> = v.pipe(
  v.array(v.object({ ...usage, text: v.string(), finishReason: v.picklist(wholeReasons) })),
  v.nonEmpty(),
);

export function keyOfCall(call: StoredCall): string {
  return 'request' in call
    ? generationKey(call.request)
    : scoringKey(call.scored.prefix, call.scored.continuation);
}

/** Null for a line that is torn or damaged. */
export function callIn(line: string): StoredCall | null {
  return parsed(Call, line);
}

export function resultIn<T>(line: string, schema: v.GenericSchema<T>): T | null {
  return parsed(v.object({ result: schema }), line)?.result ?? null;
}

function parsed<T>(schema: v.GenericSchema<unknown, T>, line: string): T | null {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), line, { abortEarly: true });
  return read.success ? read.output : null;
}
