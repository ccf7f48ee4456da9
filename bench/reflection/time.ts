// Times Auto against plain chat, one reply at a time and with nothing read from disk.
// Usage: npm run bench:reflection-time -- MODEL [CALCULATIONS]
import { loadModel } from '../../src/engine/load-model.ts';
import type { Message } from '../../src/engine/model.ts';
import { createAssistant } from '../../src/reflection/assistant.ts';
import { SUITES } from './suites.ts';

// Model-written.
const WRITING = [
  'hi there',
  'thanks, that helped!',
  'write a short poem about november',
  'draft an email asking my team for their holiday dates',
  'can you make this sound friendlier: send me the report by friday',
  'rewrite this more formally: gonna be late, sorry',
  'schreib ein kurzes Gedicht über den Regen',
  'i need a birthday message for my aunt who turns 60',
];

const [id, count = 30] = process.argv.slice(2);
const model = await loadModel(id, { precision: 'q4' });
const assistant = createAssistant({ model });

async function secondsFor(messages: Message[], strategy: string): Promise<number> {
  const began = performance.now();
  await assistant.reply(messages, { strategy, maxTokens: 640 });
  return (performance.now() - began) / 1000;
}

async function compare(name: string, conversations: Message[][]): Promise<void> {
  const seconds = { none: 0, auto: 0 };
  for (const [at, messages] of conversations.entries()) {
    // The second arm finds the prompt in the cache, so they take turns at going first.
    const order = at % 2 ? (['auto', 'none'] as const) : (['none', 'auto'] as const);
    for (const strategy of order) seconds[strategy] += await secondsFor(messages, strategy);
  }
  const { none, auto } = seconds;
  console.log(
    `${name}: plain ${none.toFixed(1)} s, Auto ${auto.toFixed(1)} s, ratio ${(auto / none).toFixed(2)}`,
  );
}

const asked = (content: string): Message[] => [{ role: 'user', content }];
await secondsFor(asked('Hello'), 'none');
await compare('The first calculation after a load', [asked('whats 17.5% of 2340')]);
const calculations = (await SUITES.everyday('test')).slice(0, Number(count));
await compare(
  'Everyday calculations',
  calculations.map(({ messages }) => messages),
);
await compare('Greetings, poems, e-mails and rewrites', WRITING.map(asked));
await model.dispose();
