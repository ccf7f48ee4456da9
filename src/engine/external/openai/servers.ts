// How the kinds of server differ. Each is recognised by its list of models, or by a route of its own.
import * as v from 'valibot';
import { Fault } from '../../fault.ts';
import type { Message, Sampling, ServerFeature, ServerKind } from '../../model.ts';
import type { Client } from './client.ts';
import type { ServerAddress } from './reference.ts';

/** What one server says of one model, and how to ask it for more than OpenAI's API offers. */
export interface Profile {
  kind: ServerKind;
  /** Whether it gives log-probabilities is found by trying, so `logprobs` is never among these. */
  lacks: ServerFeature[];
  /** How many requests are worth keeping in flight. */
  concurrency: number;
  parameters?: number;
  /** Asked after the first reply, since some servers know it only once the model is loaded. */
  contextLength(): Promise<number | null | undefined>;
  /** Request fields for the sampling settings that OpenAI's API lacks. */
  samplingFields?(sampling: Required<Sampling>): object;
  /** Request fields that keep a chat reply from thinking or reflecting first. */
  plainChatFields?: object;
  tokenizer?: {
    /** What the server puts before a text prompt, and not before a prompt of ids. */
    startIds: number[];
    encode(text: string): Promise<number[]>;
    /** The chat template's text, without a start token. */
    render(messages: Message[], thinking: boolean): Promise<string>;
  };
}

const Count = v.fallback(v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(1))), undefined);
const ListedModel = v.object({
  id: v.string(),
  owned_by: v.nullish(v.string()),
  max_model_len: Count,
  meta: v.nullish(v.object({ n_ctx: Count, n_params: Count, batch_size: Count })),
});
const Tokens = v.object({ tokens: v.array(v.number()) });
const Prompt = v.object({ prompt: v.string() });

interface Context {
  client: Client;
  /** The address without `/v1`, where servers have their own routes. */
  root: string;
  listed: v.InferOutput<typeof ListedModel>;
  signal?: AbortSignal;
}

const MAX_NAMES_SHOWN = 12;

export async function listModels(
  client: Client,
  baseUrl: string,
  signal?: AbortSignal,
): Promise<Context['listed'][]> {
  const List = v.object({ data: v.nullable(v.array(ListedModel), []) });
  return (await client.json(List, `${baseUrl}/models`, undefined, signal)).data;
}

/** Finds the model that `address` names, and what kind of server has it. */
export async function identify(
  client: Client,
  { baseUrl, name }: ServerAddress,
  signal?: AbortSignal,
): Promise<{ name: string; profile: Profile }> {
  const models = await listModels(client, baseUrl, signal);
  // Ollama lists every name with its tag.
  const listed = name
    ? models.find(({ id }) => id === name || id === `${name}:latest`)
    : models.length === 1 && models[0];
  if (!listed) {
    const names = models.slice(0, MAX_NAMES_SHOWN).map(({ id }) => id);
    const problem = name ? `has no model named ${name}` : `has ${models.length} models`;
    const advice =
      names.length > 0
        ? `Put one of these after a # in the address: ${names.join(', ')}.`
        : 'Load one in the server first.';
    throw new Fault('unknown-model', `${baseUrl} ${problem}. ${advice}`);
  }
  const context = { client, root: baseUrl.replace(/\/v1$/, ''), listed, signal };
  return { name: listed.id, profile: await profileOf(context) };
}

async function profileOf(context: Context): Promise<Profile> {
  const { owned_by: owner, meta, max_model_len: contextLength } = context.listed;
  if (owner === 'second-thought') return secondThought(context);
  const known =
    owner === 'llamacpp'
      ? await llamaCpp(context)
      : owner === 'vllm'
        ? await vllm(context)
        : ((await ollama(context)) ?? (await lmStudio(context)));
  // A proxy that passes on `/v1` alone makes any server this kind.
  return (
    known ?? {
      kind: 'other',
      lacks: ['prefill', 'scoring', 'tokenizer'],
      concurrency: 8,
      parameters: meta?.n_params,
      contextLength: async () => contextLength ?? meta?.n_ctx,
    }
  );
}

async function llamaCpp({ client, root, listed, signal }: Context): Promise<Profile | null> {
  const { id: model, meta } = listed;
  const Props = v.object({
    total_slots: Count,
    default_generation_settings: v.object({ n_ctx: Count }),
  });
  const query = new URLSearchParams({ model });
  const props = await client.optional(Props, `${root}/props?${query}`, undefined, signal);
  if (!props) return null;
  const encode = async (content: string, special = false): Promise<number[]> =>
    (await client.json(Tokens, `${root}/tokenize`, { model, content, add_special: special }))
      .tokens;
  return {
    kind: 'llama.cpp',
    lacks: ['scoring'],
    concurrency: props.total_slots ?? 1,
    parameters: meta?.n_params,
    contextLength: async () => props.default_generation_settings.n_ctx,
    samplingFields: ({ topK, minP, repetitionPenalty }) => ({
      top_k: topK,
      min_p: minP,
      repeat_penalty: repetitionPenalty,
    }),
    tokenizer: {
      startIds: await encode('', true),
      encode,
      async render(messages, thinking) {
        const body = { model, messages, chat_template_kwargs: thinkingSwitch(thinking) };
        return (await client.json(Prompt, `${root}/apply-template`, body)).prompt;
      },
    },
  };
}

