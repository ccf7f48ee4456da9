import { spawn } from 'node:child_process';
import { once } from 'node:events';
import OpenAI from 'openai';
import { expect, it, onTestFinished } from 'vitest';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import { CONFIG, statusOf, useServers } from './server/testing/served.ts';
import { CLI, runCli } from './testing/run-cli.ts';

const world = useServers();

it('pulls a model, and serves it and an allowed one, and no other', async () => {
  const env = { HF_ENDPOINT: world.hub.url, SECOND_THOUGHT_CACHE: world.cacheRoot };
  const dir = world.folderOf({ 'index.html': Buffer.of() });
  const options = ['--port', '0', '--dir', dir, '--https', '--allow', 'tiny/qwen3'];
  const server = spawn(process.execPath, [CLI, 'serve', ...options], {
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void server.kill());
  const [[greeting], { stdout, stderr }] = await Promise.all([
    once(server.stdout, 'data'),
    runCli(['pull', 'tiny/llama', '--json'], env),
  ]);

  expect(stderr).toMatch(/^Pulling tiny\/llama \(\d+ MB\)/);
  expect(JSON.parse(stdout).models).toMatchObject([
    {
      id: 'tiny/llama',
      revision: 'main',
      commit: expect.stringMatching(/^[0-9a-f]{40}$/),
      complete: true,
      files: expect.arrayContaining([{ file: 'model.safetensors', bytes: world.weights().length }]),
      absent: expect.arrayContaining(['chat_template.jinja', 'generation_config.json']),
    },
  ]);
  expect(String(greeting)).toMatch(/fingerprint.*\n {2}(?:\w\w:){31}\w\w\n/);
  const port = Number(/running at https:\/\/127\.0\.0\.1:(\d+)/.exec(String(greeting))[1]);
  const statuses = ['llama', 'qwen3', 'qwen2'].map((name) =>
    statusOf({ port }, CONFIG.replace('llama', name)),
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 403]);
});

it('answers at /v1 with a key, for the openai package and for ask', async () => {
  const model = world.folderOf(tinyModel());
  const server = spawn(process.execPath, [CLI, 'serve', '--port', '0', '--model', model], {
    env: { ...process.env, SECOND_THOUGHT_SERVE_KEY: 'open sesame' },
  });
  onTestFinished(() => void server.kill());
  const [baseURL] = /http\S+v1/.exec(String((await once(server.stdout, 'data'))[0]));
  const { choices } = await new OpenAI({ baseURL, apiKey: 'open sesame' }).chat.completions.create({
    model,
    messages: [{ role: 'user', content: 'Hi' }],
    max_tokens: 8,
    reasoning_effort: 'none',
  });

  const ask = [
    'ask',
    'Hi',
    '--model',
    baseURL,
    '--strategy',
    'none',
    '--max-tokens',
    '8',
    '--json',
  ];
  const { stdout } = await runCli(ask, { SECOND_THOUGHT_API_KEY: 'open sesame' });
  expect(JSON.parse(stdout).answer).toBe(choices[0].message.content);
  expect((await runCli(ask, { OPENAI_API_KEY: 'open sesame' })).stderr).toMatch('needs a key');
});

it('will not start an endpoint off loopback without a key', async () => {
  const args = ['serve', '--host', '--no-https', '--model', 'tiny/none'];
  const env = { SECOND_THOUGHT_SERVE_KEY: '', HF_ENDPOINT: world.hub.url };
  expect(await runCli(args, env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('SECOND_THOUGHT_SERVE_KEY'),
  });
});
