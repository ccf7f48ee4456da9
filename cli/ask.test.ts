import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tinyThinkingModel } from '../e2e/support/thinking-model.ts';
import { column, makePdf } from '../src/reflection/retrieval/documents/testing/make-pdf.ts';
import { EMBEDDER } from '../src/engine/external/embeddings/spec.ts';
import { startMockHub } from '../src/engine/testing/mock-hub.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import { readMessages } from './ask-input.ts';
import { runCli } from './testing/run-cli.ts';

const folderOf = useScratch();
const model = folderOf(tinyModel());
const ask = (...args) => runCli(['ask', '--model', model, '--max-tokens', '24', ...args]);

it('prints the answer with its trace as JSON, and the critic may be another model', async () => {
  const critic = folderOf(tinyModel({ family: 'qwen3' }));
  const { status, stdout } = await ask(
    'Why?',
    '--strategy',
    'critique',
    '--critic',
    critic,
    '--json',
  );
  const { answer, outcome, gate, stages } = JSON.parse(stdout);
  expect([status, outcome.kind, answer]).toEqual([0, 'revised', stages[2].text]);
  expect(gate).toMatchObject({ score: expect.any(Number), threshold: expect.any(Number) });
  expect(stages.map(({ stage, parentId, model }) => [stage, parentId, model.id])).toEqual([
    ['draft', null, model],
    ['critique', stages[0].id, critic],
    ['revise', stages[1].id, model],
  ]);
  expect(stages[2].cachedTokens).toBeGreaterThanOrEqual(stages[0].promptTokens);
  expect(stages[0].latencyMs).toBeGreaterThan(0);
  expect(Object.keys(stages[0].tokens[0])).toEqual(
    expect.arrayContaining(['id', 'text', 'logprob', 'entropyBits']),
  );
});

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';

it.skipIf(!existsSync(SWIFTSHADER))(
  'answers on a GPU as on the CPU, or says that it has none',
  async () => {
    const args = [
      'ask',
      '--model',
      model,
      'Why?',
      '--max-tokens',
      '6',
      '--strategy',
      'none',
      '--json',
    ];
    const onGpu = await runCli([...args, '--gpu'], { VK_ICD_FILENAMES: SWIFTSHADER });
    const [found, expected] = [onGpu, await runCli(args)].map(({ stdout }) => JSON.parse(stdout));
    expect([found.answer, found.stages[0].model.device]).toEqual([expected.answer, 'webgpu']);
    expect(onGpu.stderr).toContain('only imitates a GPU');
    const without = await runCli([...args, '--gpu'], {
      VK_ICD_FILENAMES: join(model, 'none.json'),
    });
    expect(without).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/No GPU.*on the CPU/),
    });
  },
  180_000,
);

it('prints only the answer on standard output, with no control character', async () => {
  const { stdout, stderr } = await ask('Why?', '--strategy', 'none', '--max-tokens', '200');
  expect(stdout).toMatch(/^[\P{Cc}\n\t]+$/u);
  expect(stderr).toMatch(/Reflection is off/);
});

const TURNS = [
  { role: 'user', content: 'Où?' },
  { role: 'assistant', content: 'Here.' },
];
const WHY = { role: 'user', content: 'Why?' };
const piped = (input, ...args) =>
  runCli(['ask', '--model', model, '--max-tokens', '1', '--json', ...args], {}, input);

it.each([
  ['Why?\n', [], [WHY]],
  ['Some notes.\n', ['Shorten:', '-'], [{ role: 'user', content: 'Shorten:\n\nSome notes.' }]],
  [JSON.stringify(TURNS), ['Why?', '--conversation', '-'], [...TURNS, WHY]],
])('reads standard input (%#)', async (input, args, messages) => {
  expect(JSON.parse((await piped(input, ...args)).stdout).messages).toEqual(messages);
});

it('reads a conversation however it was saved', async () => {
  const all = [...TURNS, WHY];
  const inParts = all.map(({ role, content }) => ({
    role: role.toUpperCase(),
    content: [{ type: 'text', text: content }],
  }));
  const files = {
    'request.json': Buffer.from(JSON.stringify({ model: 'any', messages: inParts }, null, 2)),
    'lines.jsonl': Buffer.from(all.map((turn) => `${JSON.stringify(turn)}\r\n\r\n`).join('')),
    'wide.json': Buffer.from(`\ufeff${JSON.stringify(all)}`, 'utf16le'),
  };
  const folder = folderOf(files);
  for (const name of Object.keys(files)) {
    expect(await readMessages([], { conversation: join(folder, name) })).toEqual(all);
  }
});

