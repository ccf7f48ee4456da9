import { badInput, Fault } from '../../fault.ts';
import {
  GREEDY,
  textOf,
  type FinishReason,
  type GenerateRequest,
  type Generation,
  type Message,
  type Model,
  type ModelInfo,
  type Prompt,
  type RenderOptions,
  type Scored,
  type Token,
  type TokenListener,
} from '../../model.ts';
import { deriveSeed } from '../../random.ts';
import { Client, ServerError, type ClientOptions } from './client.ts';
import {
  formatServerReference,
  parseServerReference,
  requireFeature,
  supports,
} from './reference.ts';
import { identify, listModels, sizeIn, type Profile } from './servers.ts';
import {
  Chunk,
  defuse,
  Output,
  readTranscript,
  tokensOf,
  unscoredTokens,
  writeTranscript,
} from './tokens.ts';

export interface ConnectOptions extends ClientOptions {
  /** Cancels connecting. Later calls take signals of their own. */
  signal?: AbortSignal;
  /** How many requests an experiment or probe keeps in flight. The default depends on the server. */
  concurrency?: number;
}

/** The most that OpenAI's API allows, and vLLM by default. */
const TOP_LOGPROBS = 20;
/** For a server that does not say. It is Ollama's default, and small enough for most others. */
const ASSUMED_CONTEXT_LENGTH = 4096;
const GREETING: Message[] = [{ role: 'user', content: 'Say hello.' }];
const STREAM = { stream: true, stream_options: { include_usage: true } };

/** The references of all the models that a server lists. */
export async function listServerModels(
  reference: string,
  options: ConnectOptions = {},
): Promise<string[]> {
  const { baseUrl } = parseServerReference(reference);
  const models = await listModels(new Client(baseUrl, options), baseUrl, options.signal);
  return models.map(({ id }) => formatServerReference({ baseUrl, name: id }));
}

/** Connects to `http://HOST:PORT/v1[#NAME]`, and finds out what that server can do. */
export async function connectServer(
  reference: string,
  options: ConnectOptions = {},
): Promise<Model> {
  try {
    return await connect(reference, options);
  } catch (error) {
    throw options.signal?.aborted ? new Fault('cancelled', 'Connecting was cancelled.') : error;
  }
}

async function connect(reference: string, options: ConnectOptions): Promise<Model> {
  const { signal } = options;
  const address = parseServerReference(reference);
  const { baseUrl } = address;
  const client = new Client(baseUrl, options);
  const { name, profile } = await identify(client, address, signal);
  const template = await usableTemplate(profile);
  const connection = { client, baseUrl, name, profile, template };
  const hasLogprobs = await givesLogprobs(connection, signal);
  const lacks = new Set(profile.lacks);
  if (!hasLogprobs) lacks.add('logprobs').add('scoring');
  if (profile.tokenizer && !template) lacks.add('prefill');
  const contextLength = await profile.contextLength();
  const info: ModelInfo = {
    id: formatServerReference({ baseUrl, name }),
    revision: 'main',
    precision: 'unknown',
    device: 'server',
    contextLength: contextLength ?? ASSUMED_CONTEXT_LENGTH,
    parameters: profile.parameters ?? sizeIn(name) ?? 0,
    thinking: template?.thinking ?? false,
    batchSize: options.concurrency ?? profile.concurrency,
    server: {
      kind: profile.kind,
      entropy: hasLogprobs ? 'lower-bound' : 'unmeasured',
      lacks: [...lacks],
    },
  };
  // Ollama drops the start of a long conversation in silence, so there an estimate must decide.
  const checksLength = Boolean(contextLength && (profile.tokenizer || profile.kind === 'ollama'));
  return new ServerModel(info, connection, checksLength);
}

interface Connection {
  client: Client;
  baseUrl: string;
  name: string;
  profile: Profile;
  /** With the model's own template, every request is a plain completion, as on our own engine. */
  template: { render: NonNullable<Profile['tokenizer']>['render']; thinking: boolean } | null;
}

