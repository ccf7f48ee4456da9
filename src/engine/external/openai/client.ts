import * as v from 'valibot';
import { badInput, Fault, messageOf } from '../../fault.ts';

export interface ClientOptions {
  /** Sent as a bearer token, to this server alone. */
  apiKey?: string;
  /** The wait before each retry, where the server names none. */
  retryDelaysMs?: number[];
}

const RETRY_DELAYS_MS = [500, 1000, 2000, 4000, 8000, 16_000];
const MAX_RETRY_AFTER_MS = 120_000;
const MAX_MESSAGE_LENGTH = 300;
const CONTEXT_OVERFLOW = /context[ _](?:length|size|window)|maximum (?:context|model) length/i;

/** The server answered with an error. `status` is 0 where it could not be reached. */
export class ServerError extends Fault {
  readonly status: number;
  readonly retryAfterMs?: number;

  constructor(status: number, message: string, retryAfterMs?: number) {
    super(status === 0 ? 'server-unreachable' : 'server-refused', message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

/** JSON and event streams over HTTP. It is the only holder of the key. */
export class Client {
  /** Off until the server has answered once, so that a wrong address fails at once. */
  private hasConnected = false;
  private readonly origin: string;
  private readonly retryDelaysMs: number[];
  // A private name keeps the key out of anything that logs or serialises a model.
  readonly #apiKey: string;

  constructor(baseUrl: string, { apiKey = '', retryDelaysMs = RETRY_DELAYS_MS }: ClientOptions) {
    this.origin = new URL(baseUrl).origin;
    this.retryDelaysMs = retryDelaysMs;
    this.#apiKey = apiKey.trim();
    // `fetch` would quote a malformed header in its own error.
    if (/[^\x20-\x7e]/.test(this.#apiKey)) {
      throw badInput('The API key holds a line break or a character outside ASCII. Copy it again.');
    }
  }

  /** Posts `body`, or gets `url` where there is none. */
  async json<T>(
    schema: v.GenericSchema<unknown, T>,
    url: string,
    body?: object,
    signal?: AbortSignal,
  ): Promise<T> {
    const text = await this.retrying(signal, async () => {
      const response = await this.send(url, body, signal);
      return response.text().catch((error: unknown) => this.throwCutOff(error, signal));
    });
    return this.parse(schema, text, url);
  }

  /** For a route that only some servers have. It makes one attempt, and gives null on any failure. */
  async optional<T>(
    schema: v.GenericSchema<unknown, T>,
    url: string,
    body?: object,
    signal?: AbortSignal,
  ): Promise<T | null> {
    try {
      return this.parse(schema, await (await this.send(url, body, signal)).text(), url);
    } catch {
      signal?.throwIfAborted();
      return null;
    }
  }

  /** Yields each server-sent event. Leaving the loop closes the connection. */
  async *events<T>(
    schema: v.GenericSchema<unknown, T>,
    url: string,
    body: object,
    signal?: AbortSignal,
  ): AsyncGenerator<T> {
    const response = await this.retrying(signal, () => this.send(url, body, signal));
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    try {
      let rest = '';
      for (;;) {
        const { value, done } = await reader
          .read()
          .catch((error: unknown) => this.throwCutOff(error, signal));
        const lines = (rest + (value ?? '\n')).split('\n');
        rest = lines.pop()!;
        for (const line of lines.filter((each) => each.startsWith('data:'))) {
          const data = line.slice('data:'.length).trim();
          if (data === '[DONE]') return;
          yield this.parse(schema, data, url);
        }
        if (done) return;
      }
    } finally {
      await reader.cancel().catch(() => {});
    }
  }

  private async retrying<T>(
    signal: AbortSignal | undefined,
    attempt: () => Promise<T>,
  ): Promise<T> {
    for (let retries = 0; ; retries++) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof ServerError) || retries === this.retryDelaysMs.length) throw error;
        const { status, retryAfterMs = 0 } = error;
        const mayPass = status === 0 ? this.hasConnected : status === 429 || status >= 500;
        if (!mayPass || retryAfterMs > MAX_RETRY_AFTER_MS) throw error;
        // Jitter keeps requests that were refused together from returning together.
        const backOffMs = this.retryDelaysMs[retries] * (1 + Math.random() / 2);
        await sleep(Math.max(retryAfterMs, backOffMs), signal);
      }
    }
  }

