// The commands on outside servers: imitations, and a real llama-server where there is one.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startMockServer } from '../src/engine/external/openai/testing/mock-server.ts';
import { loadModel } from '../src/engine/load-model.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { ggufForLlamaCpp } from '../src/engine/testing/tiny-gguf.ts';
import { runCli } from './testing/run-cli.ts';

const KEY = 'sk-very-secret';
const folderOf = useScratch();
const words = (line: string) => line.split(' ');

async function serverOf(kind: Parameters<typeof startMockServer>[0]) {
  const mock = await startMockServer(kind);
  onTestFinished(mock.close);
  return mock;
}

function textsIn(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = files.flatMap((file) => (file.isFile() ? join(file.parentPath, file.name) : []));
  return paths.map((path) => readFileSync(path, 'latin1')).join('\n');
}

it('runs an experiment with many requests in flight, and keeps the key out of all it writes', async () => {
  const [mock, out] = [await serverOf('vllm'), join(folderOf(), 'run')];
  const waiting = [];
  mock.reply = (body) =>
    new Promise((resolve) => {
      // No draft is answered until twenty are waiting.
      if (body.prompt === 'Hello') resolve(['Hi']);
      else if (waiting.push(resolve) >= 20) for (const each of waiting) each(['It', ' is', ' 4.']);
    });
  const args = words(`run --task word-problems --limit 24 --strategy none --model ${mock.url}`);
  const { status, stdout, stderr } = await runCli([...args, '--out', out], {
    SECOND_THOUGHT_API_KEY: KEY,
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining('lower bound')]);
  expect(new Set(mock.requests.map(({ authorization }) => authorization))).toEqual(
    new Set([`Bearer ${KEY}`]),
  );
  for (const format of ['html', 'csv', 'json', 'otel']) {
    const folder = join(out, format);
    await runCli(['export', out, '--format', format, '--out', folder]);
    expect(textsIn(folder), format).toMatch(/lower[- ]bound/);
  }
  expect(stdout + stderr + textsIn(out)).not.toContain(KEY);
});

it('refuses an address with a password before it writes or prints it', async () => {
  const [mock, out] = [await serverOf('other'), folderOf()];
  const model = mock.url.replace('//', `//me:${KEY}@`);
  for (const args of [words('ask Hi'), [...words('run --task word-problems --out'), out]]) {
    const { status, stderr } = await runCli([...args, '--model', model]);
    expect([status, stderr]).toEqual([1, expect.stringContaining('cannot hold a password')]);
    expect(stderr + textsIn(out)).not.toContain(KEY);
  }
  expect(mock.requests).toEqual([]);
});

it('takes a server with no log-probabilities as the critic, and not as the model', async () => {
  const [model, critic] = [await serverOf('ollama'), await serverOf('lm-studio')];
  model.reply = () => ['It', ' is', ' Lyon', '.'];
  critic.reply = () => ['It is ', 'Paris.'];
  const ask = ['ask', 'What is the capital of France?', '--threshold', '0', '--model'];
  const { stdout, stderr } = await runCli([...ask, model.url, '--critic', critic.url]);
  expect(stdout).toBe('It is Paris.\n');
  expect(stderr).toContain('Entropy is a lower bound');
  expect(await runCli([...ask, critic.url])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/error: .*can be the critic but not the main model/),
  });
});

it('probes as far as each server allows', async () => {
  const probe = async (kind, mode: string) => {
    const { url } = await serverOf(kind);
    return runCli(
      words(`probe --task word-problems --limit 2 --json --mode ${mode} --model ${url}`),
    );
  };
  const surpriseOf = ({ stdout }) => JSON.parse(stdout).models[0].surprise;
  expect(surpriseOf(await probe('vllm', 'raw'))).not.toBeNull();
  expect(surpriseOf(await probe('ollama', 'chat'))).toBeNull();
  expect((await probe('ollama', 'raw')).stderr).toMatch(/error: .*chat mode only/);
});

const LLAMA_SERVER =
  process.env.LLAMA_SERVER ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'llama-server'))
    .find(existsSync);

describe.skipIf(!LLAMA_SERVER)('a real llama-server', () => {
  let [url, file] = ['', ''];
  let server: ChildProcess | undefined;

  beforeAll(async () => {
    file = join(folderOf({ 'tiny.gguf': await ggufForLlamaCpp() }), 'tiny.gguf');
    const free = createServer().listen(0, '127.0.0.1');
    await once(free, 'listening');
    const { port } = free.address() as AddressInfo;
    await once(free.close(), 'close');
    const options = words(`--host 127.0.0.1 --port ${port} -t 1 -np 2 -c 4096 --api-key ${KEY}`);
    server = spawn(LLAMA_SERVER, ['-m', file, ...options], { stdio: 'ignore' });
    url = `http://127.0.0.1:${port}/v1`;
    const isReady = () =>
      fetch(`http://127.0.0.1:${port}/health`).then(
        ({ ok }) => ok,
        () => false,
      );
    await vi.waitUntil(isReady, { timeout: 30_000 });
  });
  afterAll(() => void server?.kill());

  it('agrees with our engine on the same file, within a lower bound of entropy', async () => {
    const [remote, local] = [await loadModel(url, { apiKey: KEY }), await loadModel(file)];
    expect(remote.info).toMatchObject({
      id: `${url}#tiny.gguf`,
      contextLength: 2048,
      batchSize: 2,
      server: { kind: 'llama.cpp', lacks: ['scoring'] },
    });
    const messages = [{ role: 'user' as const, content: 'Hi' }];
    const prompt = `${await remote.render(messages)}So`;
    expect(prompt).toBe(`${await local.render(messages)}So`);
    expect(await remote.tokenize(prompt)).toEqual(await local.tokenize(prompt));

    const [{ tokens, finishReason }] = await remote.generate({ prompt, maxTokens: 8 });
    expect([tokens.length, finishReason]).toEqual([8, 'token-limit']);
    const ids = tokens.map(({ id }) => id);
    for (const [at, ours] of (await local.score(prompt, ids)).tokens.entries()) {
      expect(tokens[at].logprob).toBeCloseTo(ours.logprob, 0);
      expect(tokens[at].entropyBits).toBeLessThan(ours.entropyBits + 0.1);
      expect(tokens[at].entropyBits).toBeGreaterThan(ours.entropyBits * 0.8);
    }
    await local.dispose();
  });

  it('repeats a seed, stops on an abort, and needs its key', async () => {
    const model = await loadModel(url, { apiKey: KEY });
    const request = { prompt: 'So', maxTokens: 12, sampling: { temperature: 1, topK: 0, topP: 1 } };
    const textOf = async (seed: number) => (await model.generate({ ...request, seed }))[0].text;
    expect(await textOf(1)).toBe(await textOf(1));
    expect(await textOf(1)).not.toBe(await textOf(2));
    const stop = new AbortController();
    const long = { prompt: 'So', maxTokens: 2000 };
    const [{ finishReason }] = await model.generate(long, () => stop.abort(), stop.signal);
    expect(finishReason).toBe('stopped');
    await expect(loadModel(url)).rejects.toThrow('needs a key');
  });

  it('runs an experiment and a probe', async () => {
    const shared = `--task word-problems --limit 3 --max-tokens 12 --json --model ${url}`;
    for (const line of [`run --strategy auto,vote,backtrack ${shared}`, `probe ${shared}`]) {
      const { stdout, stderr } = await runCli(words(line), { SECOND_THOUGHT_API_KEY: KEY });
      expect(stdout, stderr).toContain('"complete":true');
    }
  });
});