it.each([
  [TURNS, [], {}, /does not end with the user's turn/],
  [[{ role: 'tool', content: '' }], ['Why?'], {}, /the role of message 1 must be system, user/],
  [[WHY, { role: 'user' }], [], {}, /the content of message 2 is missing/],
  [{ turns: [] }, ['Why?'], {}, /the messages must be a list/],
  [TURNS, ['Why', 'not?'], {}, /Put it in quotes/],
  [[{ role: 'system', content: 'A' }], ['Why?'], { system: 'B' }, /Leave out --system/],
])('names what is wrong with a conversation (%#)', async (value, words, options, message) => {
  const folder = folderOf({ 'chat.json': Buffer.from(JSON.stringify(value)) });
  const reading = readMessages(words, { ...options, conversation: join(folder, 'chat.json') });
  await expect(reading).rejects.toThrow(message);
});

it('answers from several sources, by words where the hub lacks the search model', async () => {
  const files = folderOf({
    'guide.pdf': makePdf([column(['Tea is served.']), column(['Dogs travel free.'])]),
    'notes.md': Buffer.from('Dogs travel on deck.'),
  });
  const hub = await startMockHub();
  delete hub.repositories[EMBEDDER.id];
  const sources = ['guide.pdf', 'notes.md'].flatMap((name) => ['--source', join(files, name)]);
  const { stdout, stderr } = await runCli(
    ['ask', 'How do dogs travel?', '--model', model, '--max-tokens', '4', '--json', ...sources],
    { HF_ENDPOINT: hub.url, SECOND_THOUGHT_CACHE: folderOf({}) },
  ).finally(() => hub.close());
  const trace = JSON.parse(stdout);
  expect(trace.sources.passages).toEqual([
    { file: 'guide.pdf', page: 2, text: 'Dogs travel free.' },
    { file: 'notes.md', line: 1, text: 'Dogs travel on deck.' },
  ]);
  expect(trace.stages[0].input).toContain('Dogs travel free.');
  expect(stderr).toMatch(/by words only/);
});

it('answers with no network from a model that was only pulled', async () => {
  const hub = await startMockHub();
  const env = { HF_ENDPOINT: hub.url, SECOND_THOUGHT_CACHE: folderOf({}) };
  await runCli(['pull', 'tiny/llama'], env).finally(() => hub.close());
  const args = ['ask', 'Why?', '--model', 'tiny/llama', '--max-tokens', '2', '--strategy', 'none'];
  const { status, stderr } = await runCli(args, env);
  expect([status, stderr.includes('unchecked')], stderr).toEqual([0, false]);
});

it("thinks with the usual sampling for that, under the person's own values", async () => {
  const thinking = [
    '--model',
    folderOf(tinyThinkingModel()),
    '--think',
    'on',
    '--think-tokens',
    '9',
  ];
  const sampling = ['--min-p', '0.05', '--repetition-penalty', '1.1'];
  const { stdout } = await ask('Why?', ...thinking, ...sampling, '--json');
  const [thought, draft] = JSON.parse(stdout).stages;
  expect([thought.stage, thought.tokens.length, draft.stage]).toEqual(['think', 9, 'draft']);
  expect(thought.sampling).toMatchObject({ temperature: 0.6, minP: 0.05, repetitionPenalty: 1.1 });
});

it.each([
  [['Why?', '--source', 'absent.pdf'], /absent.pdf cannot be read: there is no such file/],
  [[' '], /question is empty/],
  [['Why?', '--strategy', 'ponder'], /no strategy "ponder"/],
  [['Why?', '--max-tokens', '1.5'], /whole number/],
  [['Why?', '--think', 'on'], /has no thinking mode/],
  [['Why?', '--budget', '30'], /cannot be above 100%/],
  [['Why? '.repeat(500)], /context window holds 2048/],
])('fails with one line (%#)', async (args, message) => {
  const { status, stdout, stderr } = await ask(...args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
});

it('reaches the hub through HTTPS_PROXY', async () => {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const { port } = proxy.address();
  const [address, hub] = [`http://127.0.0.1:${port}`, `localhost:${port}`];
  const env = { HF_ENDPOINT: `https://${hub}`, https_proxy: address, no_proxy: '', NO_PROXY: '' };
  const { stderr } = await runCli(['ask', 'Why?', '--model', 'tiny/llama'], env);
  proxy.close();
  expect(tunnels).toEqual([hub]);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(/could not be reached/)]);
});
