// The request bodies of OpenAI's API. A field that would change the answer and is not supported is
// refused by name. Fields that change nothing, such as `user` and `metadata`, are ignored.
import * as v from 'valibot';
import type { Message, Prompt, Sampling } from '../../src/engine/model.ts';
import { STRATEGIES } from '../../src/reflection/strategies/index.ts';
import { HttpError } from './http.ts';

const MAX_CHOICES = 16;
const MAX_PROMPTS = 64;
const MAX_STOPS = 16;
const MAX_TOP_LOGPROBS = 20;
const UNSUPPORTED = 'is not supported';

const ROLES = ['system', 'developer', 'user', 'assistant'] as const;
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

type Schema<T> = v.GenericSchema<unknown, T>;

/** Clients send null for a field that is not set. */
function optional<T>(schema: Schema<T>): v.OptionalSchema<Schema<T | undefined>, undefined> {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );
}

function number(min: number, max: number): Schema<number> {
  const isValid = (value: unknown): boolean =>
    typeof value === 'number' && value >= min && value <= max;
  return v.custom<number>(isValid, `must be a number from ${min} to ${max}`);
}

function integer(min: number, max = Infinity): Schema<number> {
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  const isValid = (value: unknown): boolean =>
    Number.isSafeInteger(value) && (value as number) >= min && (value as number) <= max;
  return v.custom<number>(isValid, `must be a whole number ${range}`);
}

function oneOf<const T extends string>(choices: readonly T[]): Schema<T> {
  return v.picklist(choices, `must be one of ${choices.join(', ')}`);
}

function record<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.ObjectSchema<Entries, v.ErrorMessage<v.ObjectIssue>> {
  return v.object(entries, ({ expected }) =>
    expected === 'Object' ? 'must be an object' : 'is missing',
  );
}

/** Accepts only the values that ask for nothing, which many clients send by default. */
function unsupported(advice: string, ...neutral: unknown[]): ReturnType<typeof optional> {
  const texts = neutral.map((value) => JSON.stringify(value));
  return optional(
    v.custom((value) => texts.includes(JSON.stringify(value)), `${UNSUPPORTED}. ${advice}`),
  );
}

const text = v.string('must be a string');
const flag = optional(v.boolean('must be true or false'));
const NO_TOOLS = 'This server does not call tools';
const TEXT_ONLY = 'This server reads and writes only text';

const SHARED = {
  model: optional(text),
  stream: flag,
  stream_options: optional(record({ include_usage: flag })),
  n: optional(integer(1, MAX_CHOICES)),
  seed: optional(v.custom<number>(Number.isInteger, 'must be a whole number')),
  stop: optional(
    v.pipe(
      v.union([text, v.array(text)], 'must be a string or an array of strings'),
      v.transform((stop) => [stop].flat().filter(Boolean)),
      v.maxLength(MAX_STOPS, `must have at most ${MAX_STOPS} strings`),
    ),
  ),
  temperature: optional(number(0, 2)),
  top_p: optional(number(0, 1)),
  // These three are not OpenAI's, but llama.cpp and vLLM take them.
  top_k: optional(integer(-1)),
  min_p: optional(number(0, 1)),
  repetition_penalty: optional(number(1, 2)),
  frequency_penalty: unsupported('Use repetition_penalty', 0),
  presence_penalty: unsupported('Use repetition_penalty', 0),
  logit_bias: unsupported('Leave it out', {}),
};

const TextPart = record({ type: v.literal('text', `${UNSUPPORTED}. ${TEXT_ONLY}`), text });

const ChatMessage = v.pipe(
  record({
    role: v.pipe(
      text,
      v.notValues(['tool', 'function'], `${UNSUPPORTED}. ${NO_TOOLS}`),
      v.picklist(ROLES, `must be one of ${ROLES.join(', ')}`),
    ),
    tool_calls: unsupported(NO_TOOLS, []),
    function_call: unsupported(NO_TOOLS),
    content: v.lazy((content) =>
      Array.isArray(content)
        ? v.array(TextPart)
        : v.string('must be a string or an array of text parts'),
    ),
  }),
  v.transform(({ role, content }): Message => ({
    role: role === 'developer' ? 'system' : role,
    content: typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'),
  })),
);

