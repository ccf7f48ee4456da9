import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { connectServer } from '../../src/engine/external/openai/connect.ts';
import { loadModel } from '../../src/engine/load-model.ts';
import { tinyModel } from '../../src/engine/testing/tiny-model.ts';
import { createAssistant } from '../../src/reflection/assistant.ts';
import { scriptedModel } from '../../src/reflection/testing/scripted-model.ts';
import { Endpoint } from './endpoint.ts';
import { statusOf, useServers } from './testing/served.ts';

const world = useServers();
const messages = [{ role: 'user' as const, content: 'How many eggs?' }];
const ASKED = { model: 'any', messages };
const PLAIN = { ...ASKED, reasoning_effort: 'none', max_tokens: 8 } as const;
const WRONG = '6 * 12 = 74 eggs.';
const repairing = () => scriptedModel((prompt) => (prompt.endsWith('[assistant]') ? WRONG : '.'));

let tiny;
beforeAll(async () => {
  tiny = await loadModel(world.folderOf(tinyModel()), { precision: 'f32' });
});

async function serve(model = tiny, { critic = undefined, ...options } = {}) {
  const assistant = createAssistant({ model, critic });
  const endpoint = new Endpoint({ assistant, maxTokens: 64, maxQueue: 8, ...options });
  const server = await world.serve({ endpoint });
  const baseURL = `${server.url}v1`;
  const client = new OpenAI({ baseURL, apiKey: 'right', maxRetries: 0 });
  const chat = (request = {}, options?) =>
    client.chat.completions.create({ ...ASKED, ...request }, options);
  const post = (body: string) => fetch(`${baseURL}/chat/completions`, { method: 'POST', body });
  return { server, baseURL, client, chat, post };
}

async function chunksOf(stream) {
  const chunks = [];
  for await (const chunk of await stream) chunks.push(chunk);
  return chunks;
}

const joined = (chunks, field: string) =>
  chunks.map(({ choices }) => choices[0]?.delta[field] ?? '').join('');

/** A model whose replies wait until they are released or aborted. */
function stalledModel() {
  const inner = scriptedModel(() => 'Done.', { batchSize: 1 });
  const calls: { signal: AbortSignal; release(): void }[] = [];
  const generate = async (request, onToken, signal) => {
    await new Promise<void>((release) => {
      calls.push({ signal, release });
      signal.addEventListener('abort', () => release());
    });
    return inner.generate(request, onToken, signal);
  };
  return { model: { ...inner, generate }, calls };
}

