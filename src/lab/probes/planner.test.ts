import { afterAll, expect, test } from 'vitest';
import { readProblems } from './files/read.ts';
import { startMockHub } from '../tasks/files/testing/mock-hub.ts';
import { choice } from '../experiments/testing/made-up-run.ts';
import { planProbe } from './plan.ts';
import { blankForm, formRepeating, problemsOf, requestOf } from './form.ts';
import { createPlanner } from './planner.ts';

const hub = await startMockHub({
  'own/sums': {
    'easy/test.csv': 'question,answer,messy_cot\n1 + 1?,2,\n2 + 2?,4,It is 5.\n3 + 3?,,It is 7.',
    'hard/test.csv': 'question,answer,messy_cot\n9 * 9?,81,It is 80.',
  },
});
afterAll(() => hub.close());

const planner = createPlanner(hub);
const form = blankForm([{ ...choice('a/b'), trainingTokens: 3e9 }]);

test('a part of a hub data set is read, with its bad rows and an example that has a chain', async () => {
  expect(await planner.listParts('own/sums')).toHaveLength(2);
  expect(await planner.read({ dataSet: 'own/sums', config: 'easy' }, { seed: 0 })).toMatchObject({
    protocol: 'maths',
    count: 2,
    planted: 1,
    example: { input: '2 + 2?' },
    skipped: [{ row: expect.stringContaining('line 4') }],
  });
  expect(await planner.plan(requestOf(form))).toMatchObject({
    origin: { files: ['hf:own/sums'], config: 'easy' },
    items: [{ wrong: { text: 'It is 5.' } }],
  });
});

test('chains made by rule follow the seed of the run, not that of the preview', async () => {
  const text = JSON.stringify({
    question: 'A shelf holds 6 jars of 7 plums. 5 plums are eaten. How many are left?',
    answer: 'There are 6*7=<<6*7=42>>42 plums.\nThen 42-5=<<42-5=37>>37 are left.\n#### 37',
  });
  const files = [{ path: 'plain.jsonl', file: new Blob([text]) }];
  await planner.read({ files, reference: null }, { seed: 0 });
  const bytes = new TextEncoder().encode(text);
  for (const seed of [1, 2, 3]) {
    const request = requestOf({ ...form, seed });
    const { set } = await readProblems([{ name: 'plain.jsonl', bytes }], { seed });
    const { items } = planProbe({ ...request, problems: set });
    expect((await planner.plan(request)).items).toEqual(items);
  }
});

test('the form that repeats a probe plans the same one, after a trip through JSON', () => {
  const changes = {
    task: 'logic',
    level: null,
    mode: 'chat',
    triggers: ['Hm '],
    limit: 3,
    seed: 7,
  };
  const plan = (each) => {
    const { id, createdAt, ...probe } = planProbe({ ...requestOf(each), problems: each });
    return probe;
  };
  const probe = plan({ ...form, ...changes, critic: choice('a/judge') });
  const again = formRepeating(probe, ({ trainingTokens, ...spec }) => spec);
  expect(plan(JSON.parse(JSON.stringify(again)))).toEqual(probe);
});

test('the items of a file are used again, and keep their origin only for the same draw', async () => {
  await planner.read({ dataSet: 'own/sums', config: 'hard' }, { seed: 0 });
  const earlier = await planner.plan(requestOf(form));
  const again = formRepeating(earlier, (model) => model);
  const { items, origin } = await planner.plan(requestOf(again), problemsOf(earlier, again));
  expect([again.source, items, origin]).toEqual(['same', earlier.items, earlier.origin]);
  expect(problemsOf(earlier, { ...again, seed: 1 }).origin).toBeUndefined();
});