export const ChatRequest = record({
  tools: unsupported(NO_TOOLS, []),
  functions: unsupported(NO_TOOLS, []),
  tool_choice: unsupported(NO_TOOLS, 'none', 'auto'),
  function_call: unsupported(NO_TOOLS, 'none', 'auto'),
  web_search_options: unsupported(NO_TOOLS),
  modalities: unsupported(TEXT_ONLY, ['text']),
  audio: unsupported(TEXT_ONLY),
  response_format: unsupported('Ask for the format in the message', { type: 'text' }),
  messages: v.pipe(
    v.array(ChatMessage, 'must be an array'),
    v.check((messages) => messages.at(-1)?.role === 'user', 'must end with a user message'),
  ),
  ...SHARED,
  max_tokens: optional(integer(1)),
  max_completion_tokens: optional(integer(1)),
  logprobs: flag,
  top_logprobs: optional(integer(0, MAX_TOP_LOGPROBS)),
  reasoning_effort: optional(oneOf(EFFORTS)),
  chat_template_kwargs: optional(record({ enable_thinking: flag })),
  second_thought: optional(record({ strategy: optional(oneOf(STRATEGIES.map(({ id }) => id))) })),
});
export type ChatRequest = v.InferOutput<typeof ChatRequest>;

const ids = v.pipe(v.array(integer(0)), v.nonEmpty());

export const TextRequest = record({
  prompt: v.pipe(
    v.union(
      [text, ids, v.array(text), v.array(ids)],
      'must be a string, an array of token ids, or an array of either',
    ),
    v.transform((prompt) =>
      typeof prompt === 'string' || typeof prompt[0] === 'number'
        ? [prompt as Prompt]
        : (prompt as Prompt[]),
    ),
    v.check(
      ({ length }) => length >= 1 && length <= MAX_PROMPTS,
      `must hold from 1 to ${MAX_PROMPTS} prompts`,
    ),
  ),
  ...SHARED,
  max_tokens: optional(integer(0)),
  logprobs: optional(integer(0, MAX_TOP_LOGPROBS)),
  echo: flag,
  suffix: unsupported('This server does not fill in the middle', ''),
  best_of: unsupported('Use n', 1),
  reasoning_effort: unsupported('Only /v1/chat/completions reflects', 'none'),
});
export type TextRequest = v.InferOutput<typeof TextRequest>;

/** Throws a 400 that names the first field at fault. */
export function parseRequest<T>(schema: Schema<T>, body: unknown): T {
  const { success, output, issues } = v.safeParse(schema, body, { abortEarly: true });
  if (success) return output;
  const [{ message, path = [], input }] = issues;
  const param = path
    .map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .slice(1);
  const isUnsupported = message.startsWith(UNSUPPORTED);
  // For a role or a part's type, it is the value that is not supported and not the field.
  const value = isUnsupported && /\.(?:role|type)$/.test(param) ? ` "${String(input)}"` : '';
  throw new HttpError(400, `${param || 'The body'}${value} ${message}.`, {
    param: param || undefined,
    code: isUnsupported ? 'unsupported_parameter' : 'invalid_value',
  });
}

/** Only the settings that were given. Several choices are sampled, or they would all be the same. */
export function samplingOf(request: ChatRequest | TextRequest): Partial<Sampling> {
  const { n = 1, temperature = n > 1 ? 1 : undefined, top_k: topK } = request;
  const sampling = {
    temperature,
    topP: request.top_p,
    topK: topK === -1 ? 0 : topK,
    minP: request.min_p,
    repetitionPenalty: request.repetition_penalty,
  };
  return Object.fromEntries(Object.entries(sampling).filter(([, value]) => value !== undefined));
}