describe('chat', () => {
  it('gives the library’s answer, with usage and log-probabilities', async () => {
    const { chat } = await serve();
    const { answer, trace } = await createAssistant({ model: tiny }).reply(messages, {
      strategy: 'none',
      maxTokens: 8,
    });
    const [{ tokens, promptTokens, cachedTokens }] = trace.stages;
    const response = await chat({ ...PLAIN, logprobs: true, top_logprobs: 2 });
    expect(response).toMatchObject({
      object: 'chat.completion',
      model: tiny.info.id,
      choices: [{ message: { role: 'assistant', content: answer }, finish_reason: 'length' }],
      usage: { prompt_tokens: promptTokens + cachedTokens, completion_tokens: 8 },
    });
    const { content } = response.choices[0].logprobs;
    expect(content.map(({ logprob }) => logprob)).toEqual(tokens.map(({ logprob }) => logprob));
    expect(content.map(({ top_logprobs }) => top_logprobs.length)).toEqual(Array(8).fill(2));
    expect(Buffer.from(content.flatMap(({ bytes }) => bytes)).toString()).toBe(answer);
  });

  it('streams what it would have answered whole, and usage last', async () => {
    const { client, chat } = await serve();
    const request = { ...PLAIN, n: 3, seed: 7, logprobs: true };
    const whole = await chat(request);
    const stream = client.chat.completions.stream({
      ...request,
      stream_options: { include_usage: true },
    });
    const chunks = await chunksOf(stream);
    const summary = ({ choices }) =>
      choices.map(({ message, logprobs, finish_reason }) => [
        message.content,
        logprobs.content.map(({ token }) => token),
        finish_reason,
      ]);
    expect(summary(await stream.finalChatCompletion())).toEqual(summary(whole));
    expect(new Set(whole.choices.map(({ message }) => message.content)).size).toBe(3);
    expect(chunks.length).toBeGreaterThan(12);
    const { total_tokens } = whole.usage;
    expect(chunks.at(-1)).toMatchObject({ choices: [], usage: { total_tokens } });
  });

  it('repeats itself for a seed, and only then', async () => {
    const { chat } = await serve();
    const textOf = async (seed) =>
      (await chat({ ...PLAIN, temperature: 2, seed })).choices[0].message.content;
    expect(await textOf(-3)).toBe(await textOf(-3));
    expect(await textOf(-3)).not.toBe(await textOf(4));
    expect(await textOf(null)).not.toBe(await textOf(null));
  });

  it('takes parts, the developer role, stop and either limit', async () => {
    const model = scriptedModel(() => 'One. Two. Three.');
    const { chat } = await serve(model);
    const choiceOf = async (request) => {
      const [{ message, finish_reason }] = (await chat(request)).choices;
      return [message.content, finish_reason];
    };
    const parts = ['a', 'b'].map((text) => ({ type: 'text', text }));
    const turns = [
      { role: 'developer', content: 'Count.' },
      { role: 'user', content: parts },
    ];
    expect(await choiceOf({ messages: turns, stop: ' Two' })).toEqual(['One.', 'stop']);
    expect(model.prompts[0]).toBe('[system]Count.[user]a\nb[assistant]');
    expect(await choiceOf({ max_completion_tokens: 3, max_tokens: 9 })).toEqual(['One', 'length']);
  });

  it('never streams a draft that reflection takes back, and reports what was done', async () => {
    const { chat } = await serve(repairing());
    const chunks = await chunksOf(chat({ stream: true, stream_options: { include_usage: true } }));
    expect(joined(chunks, 'content')).toMatch(/^6 \* 12 = 72 /);
    const { outcome, trace } = chunks.at(-2).choices[0].second_thought;
    expect(outcome.kind).toBe('repaired');
    expect(trace.stages[0]).toMatchObject({ stage: 'draft', text: WRONG });
    expect(trace.stages[0]).not.toHaveProperty('tokens');
    expect(chunks.at(-1).usage.completion_tokens_details.reasoning_tokens).toBeGreaterThan(0);
  });

  it('keeps a repaired answer within the limit', async () => {
    const model = scriptedModel([WRONG, ' in all, as you can see.']);
    const [choice] = (await (await serve(model)).chat({ max_tokens: 18 })).choices;
    expect(choice.message.content).toMatch(/^6 \* 12 = 72 .{6}$/);
    expect(choice.finish_reason).toBe('length');
  });

  it('reflects as much as reasoning_effort asks', async () => {
    const gatesOf = async (text: string, bits: number) => {
      const { chat } = await serve(scriptedModel(() => ({ text, bits })));
      const fired = [];
      for (const reasoning_effort of ['none', 'minimal', 'medium', 'high']) {
        const { outcome } = (await chat({ reasoning_effort })).choices[0].second_thought;
        if (outcome.kind !== 'unreflected') fired.push(reasoning_effort);
      }
      return fired;
    };
    expect(await gatesOf('6 * 12 = 72 eggs.', 0)).toEqual(['high']);
    expect(await gatesOf('6 * 12 = 72 eggs.', 9)).toEqual(['medium', 'high']);
    expect(await gatesOf(WRONG, 0)).toEqual(['minimal', 'medium', 'high']);
  });

  it('puts thinking in reasoning_content', async () => {
    const script = (prompt) => (prompt.includes('</think>') ? 'Twelve.' : 'A dozen?</think>');
    const { chat } = await serve(scriptedModel(script, { thinking: true }));
    const chunks = await chunksOf(chat({ reasoning_effort: 'high', stream: true }));
    expect(joined(chunks, 'reasoning_content')).toBe('A dozen?');
    expect(joined(chunks, 'content')).toBe('Twelve.');
    const messageOf = async (request) => (await chat(request)).choices[0].message;
    expect(await messageOf({})).not.toHaveProperty('reasoning_content');
    expect(await messageOf({ chat_template_kwargs: { enable_thinking: true } })).toMatchObject({
      content: 'Twelve.',
      reasoning_content: 'A dozen?',
    });
  });

  it('keeps the draft when the critic fails, and tells the owner', async () => {
    const [critic, onProblem] = [scriptedModel(() => new Error('Gone')), vi.fn()];
    const { chat } = await serve(scriptedModel(['Twelve.']), { critic, onProblem });
    const second_thought = { strategy: 'critique' };
    const [choice] = (await chat({ reasoning_effort: 'high', second_thought })).choices;
    expect(choice).toMatchObject({
      message: { content: 'Twelve.' },
      second_thought: { outcome: { kind: 'failed' } },
    });
    expect(onProblem).toHaveBeenCalledWith('Gone');
  });
});

