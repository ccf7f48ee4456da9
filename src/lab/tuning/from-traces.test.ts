import { describe, expect, it } from 'vitest';
import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { planExperiment } from '../experiments/plan.ts';
import { runExperiment } from '../experiments/runner.ts';
import { choice } from '../experiments/testing/made-up-run.ts';
import { findTask } from '../tasks/index.ts';
import { experimentRows, rowsOfReplies } from './from-traces.ts';
import { compareAnswers } from './preference.ts';
import { applyEdit, withUserPreference } from './row.ts';
import { asking, rowOf } from './testing/made-up-rows.ts';
import { unseenQuestions } from './comparison.ts';

const [right, wrong] = [true, false].map((correct) => ({
  score: { value: Number(correct), correct, extracted: '' },
}));
const graded = (value) => ({ score: { value, correct: null, extracted: '' } });
const faulty = { faults: ['A sum is wrong.'] };

it.each([
  ['a critic alone', {}, {}, []],
  ['a repaired fault', faulty, {}, ['check']],
  ['a fault that remains', faulty, faulty, []],
  ['a revision that no check read', faulty, { faults: null }, []],
  ['a revision that breaks off', { ...faulty, ...wrong }, { ...right, whole: false }, []],
  ['wrong to right', wrong, right, ['scorer']],
  ['repaired, but still wrong', { ...faulty, ...wrong }, wrong, []],
  ['right both times', right, right, []],
  ['a higher grade', graded(0.3), graded(0.5), ['scorer']],
  ['repaired, with a lower grade', { ...faulty, ...graded(0.5) }, graded(0.3), []],
  ['a thumb up', {}, { thumb: 'up' }, ['person']],
  ['thumbs up for both', { thumb: 'up' }, { thumb: 'up' }, []],
  ['a thumb down for the draft alone', { thumb: 'down' }, {}, []],
  ['a choice', faulty, { isChosen: true }, ['person', 'check']],
  ['a repair that the user turned down', faulty, { thumb: 'down' }, []],
  ['a repair of the draft that the user chose', { ...faulty, isChosen: true }, {}, []],
])('who says that it is better: %s', (_, answer, improved, expected) => {
  const plain = { whole: true, faults: [] };
  const row = compareAnswers(
    { ...plain, text: 'A', ...answer },
    { ...plain, text: 'B', ...improved },
    [],
  );
  expect(row.betterBy).toEqual(expected);
});

describe('rows from chat', () => {
  const prompt = asking('Name the capital of Australia.');
  const offered = traceOf(
    [
      stageOf('draft', ['Sydney.']),
      stageOf('critique', ['It is not Sydney.'], { parentId: 'draft' }),
      stageOf('revise', ['Canberra.'], { parentId: 'critique' }),
    ],
    { outcome: { kind: 'offered', reason: '' } },
  );
  const reply = (trace, fields = {}) => ({ trace, chosenId: null, ratings: [], ...fields });
  const rated = (text, thumb, note = '') =>
    reply(traceOf([stageOf('draft', [text])]), { ratings: [{ stageId: 'draft', thumb, note }] });

  it('follow the choice of the user, whichever way it went', () => {
    const [open, taken, refused] = [null, 'revise', 'draft'].map(
      (chosenId) => rowsOfReplies(prompt, [reply(offered, { chosenId })])[0],
    );
    expect(open).toMatchObject({ critique: 'It is not Sydney.', betterBy: [] });
    expect(taken).toMatchObject({ improved: 'Canberra.', betterBy: ['person'] });
    expect(refused).toMatchObject({ answer: 'Canberra.', improved: 'Sydney.', critique: '' });
  });

  it('pair the thumbs on regenerated replies, and pass over a reply with nothing to learn', () => {
    const plain = reply(traceOf([stageOf('draft', ['Perth.'])]));
    const replies = [rated('Sydney.', 'down', 'Wrong city'), plain, rated('Canberra.', 'up')];
    expect(rowsOfReplies(prompt, replies)).toMatchObject([
      { answer: 'Sydney.', critique: 'Wrong city', improved: 'Canberra.', betterBy: ['person'] },
    ]);
    expect(rowsOfReplies(prompt, [replies[0]])).toMatchObject([
      { answerGood: false, improved: null },
    ]);
  });
});

it('an experiment gives the plain draft, and the best revision of any arm', async () => {
  const items = [{ id: 'a', input: 'What is 6 × 7?', target: '42' }];
  const experiment = await planExperiment(
    {
      questions: { name: 'sums.csv', set: { items, databases: [] }, scorer: 'number' },
      ...{ limit: null, seed: 0, critic: null, grid: {}, maxTokens: 64 },
      models: [choice('test/scripted')],
      strategies: ['rounds', 'verify'],
    },
    null,
  );
  const model = scriptedModel((prompt) =>
    prompt.includes('once more') ? 'It is 50.' : prompt.endsWith('[assistant]') ? '6 × 7 = 48' : '',
  );
  const rows = [];
  await runExperiment({
    experiment,
    finished: [],
    sql: null,
    loadModels: async () => ({ generator: model, critic: model }),
    save: async (item) => void rows.push(...experimentRows(experiment)(item)),
  });
  expect(rows).toMatchObject([
    {
      answer: '6 × 7 = 48',
      critique: expect.stringContaining('42'),
      improved: '6 × 7 = 42',
      betterBy: ['check', 'scorer'],
      known: { targets: ['42'], scorer: 'number' },
    },
  ]);
});

it('an edit clears just what it makes stale', () => {
  const known = { targets: ['4'], scorer: 'number' };
  const row = rowOf({
    origin: { kind: 'file', name: 'sums.csv' },
    known,
    answerGood: false,
    improvedGood: true,
    scores: {},
    losses: [],
  });
  const same = {
    instruction: 'What is 2 + 2?',
    answer: row.answer,
    critique: '',
    improved: row.improved,
  };
  expect(applyEdit(row, same)).toEqual({ ...row, critique: '' });
  const { scores, losses, ...bare } = row;
  const rewritten = applyEdit(row, { ...same, improved: 'Four.' });
  expect(rewritten).toEqual({
    ...bare,
    critique: '',
    improved: 'Four.',
    betterBy: [],
    improvedGood: null,
  });
  expect(withUserPreference(rewritten, true).betterBy).toEqual(['person']);
  const asked = applyEdit(row, { ...same, instruction: 'What is 2 + 3?' });
  expect([asked.known, asked.answerGood]).toEqual([undefined, null]);
  expect(() => applyEdit(row, { ...same, improved: row.answer })).toThrow('the same');
});

it('a comparison draws no item that is in the data set', () => {
  const origin = { kind: 'task', task: 'constraints', level: 1 };
  const trained = findTask('constraints').items({ level: 1, seed: 0, count: 12 }).items;
  const rows = trained.map(({ input }) => rowOf({ origin, prompt: asking(input) }));
  const { items } = unseenQuestions(rows, 10).set;
  expect(new Set([...items, ...trained].map(({ input }) => input)).size).toBe(22);
  expect(unseenQuestions([rowOf()], 10)).toBeNull();
});
