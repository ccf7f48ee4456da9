import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { THIS_VERSION } from '../src/lab/runs/run.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { choice } from '../src/lab/experiments/testing/made-up-run.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { ExperimentDirectory } from './run-directory.ts';

// Two of three items are done. Every later version must open this folder, so never regenerate it.
const FORMAT_1 = fileURLToPath(
  new URL('../src/lab/experiments/fixtures/format-1', import.meta.url),
);
const PLAN = 'experiment.json';
const ITEM = `items/${readdirSync(join(FORMAT_1, 'items'))[0]}`;
const scratch = useScratch();

function copy(plan?: object) {
  const path = scratch();
  cpSync(FORMAT_1, path, { recursive: true });
  if (plan) writeFileSync(join(path, PLAN), JSON.stringify(plan));
  return { path, directory: new ExperimentDirectory(path) };
}

it('opens a folder of format 1, and passes over files that are not its own', async () => {
  const { path, directory } = copy();
  writeFileSync(join(path, `${ITEM}.1234.partial`), '{"resu');
  const { plan: experiment, results } = await directory.open();
  expect(summarise(experiment, results).arms).toMatchObject([
    { label: 'none', n: 2, accuracy: 0.5 },
    { label: 'auto', accuracy: 0.5, activation: 0 },
    { label: 'rounds', accuracy: 1, fixes: 1, breaks: 0 },
  ]);
});

describe('refuses by name', () => {
  it.each([
    [
      PLAN,
      '"format": 1',
      '"format": 2',
      'experiment.json was written by a newer Second Thought (format 2)',
    ],
    [PLAN, /[^]{40}$/, '', 'experiment.json is damaged'],
    [PLAN, '"seed": 1', '"seed": "one"', 'a wrong or missing value at seed'],
    [PLAN, '"id": "c"', '"id": "a"', 'a wrong or missing value at items'],
    [PLAN, /"createdAt": \d+/, '"createdAt": 9e15', 'a wrong or missing value at createdAt'],
    [PLAN, /"id": "/, '"id": "other', `${ITEM} does not belong`],
    [ITEM, /[^]+/, '', `${ITEM} is damaged`],
    [ITEM, /"value":\d/, '"value":4', 'at result.arms.0.score.value). Delete that file'],
    [ITEM, /"itemId":"\w"/, '"itemId":"c"', `${ITEM} does not belong`],
  ])('%s with %s changed', async (name, before, after, message) => {
    const { path, directory } = copy();
    writeFileSync(join(path, name), readFileSync(join(path, name), 'utf8').replace(before, after));
    await expect(directory.open()).rejects.toThrow(message);
  });

  it('items without their plan', async () => {
    const { path, directory } = copy();
    rmSync(join(path, PLAN));
    await expect(directory.open()).rejects.toThrow('experiment.json is missing');
  });

  it('a file past the limit of size', async () => {
    const { path, directory } = copy();
    truncateSync(join(path, ITEM), 500e6 + 1);
    await expect(directory.open()).rejects.toThrow('larger than 500 MB');
  });
});

describe('begin', async () => {
  const { plan: released } = await new ExperimentDirectory(FORMAT_1).open();
  const experiment = { ...released, ...THIS_VERSION };
  const { items, arms } = experiment;

  it.each([released, { ...experiment, appVersion: '0.0.9' }])(
    'does not add to the results of another version (%#)',
    async (saved) => {
      const { directory } = copy(saved);
      await expect(directory.begin(experiment)).rejects.toThrow('begun by another version');
      expect((await directory.open()).plan).toEqual(saved);
    },
  );

  it('takes up the same plan with more items, under its first identity', async () => {
    const { directory } = copy(experiment);
    const more = [...items, { id: 'd', input: '3+3?', target: '6' }];
    const begun = await directory.begin({ ...experiment, id: 'new', items: more });
    expect(begun.plan).toEqual({ ...experiment, items: more });
    expect(begun.results).toHaveLength(2);
    expect(await directory.open()).toEqual(begun);
  });

  it.each([
    [{ seed: 2 }, 'another seed'],
    [{ models: [choice('test/other')] }, 'another model'],
    [{ arms: arms.slice(0, 2) }, 'another set of strategies'],
    [{ items: items.slice(0, 2) }, 'another --limit (3)'],
    [{ items: items.map((item) => ({ ...item, target: '0' })) }, 'another set of questions'],
  ])('refuses another plan and leaves the folder as it was (%#)', async (change, message) => {
    const { directory } = copy(experiment);
    await expect(directory.begin({ ...experiment, ...change })).rejects.toThrow(message);
    expect((await directory.open()).plan).toEqual(experiment);
  });

  it('replaces a plan that finished nothing', async () => {
    const directory = new ExperimentDirectory(scratch());
    await directory.begin({ ...experiment, models: [choice('test/mistyped')] });
    await directory.begin(experiment);
    expect((await directory.open()).plan).toEqual(experiment);
  });

  it('says so when the folder cannot be written', async () => {
    const directory = new ExperimentDirectory(join(copy().path, PLAN));
    await expect(directory.begin(experiment)).rejects.toThrow(/^Cannot write to .*another --out/);
  });
});