describe('completions', () => {
  it('continues each prompt, as text or ids, whole or streamed', async () => {
    const { client } = await serve();
    const [{ text }] = await tiny.generate({ prompt: 'Once upon', maxTokens: 16 });
    const request = { model: 'any', prompt: ['The', 'Once upon'], n: 2, temperature: 0 };
    const { choices, usage } = await client.completions.create(request);
    expect(choices.map(({ index }) => index)).toEqual([0, 1, 2, 3]);
    expect(choices[2]).toMatchObject({ text, finish_reason: 'length', logprobs: null });
    expect(usage.completion_tokens).toBe(64);
    const prompt = await tiny.tokenize('Once upon');
    const chunks = await chunksOf(
      client.completions.create({ model: 'any', prompt, stream: true }),
    );
    expect(chunks.map(({ choices }) => choices[0].text).join('')).toBe(text);
  });

  it('scores a prompt with echo, as evaluation harnesses do', async () => {
    const { client } = await serve();
    const prompt = 'Once upon a time';
    const request = { model: 'any', prompt, echo: true, max_tokens: 0, logprobs: 1 };
    const [{ text, logprobs }] = (await client.completions.create(request)).choices;
    const [first, ...rest] = await tiny.tokenize(prompt);
    const { tokens } = await tiny.score([first], rest);
    expect([text, logprobs.tokens.join('')]).toEqual([prompt, prompt]);
    expect(logprobs.token_logprobs).toEqual([null, ...tokens.map(({ logprob }) => logprob)]);
    expect(logprobs.text_offset.at(-1)).toBe(prompt.length - tokens.at(-1).text.length);
  });
});

