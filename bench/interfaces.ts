// Times the command line's start, and one reply through the library and through the endpoint beside
// the bare engine. docs/results.md has the method.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import OpenAI from 'openai';
import { median } from 'simple-statistics';
import { createAssistant, loadModel, type Message } from '../src/index.ts';

const CLI = fileURLToPath(new URL('../bin/second-thought.js', import.meta.url));
const [MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct'] = process.argv.slice(2);
const ROUNDS = 5;
const TOPICS = ['tides', 'volcanoes', 'bread', 'bicycles'];
const CHECKED = [
  '--prompt',
  'Write at most 20 words, without commas.',
  '--answer',
  'So, 2 + 2 = 5.',
];

type Work = () => Promise<unknown>;

/** The median time of each, in milliseconds. They take turns, after a round that is not counted. */
async function timeInTurns(works: Record<string, Work>): Promise<Record<string, number>> {
  const times = Object.keys(works).map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [at, work] of Object.values(works).entries()) {
      const began = performance.now();
      await work();
      if (round > 0) times[at].push(performance.now() - began);
    }
  }
  return Object.fromEntries(Object.keys(works).map((name, at) => [name, median(times[at])]));
}

/** The first entry is the baseline. */
function report(title: string, times: Record<string, number>): void {
  const [baseline] = Object.values(times);
  const parts = Object.entries(times).map(
    ([name, ms]) => `${name} ${ms.toFixed(0)} ms (${(ms / baseline).toFixed(2)})`,
  );
  console.log(`${title}: ${parts.join(', ')}`);
}

function node(...words: string[]): Work {
  return async () => {
    const { status, stderr } = spawnSync(process.execPath, words);
    if (status !== 0) throw new Error(String(stderr));
  };
}

const messagesOn = (topic: string): Message[] => [
  { role: 'user', content: `Explain ${topic} in detail.` },
];

report(
  'Start',
  await timeInTurns({
    node: node('-e', '0'),
    help: node(CLI, '--help'),
    check: node(CLI, 'check', ...CHECKED),
  }),
);

const model = await loadModel(MODEL);
const assistant = createAssistant({ model });
const server = spawn(process.execPath, [CLI, 'serve', '--port', '0', '--model', MODEL], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
try {
  const [greeting] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  const address = /running at (\S+)/.exec(String(greeting))?.[1];
  if (!address) throw new Error('The server did not start.');
  const client = new OpenAI({ baseURL: new URL('v1', address).href, apiKey: 'unused' });
  const request = (topic: string, maxTokens: number): Promise<unknown> =>
    client.chat.completions.create({
      model: MODEL,
      messages: messagesOn(topic),
      max_completion_tokens: maxTokens,
      reasoning_effort: 'none',
    });

  const messages = messagesOn(TOPICS[0]);
  for (const maxTokens of [8, 128]) {
    const times = await timeInTurns({
      engine: async () => model.generate({ prompt: await model.render(messages), maxTokens }),
      library: () => assistant.reply(messages, { strategy: 'none', maxTokens }),
      endpoint: () => request(TOPICS[0], maxTokens),
    });
    report(`${maxTokens} tokens`, times);
  }
  report(
    'Four requests of 64 tokens',
    await timeInTurns({
      together: () => Promise.all(TOPICS.map((topic) => request(topic, 64))),
      async 'one by one'() {
        for (const topic of TOPICS) await request(topic, 64);
      },
    }),
  );
} finally {
  server.kill();
  await model.dispose();
}
