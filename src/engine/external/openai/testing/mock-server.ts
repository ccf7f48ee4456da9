// Imitates each kind of OpenAI-compatible server, in the shapes that its source or manual gives.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

type Kind = 'vllm' | 'ollama' | 'lm-studio' | 'other';
type Intercept = (request: IncomingMessage, response: ServerResponse, body) => unknown;

const START_ID = 1;
const TOP = [0.5, 0.25, 0.125].map(Math.log);

// The tokenizer has one token for each character.
const encode = (text: string) => [...text].map((character) => character.codePointAt(0)!);
const decode = (ids: number[]) =>
  ids.map((id) => (id === START_ID ? '<s>' : String.fromCodePoint(id))).join('');
const rivalsOf = (token: string) => [token, 'x', 'y'].map((token, at) => [token, TOP[at]] as const);

export function sendEvents(response: ServerResponse, events: object[], isLast = true) {
  if (!response.headersSent) response.setHeader('Content-Type', 'text/event-stream');
  for (const event of events) response.write(`data: ${JSON.stringify(event)}\r\n\r\n`);
  if (isLast) response.end('data: [DONE]\n\n');
}

export async function startMockServer(kind: Kind, names = ['big-70b']) {
  const mock = {
    url: '',
    /** The tokens of the next replies. */
    reply: (() => ['Hel', 'lo', ' there']) as (body) => string[] | Promise<string[]>,
    allowsCors: true,
    /** What a last assistant message adds to the prompt: one token, unless the template closes it. */
    prefillTokens: 1,
    /** Answers in the mock's place, where it returns true. */
    intercept: (() => false) as Intercept,
    requests: [] as { path: string; body; authorization?: string }[],
    close: () => void server.close().closeAllConnections(),
  };

  function logprobsOf(path: string, tokens: string[]) {
    if (path === '/v1/completions') {
      const top_logprobs = tokens.map((token) => Object.fromEntries(rivalsOf(token).reverse()));
      return { tokens, token_logprobs: tokens.map(() => TOP[0]), top_logprobs };
    }
    const entry = ([token, logprob]: readonly [string, number]) => ({ token, logprob });
    const content = tokens.map((token) => ({
      ...entry([token, TOP[0]]),
      top_logprobs: rivalsOf(token).map(entry),
    }));
    return { content };
  }

  async function complete(path: string, body, response: ServerResponse) {
    const all = await mock.reply(body);
    const events = all.slice(0, body.max_tokens).map((token) => {
      const text = path === '/v1/completions' ? { text: token } : { delta: { content: token } };
      const logprobs = body.logprobs && kind !== 'lm-studio' ? logprobsOf(path, [token]) : null;
      return { choices: [{ ...text, logprobs }] };
    });
    const finish_reason = all.length > body.max_tokens ? 'length' : 'stop';
    const added = body.messages?.at(-1).role === 'assistant' ? mock.prefillTokens : 0;
    const usage = { prompt_tokens: 11 + added, prompt_tokens_details: { cached_tokens: 4 } };
    sendEvents(response, [...events, { choices: [{ finish_reason }] }, { choices: [], usage }]);
  }

  function answer(path: string, body) {
    const own = kind === 'vllm' ? { owned_by: 'vllm', max_model_len: 2000 } : {};
    if (path === '/v1/models') return { data: names.map((id) => ({ id, ...own })) };
    switch (kind + path) {
      case 'vllm/tokenize': {
        const turns = body.messages?.map(({ role, content }) => `[${role}]${content}`).join('');
        if (turns) return { tokens: [START_ID, ...encode(`${turns}[assistant]`)] };
        const start = body.add_special_tokens === false ? [] : [START_ID];
        return { tokens: [...start, ...encode(body.prompt)] };
      }
      case 'vllm/detokenize':
        return { prompt: decode(body.tokens) };
      case 'vllm/v1/completions': {
        const text = typeof body.prompt === 'string' ? body.prompt : decode(body.prompt.slice(1));
        // Words are tokens here, so that one can span the end of a prefix.
        const tokens = typeof body.prompt === 'string' ? text.match(/ ?\S+/g)! : [...text];
        return { choices: [{ text, logprobs: logprobsOf(path, ['<s>', ...tokens]) }] };
      }
      case 'ollama/api/show':
        return { model_info: { 'general.parameter_count': 8e9 } };
      case 'ollama/api/ps':
        return { models: names.map((name) => ({ name, context_length: 512 })) };
      case 'lm-studio/api/v1/models': {
        const instance = (id: string) => [{ id, config: { context_length: 16_384 } }];
        const entry = (key: string) => ({
          key,
          params_string: '27B',
          loaded_instances: instance(key),
        });
        return { models: names.map(entry) };
      }
    }
    return null;
  }

  const server = createServer(async (request, response) => {
    if (mock.allowsCors) {
      response.setHeader('Access-Control-Allow-Origin', '*');
      response.setHeader('Access-Control-Allow-Headers', 'content-type');
    }
    if (request.method === 'OPTIONS') return void response.end();
    const [path, body] = [request.url!, JSON.parse((await readText(request)) || '{}')];
    mock.requests.push({ path, body, authorization: request.headers.authorization });
    if (await mock.intercept(request, response, body)) return;
    if (body.stream) return complete(path, body, response);
    const json = answer(path, body);
    response.writeHead(json ? 200 : 404).end(JSON.stringify(json ?? { error: 'Not found' }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  mock.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return mock;
}