describe('errors', () => {
  const image = [{ role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:,' } }] }];

  it('name the field that is wrong or not supported', async () => {
    const { chat } = await serve();
    for (const [request, param, code] of [
      [{ tools: [{ type: 'function' }] }, 'tools', 'unsupported_parameter'],
      [{ messages: image }, 'messages[0].content[0].type', 'unsupported_parameter'],
      [{ messages: [{ role: 'tool', content: '' }] }, 'messages[0].role', 'unsupported_parameter'],
      [{ response_format: { type: 'json_object' } }, 'response_format', 'unsupported_parameter'],
      [{ presence_penalty: 1 }, 'presence_penalty', 'unsupported_parameter'],
      [{ messages: [] }, 'messages', 'invalid_value'],
      [{ messages: undefined }, 'messages', 'invalid_value'],
      [{ messages: [null] }, 'messages[0]', 'invalid_value'],
      [{ n: 0 }, 'n', 'invalid_value'],
      [{ max_tokens: 1.5 }, 'max_tokens', 'invalid_value'],
      [{ reasoning_effort: 'lots' }, 'reasoning_effort', 'invalid_value'],
      [{ top_logprobs: 2 }, 'top_logprobs', null],
      [{ chat_template_kwargs: { enable_thinking: true } }, null, null],
    ]) {
      const expected = { status: 400, type: 'invalid_request_error', param, code };
      await expect(chat(request), JSON.stringify(request)).rejects.toMatchObject(expected);
    }
    const neutral = { tools: [], tool_choice: 'none', presence_penalty: 0, stop: null, user: 'me' };
    expect((await chat({ ...PLAIN, ...neutral })).choices).toHaveLength(1);
  });

  it('have a status where the prompt is too long, even in a stream', async () => {
    const { chat } = await serve();
    const long = [{ role: 'user', content: 'eggs '.repeat(4000) }];
    for (const stream of [false, true]) {
      const expected = { status: 400, code: 'context_length_exceeded' };
      await expect(chat({ messages: long, stream })).rejects.toMatchObject(expected);
    }
  });

  it('end a stream that has begun, and keep their details for the terminal', async () => {
    const inner = scriptedModel(['So']);
    const generate = async (...given: Parameters<typeof inner.generate>) => {
      await inner.generate(...given);
      throw new Error('/home/me/secret');
    };
    const onProblem = vi.fn();
    const { chat } = await serve({ ...inner, generate }, { onProblem });
    await expect(chunksOf(chat({ stream: true }))).rejects.toThrow('Its terminal says why');
    expect(onProblem).toHaveBeenCalledWith('/home/me/secret');
  });

  it('cover bodies, methods, routes and models', async () => {
    const { server, client, post } = await serve();
    expect((await post('{"messages":')).status).toBe(400);
    expect((await post('null')).status).toBe(400);
    const large = await post(' '.repeat(4 * 2 ** 20 + 1));
    expect([large.status, (await large.json()).error.message]).toEqual([
      413,
      expect.stringContaining('4 MiB'),
    ]);
    expect(await statusOf(server, 'v1/chat/completions')).toBe(405);
    await expect(client.embeddings.create({ model: 'any', input: 'a' })).rejects.toMatchObject({
      status: 404,
    });
    const { data } = await client.models.list();
    expect(await client.models.retrieve(tiny.info.id)).toEqual(data[0]);
    await expect(client.models.retrieve('other')).rejects.toMatchObject({
      code: 'model_not_found',
    });
    expect(await (await fetch(`${(await world.serve()).url}v1/models`)).text()).toMatch(/--model/);
  });
});

describe('load', () => {
  it('decodes overlapping requests together', async () => {
    const { chat } = await serve();
    const order: number[] = [];
    const read = async (at: number) => {
      const stream = await chat({ ...PLAIN, max_tokens: 300, stream: true });
      for await (const chunk of stream) if (chunk.choices[0].delta.content) order.push(at);
    };
    await Promise.all([0, 1, 2, 3].map(read));
    const firstToEnd = Math.min(...[0, 1, 2, 3].map((at) => order.lastIndexOf(at)));
    expect(new Set(order.slice(0, firstToEnd)).size).toBe(4);
  });

  it('gives 429 while the queue is full, and stops the work of a client that leaves', async () => {
    const { model, calls } = stalledModel();
    const { chat } = await serve(model, { maxQueue: 1 });
    const leave = new AbortController();
    const left = chat({}, { signal: leave.signal }).catch(() => 'left');
    await expect.poll(() => calls.length).toBe(1);
    const patient = chat();
    await expect.poll(() => calls.length).toBe(2);
    const refused = await chat().catch((error) => error);
    expect([refused.status, refused.headers.get('Retry-After')]).toEqual([429, '2']);

    leave.abort();
    expect(await left).toBe('left');
    await expect.poll(() => calls.map(({ signal }) => signal.aborted)).toEqual([true, false]);
    const admitted = chat();
    await expect.poll(() => calls.length).toBe(3);
    for (const { release } of calls) release();
    for (const { choices } of [await patient, await admitted]) {
      expect(choices[0].message.content).toBe('Done.');
    }
  });

  it('keeps a silent stream alive with comments', async () => {
    const { model, calls } = stalledModel();
    const { post } = await serve(model, { keepAliveMs: 10 });
    const response = await post(JSON.stringify({ ...ASKED, stream: true }));
    await sleep(50);
    calls[0].release();
    expect(await response.text()).toMatch(/^(?:: keep-alive\n\n){2,}data: .*data: \[DONE\]\n\n$/s);
  });
});

describe('access', () => {
  it('is refused to other sites, and to a name that was rebound', async () => {
    const { server } = await serve();
    const statusWith = (headers) => statusOf(server, 'v1/models', headers);
    expect(await statusWith({ origin: server.url.slice(0, -1) })).toBe(200);
    expect(await statusWith({ origin: 'https://elsewhere.test' })).toBe(403);
    expect(await statusWith({ origin: 'null' })).toBe(403);
    expect(await statusWith({ 'sec-fetch-site': 'cross-site' })).toBe(403);
    const host = `elsewhere.test:${server.port}`;
    expect(await statusWith({ host, origin: `http://${host}` })).toBe(403);
  });

  it('needs the key where there is one, but the app does not', async () => {
    const { server, client, chat } = await serve(tiny, { apiKey: 'right' });
    expect((await chat(PLAIN)).choices).toHaveLength(1);
    const wrong = client.withOptions({ apiKey: 'righ' }).models.list();
    await expect(wrong).rejects.toMatchObject({ status: 401, code: 'invalid_api_key' });
    expect(await statusOf(server, 'v1/models')).toBe(401);
    expect(await statusOf(server, '')).toBe(200);
  });
});

describe('as an outside server', () => {
  it('gives the same tokens as the model, and a lower bound of its entropy', async () => {
    const { baseURL } = await serve(tiny, { apiKey: 'right' });
    const remote = await connectServer(baseURL, { apiKey: 'right' });
    const { contextLength, parameters, batchSize } = tiny.info;
    expect(remote.info).toMatchObject({ contextLength, parameters, batchSize });
    const tokensOf = async (model) => {
      const request = { prompt: await model.render(messages), maxTokens: 12 };
      return [...(await model.generate(request))[0].tokens];
    };
    const [theirs, ours] = [await tokensOf(remote), await tokensOf(tiny)];
    const summary = (tokens) => tokens.map(({ text, logprob }) => [text, logprob]);
    expect(summary(theirs)).toEqual(summary(ours));
    theirs.forEach(({ entropyBits }, at) => {
      expect(entropyBits).toBeGreaterThan(0);
      expect(entropyBits).toBeLessThanOrEqual(ours[at].entropyBits);
    });
    const scored = async (model) => summary((await model.score('Once upon', ' a time')).tokens);
    expect(await scored(remote)).toEqual(await scored(tiny));
  });

  it('leaves a fault marked where it cannot be continued for a repair', async () => {
    const remote = await connectServer((await serve(repairing())).baseURL);
    const { answer, trace } = await createAssistant({ model: remote }).reply(messages);
    expect(answer).toBe(WRONG);
    expect(trace.fault).toBeNull();
    expect(trace.findings).toMatchObject([{ check: 'arithmetic' }]);
  });
});