async function vllm({ client, root, listed, signal }: Context): Promise<Profile | null> {
  const { id: model, max_model_len: contextLength } = listed;
  const start = await client.optional(Tokens, `${root}/tokenize`, { model, prompt: '' }, signal);
  if (!start) return null;
  const tokenize = async (body: object): Promise<number[]> =>
    (await client.json(Tokens, `${root}/tokenize`, { model, ...body, add_special_tokens: false }))
      .tokens;
  return {
    kind: 'vllm',
    lacks: [],
    concurrency: 64,
    contextLength: async () => contextLength,
    samplingFields: ({ topK, minP, repetitionPenalty }) => ({
      top_k: topK || -1,
      min_p: minP,
      repetition_penalty: repetitionPenalty,
    }),
    tokenizer: {
      startIds: start.tokens,
      encode: (prompt) => tokenize({ prompt }),
      async render(messages, thinking) {
        const ids = await tokenize({ messages, chat_template_kwargs: thinkingSwitch(thinking) });
        const tokens = ids[0] === start.tokens[0] ? ids.slice(1) : ids;
        return (await client.json(Prompt, `${root}/detokenize`, { model, tokens })).prompt;
      },
    },
  };
}

async function ollama({ client, root, listed, signal }: Context): Promise<Profile | null> {
  const Shown = v.object({
    model_info: v.nullable(v.object({ 'general.parameter_count': Count })),
  });
  const Running = v.object({
    models: v.array(v.object({ name: v.string(), context_length: Count })),
  });
  const shown = await client.optional(Shown, `${root}/api/show`, { model: listed.id }, signal);
  return (
    shown && {
      kind: 'ollama',
      // Its `/v1/completions` puts the prompt into the chat template.
      lacks: ['completion', 'scoring', 'tokenizer'],
      concurrency: 4,
      parameters: shown.model_info?.['general.parameter_count'],
      async contextLength() {
        const running = await client.optional(Running, `${root}/api/ps`, undefined, signal);
        return running?.models.find(({ name }) => name === listed.id)?.context_length;
      },
      plainChatFields: { reasoning_effort: 'none' },
    }
  );
}

async function lmStudio({ client, root, listed, signal }: Context): Promise<Profile | null> {
  const Instance = v.object({ id: v.string(), config: v.object({ context_length: Count }) });
  const Library = v.object({
    models: v.array(
      v.object({
        key: v.string(),
        params_string: v.nullish(v.string()),
        loaded_instances: v.array(Instance),
      }),
    ),
  });
  const read = (): Promise<v.InferOutput<typeof Library> | null> =>
    client.optional(Library, `${root}/api/v1/models`, undefined, signal);
  const library = await read();
  return (
    library && {
      kind: 'lm-studio',
      lacks: ['prefill', 'scoring', 'tokenizer'],
      concurrency: 4,
      parameters: sizeIn(library.models.find(({ key }) => key === listed.id)?.params_string ?? ''),
      async contextLength() {
        const instances = (await read())?.models.flatMap((model) => model.loaded_instances);
        return instances?.find(({ id }) => id === listed.id)?.config.context_length;
      },
      samplingFields: ({ topK, repetitionPenalty }) => ({
        top_k: topK,
        repeat_penalty: repetitionPenalty,
      }),
    }
  );
}

function secondThought({ listed: { meta } }: Context): Profile {
  return {
    kind: 'second-thought',
    lacks: ['prefill', 'tokenizer'],
    concurrency: meta?.batch_size ?? 1,
    parameters: meta?.n_params,
    contextLength: async () => meta?.n_ctx,
    samplingFields: ({ topK, minP, repetitionPenalty }) => ({
      top_k: topK,
      min_p: minP,
      repetition_penalty: repetitionPenalty,
    }),
    plainChatFields: { reasoning_effort: 'none' },
  };
}

/** Granite's templates call the switch `thinking`. */
function thinkingSwitch(thinking: boolean): object {
  return { enable_thinking: thinking, thinking };
}

/** The number of parameters in a name such as `Qwen3-32B`, `gemma3:270m` or `Mixtral-8x7B`. */
export function sizeIn(name: string): number | undefined {
  const match = /(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i.exec(name);
  if (!match) return undefined;
  const [, experts = 1, size, unit] = match;
  return Math.round(Number(experts) * Number(size) * (unit.toLowerCase() === 'b' ? 1e9 : 1e6));
}