  private async send(url: string, body?: object, signal?: AbortSignal): Promise<Response> {
    const response = await fetch(url, {
      method: body ? 'POST' : 'GET',
      headers: {
        ...(body && { 'Content-Type': 'application/json' }),
        ...(this.#apiKey && { Authorization: `Bearer ${this.#apiKey}` }),
      },
      body: body && JSON.stringify(body),
      // A redirect could take the key and the conversation to another host.
      redirect: 'manual',
      credentials: 'omit',
      signal,
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      const cause = this.redact(messageOf((error as Error).cause ?? error));
      const detail = cause && ` (${cause})`;
      throw new ServerError(
        0,
        `Cannot reach ${this.origin}${detail}. Check that the server is running at that address.`,
      );
    });
    this.hasConnected = true;
    if (response.ok) return response;
    throw await this.refusalOf(response);
  }

  private async refusalOf(response: Response): Promise<Fault> {
    const { status, type, headers } = response;
    const text = await response.text().catch(() => '');
    if (type === 'opaqueredirect' || (status >= 300 && status < 400)) {
      return new ServerError(
        status || 302,
        `${this.origin} answered with a redirect, which is never followed. Give the server's final address.`,
      );
    }
    if (status === 401 || status === 403) {
      const cause = this.#apiKey ? 'refused the key' : 'needs a key';
      return new ServerError(
        status,
        `${this.origin} ${cause} (${status}). The command line sends the one in SECOND_THOUGHT_API_KEY, and the app sends none.`,
      );
    }
    const reason = this.redact(errorIn(parseJson(text)) ?? text);
    if (status === 400 && CONTEXT_OVERFLOW.test(reason)) {
      return new Fault(
        'context-overflow',
        `The conversation does not fit the context window of ${this.origin}: ${reason}`,
      );
    }
    const message = `${this.origin} answered ${status}${reason ? `: ${reason}` : '.'}`;
    return new ServerError(status, message, retryAfterMs(headers.get('Retry-After')));
  }

  private parse<T>(schema: v.GenericSchema<unknown, T>, text: string, url: string): T {
    const value = parseJson(text);
    // An error that arises after the headers were sent comes in place of the data.
    const reason = Object(value).error ? errorIn(value) : undefined;
    if (reason) throw new Fault('server-refused', `${this.origin} failed: ${this.redact(reason)}`);
    const result = v.safeParse(schema, value);
    if (result.success) return result.output;
    throw new Fault(
      'server-refused',
      `${url} did not answer as an OpenAI-compatible server does. Check the address, which usually ends in /v1.`,
    );
  }

  private throwCutOff(error: unknown, signal?: AbortSignal): never {
    signal?.throwIfAborted();
    const cause = this.redact(messageOf(error));
    throw new ServerError(0, `The connection to ${this.origin} broke (${cause}). Try again.`);
  }

  /** Some servers quote the key in their errors. */
  private redact(text: string): string {
    const safe = this.#apiKey ? text.replaceAll(this.#apiKey, '[key]') : text;
    return safe.trim().slice(0, MAX_MESSAGE_LENGTH);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The message of an error body, in OpenAI's shape or one of the simpler ones. */
function errorIn(body: unknown): string | undefined {
  const { error, message, detail } = Object(body) as Record<string, unknown>;
  const candidates: unknown[] = [Object(error).message, error, message, detail];
  return candidates.find((each) => typeof each === 'string');
}

/** The header gives either seconds or a date. */
function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return ms > 0 ? ms : undefined;
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal!.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, ms);
    signal?.addEventListener('abort', abort, { once: true });
  });
}
