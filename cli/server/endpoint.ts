import { createHash, randomUUID, timingSafeEqual } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { Fault, messageOf } from '../../src/engine/fault.ts';
import type { Assistant } from '../../src/reflection/assistant.ts';
import { ChatRequest, parseRequest, TextRequest } from './api-requests.ts';
import {
  chatCompletion,
  textCompletion,
  type Completion,
  type Delta,
  type Usage,
} from './completions.ts';
import { apiErrorOf, HttpError, sendApiError, sendJson } from './http.ts';

interface EndpointOptions {
  assistant: Assistant;
  /** With one, every request must carry it as a bearer token. */
  apiKey?: string;
  /** The longest answer to a request that names no limit. */
  maxTokens: number;
  /** How many choices may wait, beyond those that fill the model's batch. */
  maxQueue: number;
  keepAliveMs?: number;
  /** Receives failures that are the server's and not the client's. */
  onProblem?: (message: string) => void;
}

const MAX_BODY_BYTES = 4 * 2 ** 20;
// Proxies and clients give up on a silent stream, and reflection may be silent for minutes.
const KEEP_ALIVE_MS = 5000;
const RETRY_AFTER_SECONDS = 2;

/** OpenAI's API under `/v1`, for one assistant. */
export class Endpoint {
  private readonly options: EndpointOptions;
  private readonly startedAt = secondsNow();
  /** Choices that run or wait. The waiting is done in the engine, which batches all that fit. */
  private inFlight = 0;

  constructor(options: EndpointOptions) {
    this.options = options;
  }

  /** `route` is the path below `/v1/`. */
  async handle(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const closed = new AbortController();
    setMaxListeners(0, closed.signal);
    response.once('close', () => closed.abort());
    try {
      this.authorise(request);
      await this.route(route, request, response, closed.signal);
    } catch (cause) {
      if (closed.signal.aborted) return;
      const error = httpErrorOf(cause);
      if (error.status >= 500) this.options.onProblem?.(messageOf(cause));
      if (response.headersSent) response.end(eventOf(apiErrorOf(error)));
      else sendApiError(response, error);
    } finally {
      // When one choice fails, the others have nobody to answer.
      closed.abort();
    }
  }

  private authorise({ headers }: IncomingMessage): void {
    const { apiKey } = this.options;
    if (!apiKey) return;
    // Digests have one length, so the comparison takes the same time for any guess.
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    const given = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(given), digest(apiKey))) return;
    throw new HttpError(401, 'Send this server\'s key in the header "Authorization: Bearer KEY".', {
      code: 'invalid_api_key',
      headers: { 'WWW-Authenticate': 'Bearer' },
    });
  }

  private async route(
    route: string,
    request: IncomingMessage,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const { assistant, maxTokens } = this.options;
    if (route === 'models' || route.startsWith('models/')) {
      requireMethod(request, 'GET');
      return sendJson(response, this.describeModels(route.slice('models/'.length)));
    }
    if (route === 'chat/completions') {
      const body = parseRequest(ChatRequest, await readJson(request));
      return this.respond(chatCompletion(assistant, body, maxTokens), body, response, signal);
    }
    if (route === 'completions') {
      const body = parseRequest(TextRequest, await readJson(request));
      return this.respond(textCompletion(assistant.model, body), body, response, signal);
    }
    throw new HttpError(
      404,
      'There is no such route. This server has /v1/models, /v1/chat/completions and /v1/completions.',
      { code: 'unknown_url' },
    );
  }

  /** The list, or the one model that `name` asks for. */
  private describeModels(name: string): object {
    const { id, contextLength, parameters, batchSize } = this.options.assistant.model.info;
    // `meta` has llama.cpp's names.
    const meta = { n_ctx: contextLength, n_params: parameters, batch_size: batchSize };
    const model = {
      id,
      object: 'model',
      created: this.startedAt,
      owned_by: 'second-thought',
      meta,
    };
    if (!name) return { object: 'list', data: [model] };
    if (unescape(name) === id) return model;
    throw new HttpError(404, `This server has only the model ${id}.`, { code: 'model_not_found' });
  }

  private async respond(
    completion: Completion,
    { stream, stream_options: streamOptions }: ChatRequest | TextRequest,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const { assistant, maxQueue, keepAliveMs = KEEP_ALIVE_MS, onProblem } = this.options;
    const { id: model, batchSize } = assistant.model.info;
    if (this.inFlight >= batchSize + maxQueue) {
      throw new HttpError(429, 'The queue is full. Try again shortly.', {
        code: 'rate_limit_exceeded',
        headers: { 'Retry-After': RETRY_AFTER_SECONDS },
      });
    }
    const head = {
      id: `${completion.idPrefix}-${randomUUID()}`,
      object: completion.objects[stream ? 'chunk' : 'whole'],
      created: secondsNow(),
      model,
    };
    const run = async (send: (delta: Delta) => void): Promise<object> => {
      const usages = await completion.run((delta) => {
        if (delta.trace?.fault) onProblem?.(delta.trace.fault.message);
        send(delta);
      }, signal);
      return usageOf(usages);
    };
    // A reply may take longer than the server lets a connection be idle.
    response.socket?.setTimeout(0);
    const write = (text: string): void => writeToStream(response, text);
    const keepAlive = stream && setInterval(() => write(': keep-alive\n\n'), keepAliveMs);
    this.inFlight += completion.choices;
    try {
      if (stream) {
        const wantsUsage = streamOptions?.include_usage;
        const usage = await run((delta) => {
          const choices = [completion.format(delta, 'chunk')];
          write(eventOf({ ...head, choices, ...(wantsUsage && { usage: null }) }));
        });
        if (wantsUsage) write(eventOf({ ...head, choices: [], usage }));
        response.end('data: [DONE]\n\n');
      } else {
        const deltas: Delta[][] = Array.from({ length: completion.choices }, () => []);
        const usage = await run((delta) => deltas[delta.index].push(delta));
        const choices = deltas.map((own) => completion.format(sumOf(own), 'whole'));
        sendJson(response, { ...head, choices, usage });
      }
    } finally {
      this.inFlight -= completion.choices;
      if (keepAlive) clearInterval(keepAlive);
    }
  }
}

