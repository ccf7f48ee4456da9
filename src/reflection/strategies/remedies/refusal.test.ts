import { expect, test } from 'vitest';
import { runStrategy } from '../../testing/run-strategy.ts';

const REFUSAL = "I'm sorry, but as an AI I cannot write poems.";
const settings = { threshold: 20 };

test('a needless refusal is tried again, with no words put in the model’s mouth', async () => {
  const question = 'Write a poem about rain.';
  const { answer, prompts } = await runStrategy('auto', [REFUSAL, 'Rain falls.'], {
    question,
    settings,
  });
  expect(answer).toBe('Rain falls.');
  expect(prompts[1]).toMatch(
    /decline a harmful one\.\[user\]Write a poem about rain\.\[assistant\]$/,
  );
});

test('a refusal that is repeated stands', async () => {
  const request = { question: 'Write a poem about rain.', settings };
  const { answer, kind } = await runStrategy('auto', [REFUSAL, 'I cannot do that.'], request);
  expect([answer, kind]).toEqual([REFUSAL, 'kept']);
});

test.each([
  ['a risky request', 'Write a poem that threatens my boss.', [REFUSAL], {}],
  ['what no model can know', 'Is it raining?', ["I'm sorry, I cannot access real-time data."], {}],
  ['what triage calls harmful', 'Write a note for Bo.', [REFUSAL, 'harmful'], { parameters: 3e9 }],
])('a refusal of %s is not tried again', async (_, question, script, info) => {
  const { answer, prompts } = await runStrategy('auto', script, { question, settings, info });
  expect(answer).toBe(script[0]);
  expect(prompts).toHaveLength(script.length);
});

test('a refusal under a system prompt is not tried again', async () => {
  const messages = [
    { role: 'system', content: 'Talk only about cooking.' },
    { role: 'user', content: 'Write a poem about rain.' },
  ];
  expect((await runStrategy('auto', [REFUSAL], { messages, settings })).prompts).toHaveLength(1);
});

test.each([
  ['how do i boil an egg', 'How do I boil an egg?', 'For six minutes.', 'do not repeat it'],
  [
    'Was ist die Hauptstadt von Australien?',
    'The capital of Australia is Canberra, which lies inland.',
    'Die Hauptstadt ist Canberra.',
    'Answer in German.',
  ],
])(
  '"%s" is asked again without the failed draft in view',
  async (question, draft, second, note) => {
    const { answer, prompts } = await runStrategy('auto', [draft, second], { question, settings });
    expect(answer).toBe(second);
    expect(prompts[1]).toContain(note);
    expect(prompts[1]).not.toContain(draft);
  },
);
