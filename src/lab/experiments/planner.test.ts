import { afterAll, expect, test, vi } from 'vitest';
import { LIMITS } from '../tasks/files/table.ts';
import { startMockHub } from '../tasks/files/testing/mock-hub.ts';
import { createPlanner, fileOptionsOf } from './planner.ts';
import { choice } from './testing/made-up-run.ts';

const hub = await startMockHub({
  'own/subjects': {
    'art/test.csv': 'question,answer\nWho painted it?,Ann',
    'law/test.csv': "question,Bo's key\nWho wrote it?,Bo\nWho read it?,Cy",
  },
});
afterAll(() => hub.close());

const planner = createPlanner(null, hub);
const picked = (path, text) => ({ path, file: new Blob([text]) });
const request = {
  limit: null,
  seed: 0,
  models: [choice('a/b')],
  critic: null,
  strategies: [],
  grid: {},
  maxTokens: null,
};

test('a part of a hub data set is remapped, planned, and named for the command line', async () => {
  expect(await planner.listParts('own/subjects')).toMatchObject([
    { config: 'art' },
    { config: 'law' },
  ]);
  const origin = { dataSet: 'https://huggingface.co/datasets/own/subjects', config: 'law' };
  await planner.open(origin, true);
  expect(await planner.interpret({}, [])).toMatchObject({
    count: 0,
    fault: expect.stringContaining('holds the answers'),
  });
  const chosen = { target: "Bo's key" };
  const reading = await planner.interpret(chosen, []);
  const { items } = await planner.plan(request);
  expect(
    items
      .map(({ target }) => target)
      .flat()
      .sort(),
  ).toEqual(['Bo', 'Cy']);
  expect(fileOptionsOf(origin, reading, { header: true, chosen })).toEqual({
    file: 'hf:own/subjects',
    words: ['--config', "'law'", '--target', String.raw`'Bo'\''s key'`],
  });
});

test('two texts are put in order by their names, unless one was added as the translation', async () => {
  const [english, german] = [
    picked('news.eng.txt', 'Good day'),
    picked('news.deu.txt', 'Guten Tag'),
  ];
  await planner.open({ files: [german, english], reference: null }, true);
  expect((await planner.interpret({}, [])).preview).toMatchObject([
    { input: 'Good day', language: 'German' },
  ]);
  await planner.open({ files: [german], reference: english }, true);
  expect((await planner.interpret({}, [])).preview).toMatchObject([
    { input: 'Guten Tag', language: 'English' },
  ]);
});

test('a file past the limit is refused before a byte of it is read', async () => {
  const file = { size: LIMITS.bytes + 1, arrayBuffer: vi.fn() };
  const opening = planner.open({ files: [{ path: 'big.csv', file }], reference: null }, true);
  await expect(opening).rejects.toThrow('the limit is 200 MB');
  expect(file.arrayBuffer).not.toHaveBeenCalled();
});
