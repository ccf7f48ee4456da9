import { expect, it } from 'vitest';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { choice } from '../experiments/testing/made-up-run.ts';
import { buildRows } from './build.ts';
import { selectionOf } from './row.ts';
import { measureLosses, scoreRows, summariseLosses } from './scoring.ts';
import { asking, rowOf } from './testing/made-up-rows.ts';

const [student, tuned] = [choice('test/student'), choice('test/tuned')];

function bench(generator, critic = generator, rows = []) {
  const saved = new Map(rows.map((row) => [row.id, row]));
  const save = async (some) => some.forEach((row) => saved.set(row.id, row));
  return { saved, save, sql: null, loadModels: async () => ({ generator, critic }) };
}

it('the teacher criticises and rewrites, and a paused build goes on where it was', async () => {
  const item = { id: '1', input: 'Capital of Peru?', target: 'Lima' };
  const instructions = [
    { id: 'marked', prompt: asking(item.input), known: { item, scorer: 'aliases' } },
    { id: 'given', prompt: asking('Name a city.'), draft: 'A river.' },
    { id: 'long', prompt: asking('x'.repeat(600)) },
  ];
  const course = { name: 'a.csv', instructions, student, teacher: tuned, maxTokens: 64 };
  const pupil = scriptedModel(() => 'Cusco.', { batchSize: 1, contextLength: 500 });
  const teacher = scriptedModel((prompt) =>
    prompt.includes('That is wrong') ? 'Lima.' : 'That is wrong.',
  );
  const request = bench(pupil, teacher);
  const pause = new AbortController();
  const onProgress = ({ done }) => done === 1 && pause.abort();

  const first = { ...request, done: [], signal: pause.signal, onProgress };
  expect(await buildRows(course, first)).toBe('paused');
  expect(request.saved.size).toBe(1);
  expect(await buildRows(course, { ...request, done: [...request.saved.values()] })).toBe(
    'finished',
  );
  expect([...request.saved.values()]).toMatchObject([
    { answer: 'Cusco.', critique: 'That is wrong.', improved: 'Lima.', betterBy: ['scorer'] },
    { answer: 'A river.', improved: 'Lima.', betterBy: [] },
    { dropped: true, critique: expect.stringContaining('context window') },
  ]);
  expect(pupil.prompts).toHaveLength(1);
});

/** Each token costs `bare` nats where nothing but one token comes before it, and else `given`. */
function reader(given, bare, weightsChecksum = 'a') {
  const model = scriptedModel([], { weightsChecksum });
  const score = async (prefix, text) => ({
    tokens: [...text].map(() => ({ logprob: prefix.length > 1 ? -given : -bare })),
  });
  return { ...model, score };
}

it('scores are ratios of perplexities, and are taken again only for other weights', async () => {
  const [row, short] = [rowOf(), rowOf({ improved: '4' })];
  const scoreWith = async (model, rows) => {
    const request = bench(model, model, rows);
    await scoreRows(rows, student, request);
    return [...request.saved.values()];
  };
  const scored = await scoreWith(reader(1, 3), [row, short]);
  expect(scored[0].scores.improved).toEqual({ ifd: Math.exp(-2), reverseIfd: Math.exp(-2) });
  expect(selectionOf(scored[1])).toBe('unscorable');
  expect(await scoreWith(reader(2, 3), scored)).toEqual(scored);
  expect((await scoreWith(reader(2, 3, 'b'), scored))[0].scores.improved.ifd).toBe(Math.exp(-1));
});

it.each([
  [0.5, 0.9, 0.4, 'selected'],
  [1.5, 0.9, 0.4, 'selected'],
  [0.4, 0.9, 0.4, 'no-fall'],
  [0.5, 1, 0.4, 'above-one'],
  [1.5, 0.9, 1.2, 'above-one'],
])('the rule: r-IFD was %d, and the revision has %d and %d', (before, ifd, reverseIfd, verdict) => {
  const scores = { answer: { ifd: 2, reverseIfd: before }, improved: { ifd, reverseIfd } };
  expect(selectionOf(rowOf({ scores }))).toBe(verdict);
});

it('loss is kept for each model, and summed by token over the rows that all have read', async () => {
  const request = bench(null);
  const loadModels = ({ id }) => bench(reader(id === student.id ? 2 : 1, 0)).loadModels();
  await measureLosses([rowOf()], [student, tuned], { ...request, loadModels });
  const [row] = request.saved.values();
  const cheap = (one) => ({ ...one, improved: { nats: 0, tokens: 27 } });
  const rows = [
    row,
    { ...row, losses: row.losses.map(cheap) },
    { ...row, losses: [row.losses[0]] },
  ];
  expect(summariseLosses(rows, [student, tuned])).toEqual({
    n: 2,
    models: [
      { model: student.id, original: 2, revised: 0.5 },
      { model: tuned.id, original: 1, revised: 0.25 },
    ],
  });
});
