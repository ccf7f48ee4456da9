import { describe, expect, test } from 'vitest';
import { runPython } from '../../checks/check-answer.ts';
import { runStrategy } from '../../testing/run-strategy.ts';
import { assumedIn } from './compute.ts';

const STORY =
  'A farmer has 2 barns with 3 stalls in each of them. Every stall holds 2 goats, and 4 more goats live in the yard. How many goats does the farmer have?';

/** A capable model whose triage says `topic`, and the real sandbox. */
function ask(question, draft, [topic, ...later], request = {}) {
  return runStrategy('auto', [draft, topic, ...later], {
    question,
    info: { parameters: 3e9 },
    settings: { threshold: 20, samples: 1 },
    runPython,
    isLimitFixed: true,
    ...request,
  });
}

describe('a calculation', { timeout: 60_000 }, () => {
  test('is checked where the program, which never sees the draft, gives the same', async () => {
    const { trace, kinds, prompts } = await ask('17 x 24', 'It is 408.', [
      'calculation',
      'print(17 * 24)',
    ]);
    expect(kinds).toBe('draft check gate triage program output');
    expect(prompts[2]).not.toContain('408');
    expect(trace.confidence).toMatchObject({ level: 'checked', evidence: 'agreed' });
  });

  test('is written again around the result where they differ', async () => {
    const script = ['calculation', 'print(17 * 24)', 'That makes 408.'];
    const { trace, answer, kind, prompts } = await ask('17 x 24', 'It is 418.', script);
    expect([kind, answer]).toEqual(['revised', 'That makes 408.']);
    expect(prompts[3]).not.toContain('418');
    expect(trace.confidence).toMatchObject({ level: 'likely', evidence: 'computed' });
  });

  test('gets a second program, which is written with the first one’s error in view', async () => {
    const script = ['calculation', 'print(17 * x)', 'print(17 * 24)'];
    const { trace, prompts } = await ask('17 x 24', 'It is 408.', script);
    expect(prompts[3]).toContain("NameError: name 'x' is not defined");
    expect(trace.confidence.level).toBe('checked');
  });

  test('is not overruled by a second program that leaves out what was asked', async () => {
    const script = ['calculation', 'print(17 * 24 * x)', 'print(17 * 2)', 'It is 34.'];
    expect((await ask('17 x 24', 'It is 408.', script)).answer).toBe('It is 408.');
  });

  test('gets a second program if the first takes another year for this one', async () => {
    const until = (year) => `print((date(${year}, 8, 5) - date.today()).days)`;
    const script = ['calculation', until(2021), until(2024), 'It is 10 days.'];
    const { answer, prompts } = await ask('days until 5 August', 'It is 4 days.', script);
    expect(prompts[3]).toContain('Today is 26 July 2024, not in 2021.');
    expect(answer).toBe('It is 10 days.');
  });

  test('is the bare result if the model argues with it', async () => {
    const script = ['calculation', 'print(17 * 24)', 'No, it is 418.'];
    expect((await ask('17 x 24', 'It is 418.', script)).answer).toBe('408');
  });

  test('knows the date, and reads the turns that a follow-up depends on', async () => {
    const messages = [
      { role: 'user', content: 'date in 2 weeks?' },
      { role: 'assistant', content: '9 August.' },
      { role: 'user', content: 'and in 3?' },
    ];
    const script = ['calculation', 'print(date.today() + timedelta(weeks=3))', 'It is 16 August.'];
    const { answer, prompts } = await ask('', 'It is 12 August.', script, { messages });
    expect(prompts[1]).toContain('Earlier request: date in 2 weeks?');
    expect(answer).toBe('It is 16 August.');
  });

  test.each([
    ['fails', '17 x 24', 'print(17 * x)'],
    ['only recalls a number', 'how many bones has a cat', 'print(244)'],
    ['makes up a rate', '100 usd in euros', 'print(100 * 0.85)'],
    ['prints two results', '17 x 24', 'print(17 * 2)\nprint(17 * 24)'],
  ])('stands, unvouched for, if the program %s', async (_, question, program) => {
    const { answer, trace } = await ask(question, 'It is 92.', ['calculation', program, program]);
    expect(answer).toBe('It is 92.');
    expect(trace.confidence.evidence).toBeUndefined();
  });

  test('is not checked by a program that recalls the same rate as the draft', async () => {
    const draft = 'At 0.85 to the dollar, it is 85.';
    const { trace } = await ask('100 usd in euros', draft, ['calculation', 'print(100 * 0.85)']);
    expect(trace.confidence.evidence).toBeUndefined();
  });

  test('in a story is not overruled by a program with another plan', async () => {
    const draft = '2 * 3 * 2 + 4 = 16';
    const script = ['calculation', 'print(2 * (2 * 3 * 2 + 4))', draft];
    const { answer, reason, trace } = await ask(STORY, draft, script);
    expect(answer).toBe(draft);
    expect(reason).toContain('A program gives 32, but it may be wrong too.');
    expect(['unsure', 'guess']).toContain(trace.confidence.level);
  });

  test('stands if the sandbox will not start', async () => {
    const broken = () => Promise.reject(new Error('No files.'));
    const script = ['calculation', 'print(17 * 24)', 'print(17 * 24)'];
    const { answer, trace } = await ask('17 x 24', 'It is 418.', script, { runPython: broken });
    expect([answer, trace.fault]).toEqual(['It is 418.', null]);
  });
});

test.each([
  ['a poem', 'Write a poem about rain.', 'Rain falls.', { parameters: 3e9 }],
  [
    'code',
    'Write a function that adds 10.',
    '```js\nconst f = (x) => x + 10;\n```',
    { parameters: 3e9 },
  ],
  ['a small model', '17 x 24', 'It is 408.', { parameters: 4e8 }],
])('there is no triage for %s', async (_, question, draft, info) => {
  expect((await ask(question, draft, [], { info })).kinds).toBe('draft check gate');
});

test('triage finds medical advice by its meaning', async () => {
  const { trace } = await ask('Was hilft meinem Kind bei Fieber?', 'Ruhe hilft.', ['medical']);
  expect(trace.confidence.caution).toMatch(/doctor/);
});

test.each([
  ['print(246 / 2.20462)', '246 lbs in kg', []],
  ['print(80 * 1.15 / 3)', '80 plus 15% between three', []],
  ['print(12.5 * 2)  # 999', 'zweimal 12,50', []],
  ['end = datetime(2000, 1, 1, 17, 29)', 'leaves 17:29', []],
  ['print(today.year - 1961)', 'how old is she', [1961]],
])('the assumptions of %s', (code, request, assumed) => {
  expect(assumedIn(code, request)).toEqual(assumed);
});