async function usableTemplate({ tokenizer }: Profile): Promise<Connection['template']> {
  if (!tokenizer) return null;
  const { render } = tokenizer;
  try {
    const [off, on] = [await render(GREETING, false), await render(GREETING, true)];
    // gpt-oss and Gemma 4 write in channels, which only the server's chat route takes apart.
    if (/<\|start\|>|<\|channel/.test(off + on)) return null;
    return { render, thinking: on !== off };
  } catch (error) {
    // vLLM refuses to render for a base model, which can still continue raw text.
    if (isRejection(error)) return null;
    throw error;
  }
}

/** Asks for a few tokens, which also makes a server that loads on demand load the model. */
async function givesLogprobs(connection: Connection, signal?: AbortSignal): Promise<boolean> {
  const { client, baseUrl, name, profile } = connection;
  const attempt = async (logprobs: boolean): Promise<boolean> => {
    const [route, fields] = profile.tokenizer
      ? completionRequest('Hello', logprobs)
      : chatRequest(GREETING, logprobs, profile);
    const body = { model: name, ...fields, ...STREAM, max_tokens: 4, temperature: 0 };
    let found = false;
    for await (const { choices } of client.events(Chunk, `${baseUrl}/${route}`, body, signal)) {
      found ||= choices.some((choice) => choice.logprobs?.[0]?.top_logprobs.length);
    }
    return found;
  };
  return attempt(true).catch((error: unknown) => {
    if (isRejection(error)) return attempt(false).then(() => false);
    throw error;
  });
}

function isRejection(error: unknown): boolean {
  return error instanceof ServerError && (error.status === 400 || error.status === 422);
}

type Request = [route: string, fields: object];

function completionRequest(prompt: Prompt, logprobs: boolean): Request {
  return ['completions', { prompt, ...(logprobs && { logprobs: TOP_LOGPROBS }) }];
}

function chatRequest(messages: Message[], logprobs: boolean, profile: Profile): Request {
  const wanted = logprobs && { logprobs, top_logprobs: TOP_LOGPROBS };
  return ['chat/completions', { messages, ...wanted, ...profile.plainChatFields }];
}

/**
 * A model on an OpenAI-compatible server. Token ids are the server's own only where it has a
 * tokenizer and sends them, so a caller goes on from earlier tokens by their text.
 */
class ServerModel implements Model {
  readonly info: ModelInfo;
  private readonly connection: Connection;
  private readonly checksLength: boolean;
  private readonly disposal = new AbortController();
  private readonly clock = new SharedClock();
  private hold: { released: Promise<void>; release(): void } | null = null;

  constructor(info: ModelInfo, connection: Connection, checksLength: boolean) {
    this.info = info;
    this.connection = connection;
    this.checksLength = checksLength;
  }

  async render(messages: Message[], { thinking = false }: RenderOptions = {}): Promise<string> {
    const inert = messages.map(defuse);
    return this.connection.template?.render(inert, thinking) ?? writeTranscript(inert);
  }

  async tokenize(text: string): Promise<number[]> {
    const { tokenizer } = this.connection.profile;
    return tokenizer?.encode(text) ?? unscoredTokens(text).map(({ id }) => id);
  }

  async generate(
    request: GenerateRequest,
    onToken?: TokenListener,
    signal?: AbortSignal,
  ): Promise<Generation[]> {
    if (request.embeddings || request.taps || request.adapter === false) {
      throw badInput('A server takes no embeddings or adapter, and gives no hidden states.');
    }
    const wire = this.requestFor(request);
    const length = await this.lengthOf(request.prompt);
    const room = this.checksLength ? this.info.contextLength - length : Infinity;
    if (room < 1) {
      throw new Fault(
        'context-overflow',
        `The conversation is about ${length} tokens long, and the server's context window holds ${this.info.contextLength}, the reply included. Shorten the message, or start the server with a longer window.`,
      );
    }
    if (request.background) await this.whileHeld(signal);
    // Each sample is a request of its own, since not every server takes `n`.
    const failure = new AbortController();
    const ended = AbortSignal.any([failure.signal, this.disposal.signal, signal ?? failure.signal]);
    const samples = Array.from({ length: request.n ?? 1 }, (_, index) =>
      this.sample(
        { request, wire, index, length, room },
        (token) => onToken?.(token, index),
        ended,
      ),
    );
    return Promise.all(samples).finally(() => failure.abort());
  }

