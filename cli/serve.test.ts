import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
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