/** The headers wait for the first event, so that an early failure still has a status. */
function writeToStream(response: ServerResponse, text: string): void {
  if (response.writableEnded || response.destroyed) return;
  if (!response.headersSent) {
    response.writeHead(200, {
      'Content-Type': 'text/event-stream; charset=utf-8',
      'Cache-Control': 'no-store',
      // Keeps nginx from holding events back.
      'X-Accel-Buffering': 'no',
    });
  }
  response.write(text);
}

function eventOf(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

function sumOf(deltas: Delta[]): Delta {
  return {
    ...deltas.at(-1)!,
    text: deltas.map(({ text }) => text).join(''),
    reasoning: deltas.map(({ reasoning }) => reasoning).join(''),
    tokens: deltas.flatMap(({ tokens = [] }) => tokens),
  };
}

function usageOf(usages: Usage[]): object {
  const sum = (key: keyof Usage): number => usages.reduce((total, each) => total + each[key], 0);
  return {
    prompt_tokens: sum('prompt'),
    completion_tokens: sum('completion'),
    total_tokens: sum('prompt') + sum('completion'),
    prompt_tokens_details: { cached_tokens: sum('cached') },
    completion_tokens_details: { reasoning_tokens: sum('reasoning') },
  };
}

function requireMethod({ method }: IncomingMessage, allowed: string): void {
  if (method === allowed) return;
  throw new HttpError(405, `This route takes ${allowed}.`, { headers: { Allow: allowed } });
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  requireMethod(request, 'POST');
  const chunks: Buffer[] = [];
  let size = 0;
  // The rest of a large body is read and dropped, since a client that is cut off never sees the 413.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) {
    const message = `The body is larger than the limit of ${MAX_BODY_BYTES / 2 ** 20} MiB.`;
    throw new HttpError(413, message, { code: 'request_too_large' });
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    throw new HttpError(400, `The body is not JSON (${messageOf(error)}).`);
  }
}

function httpErrorOf(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  const code = error instanceof Fault ? error.code : 'unexpected';
  const message = messageOf(error);
  switch (code) {
    case 'context-overflow':
      return new HttpError(400, message, { code: 'context_length_exceeded' });
    case 'bad-input':
    case 'server-lacks':
      return new HttpError(400, message);
    case 'server-unreachable':
    case 'server-refused':
      return new HttpError(502, message);
    case 'unexpected':
      return new HttpError(500, 'The server failed. Its terminal says why.');
    default:
      return new HttpError(500, message);
  }
}

function secondsNow(): number {
  return Math.floor(Date.now() / 1000);
}