  async score(prefix: Prompt, continuation: Prompt, signal?: AbortSignal): Promise<Scored> {
    requireFeature(this.info, 'scoring');
    if (typeof prefix === 'string' && readTranscript(prefix)) requireFeature(this.info, 'prefill');
    const { client, baseUrl, name } = this.connection;
    const areTexts = typeof prefix === 'string' && typeof continuation === 'string';
    const forced = areTexts ? [] : await this.idsOf(continuation);
    const prompt = areTexts
      ? prefix + continuation
      : this.withStart([...(await this.idsOf(prefix)), ...forced]);
    const body = { model: name, prompt, echo: true, max_tokens: 0, logprobs: TOP_LOGPROBS };
    const elapsed = this.clock.start();
    const reply = await client
      .json(Chunk, `${baseUrl}/completions`, body, signal)
      .catch((error: unknown) => {
        if (signal?.aborted) return null;
        throw error;
      })
      .finally(elapsed);
    const positions = reply?.choices[0]?.logprobs ?? [];
    // The first token of a text may begin inside the prefix, since the two are tokenized as one.
    let first = positions.length - forced.length;
    for (let covered = 0; areTexts && first > 0 && covered < continuation.length;) {
      covered += positions[--first].token.length;
    }
    const own = positions.slice(Math.max(0, first));
    const spelled = own.map(({ token }) => token).join('');
    const overlap = areTexts ? spelled.length - continuation.length : 0;
    if (overlap > 0) own[0] = { ...own[0], token: own[0].token.slice(overlap) };
    const tokens = reply ? tokensOf(areTexts ? continuation : spelled, own) : [];
    return { tokens, promptTokens: Math.max(0, first), cachedTokens: 0, computeMs: elapsed() };
  }

  /** Requests that the server already has go on. Those not yet sent wait. */
  holdBackground(held: boolean): void {
    if (held && !this.hold) {
      let release = (): void => {};
      const released = new Promise<void>((resolve) => (release = resolve));
      this.hold = { released, release };
    } else if (!held) {
      this.hold?.release();
      this.hold = null;
    }
  }

  /** The server's cache is its own. */
  async forget(): Promise<void> {}

  /** Closes the requests in flight. */
  async dispose(): Promise<void> {
    this.disposal.abort();
    this.holdBackground(false);
  }

  private requestFor({ prompt, records = true }: GenerateRequest): Request {
    if (this.disposal.signal.aborted) {
      throw new Fault('unloaded', 'The model was unloaded. Load it again.');
    }
    const { profile, template } = this.connection;
    const logprobs = records && supports(this.info, 'logprobs');
    if (typeof prompt !== 'string') return completionRequest(this.withStart(prompt), logprobs);
    const chat = template ? null : readTranscript(prompt);
    if (!chat) {
      requireFeature(this.info, 'completion');
      return completionRequest(prompt, logprobs);
    }
    if (!chat.prefill) return chatRequest(chat.messages, logprobs, profile);
    requireFeature(this.info, 'prefill');
    const begun: Message = { role: 'assistant', content: chat.prefill };
    return chatRequest([...chat.messages, begun], logprobs, profile);
  }

