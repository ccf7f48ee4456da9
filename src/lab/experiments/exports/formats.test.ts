import { createHash } from 'node:crypto';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { expandArms } from '../arms.ts';
import { EXPERIMENT_FOLDER } from '../folder.ts';
import { summarise } from '../summary.ts';
import { choice, madeUpGrid, madeUpRun } from '../testing/made-up-run.ts';
import { repeatCommand } from './describe.ts';
import { EXPORTS } from './formats.ts';

const grid = madeUpGrid({ count: 30 });
const filesOf = (id, { experiment, results, summary } = grid) =>
  EXPORTS.find((format) => format.id === id).files(experiment, results, summary);
const rowsOf = ({ text }) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

const AWKWARD = `</title><script>"&'\0\ud800`;
const awkward = madeUpRun({
  count: 1,
  source: { kind: 'file', name: `../../../formats/${AWKWARD}` },
  appVersion: AWKWARD,
  models: [choice('a/b'), choice(`a/b:${AWKWARD}`)],
  arms: expandArms(['rounds']).map((arm) => ({ ...arm, id: AWKWARD })),
  items: [{ id: AWKWARD, input: AWKWARD, target: [AWKWARD] }],
  credit: () => [0, 1],
  outcome: () => ({ answer: AWKWARD, fault: AWKWARD }),
});

describe.each(EXPORTS)('every export: $id', ({ id }) => {
  it('has safe and distinct file names', async () => {
    const names = (await filesOf(id, awkward)).map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
    for (const name of names) expect(name).toMatch(/^\w[\w.-]{1,200}$/);
  });

  it('copes with a graded run, an unfinished one and an empty one', async () => {
    const { experiment, results } = madeUpRun({
      count: 4,
      scorer: 'translation',
      credit: () => 0.5,
    });
    for (const done of [results, results.slice(3), []]) {
      const files = await filesOf(id, {
        experiment,
        results: done,
        summary: summarise(experiment, done),
      });
      expect(files.map(({ text }) => text).join()).not.toMatch(/NaN|undefined|Infinity|\[object/);
    }
  });
});

describe('CSV', () => {
  const cellFor = (answer) => {
    const run = madeUpRun({ count: 1, credit: () => 1, outcome: () => ({ answer }) });
    return rowsOf(filesOf('csv', run)[1])[0].answer;
  };

  it('has a row for each arm, and one for each item and arm', () => {
    const [arms, items] = filesOf('csv').map(rowsOf);
    expect(arms.map((row) => Number(row.accuracy))).toEqual(
      grid.summary.arms.map((a) => a.accuracy),
    );
    expect(items).toHaveLength(30 * 7);
  });

  it('keeps our own negative numbers as numbers', () => {
    const [{ text }] = filesOf(
      'csv',
      madeUpRun({ count: 4, credit: ({ item, arm }) => Number(item > 0 || !arm) }),
    );
    expect(text).toContain(',-0.25,');
  });

  const read = [
    '=1+1',
    '+1',
    '-2+3',
    '@SUM(A1)',
    '\t=1',
    ' =1',
    '＝1',
    '=1\n2',
    '3/4',
    '007',
    '1e5',
  ];
  const rewritten = ['1.50', '25%', '$5', '12:30', '1234567890123456', 'TRUE', 'March 5', "'tis"];
  it.each([...read, ...rewritten])('marks %j as text', (answer) => {
    expect(cellFor(answer)).toBe(`'${answer}`);
  });

  it.each(['-5', '18', '0', 'Paris', 'x = 3/4', 'Ça va, "oui"\nnon', ''])(
    'leaves %j alone',
    (answer) => {
      expect(cellFor(answer)).toBe(answer);
    },
  );

  it('gives any text back once one leading apostrophe is removed', () => {
    const unit = fc.constantFrom(...`='"-,;\n\t a1é`);
    const property = fc.property(fc.string({ unit }), (answer) => {
      expect(cellFor(answer).replace(/^'/, '')).toBe(answer);
    });
    fc.assert(property, { seed: 1 });
  });
});

it('JSON holds the plan and the results from which its summary follows', () => {
  const saved = JSON.parse(filesOf('json')[0].text);
  expect(saved.complete).toBe(true);
  expect(
    summarise(EXPERIMENT_FOLDER.parsePlan(JSON.stringify(saved.experiment)), saved.results),
  ).toEqual(saved.summary);
});

it('lm-evaluation-harness samples have its fields, and add up to the accuracy', () => {
  const files = filesOf('lm-eval');
  expect(files[6].name).toBe('samples_arithmetic-7-rounds-3-rounds_2026-01-02T03-04-05.000.jsonl');
  const rows = files[6].text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { answer, score } = grid.results[2].arms[6];
  expect(rows[2]).toMatchObject({
    doc_id: 2,
    doc: { input: 'What is 2 + 1?' },
    target: '3',
    arguments: { gen_args_0: { arg_0: '[user]What is 2 + 1?' } },
    resps: [[answer]],
    filtered_resps: [score.extracted],
    metrics: ['exact_match'],
    target_hash: createHash('sha256').update('3').digest('hex'),
  });
  expect(rows.filter((row) => row.exact_match).length / 30).toBe(grid.summary.arms[6].accuracy);
});

it('the report holds the verdict, the charts, the command and the items, and fetches nothing', async () => {
  const [{ text }] = await filesOf('html');
  expect(text).toContain(grid.summary.verdict.sentence);
  expect(text).toContain(repeatCommand(grid.experiment, grid.results));
  expect(text.match(/<svg /g)).toHaveLength((await filesOf('svg')).length);
  expect(text.match(/<details>/g)).toHaveLength(31);
  expect(text).not.toMatch(/<script|<link|\b(?:src|href)=|url\(|@import/);
});

it.each(['html', 'svg'])('text stays text in %s', async (id) => {
  for (const { text } of await filesOf(id, awkward)) {
    expect(text).toContain(`&lt;script&gt;"&amp;'\ufffd\ufffd`);
    expect(text).not.toMatch(/<script|\0|\p{Surrogate}/u);
  }
});

it('the command names the whole grid, and quotes for a shell', () => {
  const source = { kind: 'file', name: "Ann's $quiz.csv" };
  const critic = { ...choice('test/large'), revision: 'v2' };
  expect(repeatCommand({ ...grid.experiment, source, critic }, grid.results)).toBe(
    "second-thought run --file 'Ann'\\''s $quiz.csv' --scorer number --limit 30 --model test/small " +
      '--critic test/large@v2 --precision f32 --strategy none,auto,rounds --rounds 0,1,3 ' +
      '--budget 0.45 --feedback none --max-tokens 64 --seed 7',
  );
});