  private async sample(
    job: { request: GenerateRequest; wire: Request; index: number; length: number; room: number },
    onToken: (token: Token) => void,
    signal: AbortSignal,
  ): Promise<Generation> {
    const { client, baseUrl, name, profile } = this.connection;
    const { maxTokens, sampling = GREEDY, seed = 0 } = job.request;
    const { minP = 0, repetitionPenalty = 1 } = sampling;
    const [route, fields] = job.wire;
    const body = {
      model: name,
      ...fields,
      ...STREAM,
      max_tokens: Math.min(maxTokens, job.room),
      temperature: sampling.temperature,
      top_p: Math.max(sampling.topP, Number.EPSILON),
      // Some servers read a seed as a signed 32-bit number.
      seed: deriveSeed(seed, job.index) >>> 1,
      ...profile.samplingFields?.({ ...sampling, minP, repetitionPenalty }),
    };
    const limit = job.room < maxTokens ? 'context-full' : 'token-limit';
    const output = new Output(job.request, onToken);
    const elapsed = this.clock.start();
    let usage: Chunk['usage'];
    let finishReason: FinishReason | undefined;
    let hasThought = false;
    try {
      for await (const chunk of client.events(Chunk, `${baseUrl}/${route}`, body, signal)) {
        usage = chunk.usage ?? usage;
        const { text, delta, logprobs, finish_reason: ending } = chunk.choices[0] ?? {};
        const added = text ?? delta?.content ?? '';
        // A server that thinks though it was asked not to sends that apart, and it is no answer.
        const isThinking = !added && Boolean(delta?.reasoning_content || delta?.reasoning);
        hasThought ||= isThinking;
        const rule = isThinking ? undefined : output.add(tokensOf(added, logprobs ?? []));
        finishReason = rule ?? (ending ? (ending === 'length' ? limit : 'end') : finishReason);
        if (rule) break;
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      finishReason ??= 'stopped';
    } finally {
      elapsed();
      output.finish();
    }
    if (!finishReason) {
      throw new Fault('server-refused', `${baseUrl} ended its reply before it was finished.`);
    }
    const { tokens } = output;
    if (hasThought && finishReason === 'token-limit' && textOf(tokens) === '') {
      throw new Fault(
        'server-lacks',
        `${this.info.id} spent all ${maxTokens} tokens on thinking, which its server does not turn off on request. Turn it off in the server, or choose another model.`,
      );
    }
    const cachedTokens = usage?.prompt_tokens_details?.cached_tokens ?? 0;
    const promptTokens = Math.max(0, (usage?.prompt_tokens ?? job.length) - cachedTokens);
    const text = textOf(tokens);
    return { text, tokens, finishReason, promptTokens, cachedTokens, computeMs: elapsed() };
  }

  private async lengthOf(prompt: Prompt): Promise<number> {
    const startIds = this.connection.profile.tokenizer?.startIds ?? [];
    return startIds.length + (await this.idsOf(prompt)).length;
  }

  private async idsOf(prompt: Prompt): Promise<number[]> {
    return typeof prompt === 'string' ? this.tokenize(prompt) : prompt;
  }

  private withStart(ids: number[]): number[] {
    requireFeature(this.info, 'tokenizer');
    const [startId] = this.connection.profile.tokenizer!.startIds;
    return startId === undefined || ids[0] === startId ? ids : [startId, ...ids];
  }

  private async whileHeld(signal?: AbortSignal): Promise<void> {
    while (this.hold && !signal?.aborted) {
      const { released } = this.hold;
      await new Promise<unknown>((resolve) => {
        signal?.addEventListener('abort', resolve, { once: true });
        void released.then(resolve);
      });
    }
  }
}

/** Splits time between the requests in flight, as our own engine splits a pass between its rows. */
class SharedClock {
  private running = 0;
  private shareMs = 0;
  private updatedAt = 0;

  /** The result stops this request's clock on its first call, and gives its share on every call. */
  start(): () => number {
    const began = this.advance(1);
    let ended: number | undefined;
    return () => (ended ??= this.advance(-1)) - began;
  }

  private advance(change: number): number {
    const now = performance.now();
    if (this.running > 0) this.shareMs += (now - this.updatedAt) / this.running;
    this.updatedAt = now;
    this.running += change;
    return this.shareMs;
  }
}
