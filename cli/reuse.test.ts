import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { plan, runInto, sevens } from '../src/lab/experiments/testing/scripted-run.ts';
import { GREEDY } from '../src/engine/model.ts';
import { scriptedModel } from '../src/reflection/testing/scripted-model.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { withDiskCache } from './reuse.ts';

const scratch = useScratch();
const modelOf = (script = () => 'Süße 7.') => scriptedModel(script, { weightsChecksum: 'abc' });
const request = { prompt: [72, 105], maxTokens: 9 };

it('lets a second experiment pay only for what is new, at the same reported cost', async () => {
  const folder = scratch();
  await runInto(
    [],
    await plan({ questions: sevens(3), strategies: [] }),
    withDiskCache(modelOf(), folder),
  );
  const experiment = await plan({ questions: sevens(3) });
  const [model, reused, fresh] = [modelOf(), [], []];
  await runInto(reused, experiment, withDiskCache(model, folder));
  await runInto(fresh, experiment, modelOf());
  expect(model.prompts).toHaveLength(3);
  expect(reused.map(({ result }) => result)).toEqual(
    expect.arrayContaining(fresh.map(({ result }) => result)),
  );
});

it('tells requests apart by what changes their output, and by nothing else', async () => {
  const model = modelOf();
  const { generate } = withDiskCache(model, scratch());
  const same = [
    {},
    { seed: 4, sampling: { ...GREEDY, topK: 5, minP: 0.1, repetitionPenalty: 1 } },
    { stop: [], stopOnLoop: false, n: 1, background: true },
  ];
  for (const change of same) await generate({ ...request, ...change });
  expect(model.prompts).toHaveLength(1);
  const sampling = { ...GREEDY, temperature: 1 };
  const others = [
    { maxTokens: 8 },
    { stop: ['.'] },
    { stopOnLoop: true },
    { stopOnLoop: 'sustained' },
    { sampling: { ...GREEDY, repetitionPenalty: 1.1 } },
    { sampling: { ...sampling, minP: 0.1 }, seed: 1 },
    { n: 2 },
    { prompt: [72] },
    { sampling, seed: 1 },
    { sampling, seed: 2 },
  ];
  for (const change of others) await generate({ ...request, ...change });
  expect(model.prompts).toHaveLength(11);
});

it('keeps scored text, but nothing that was stopped', async () => {
  const folder = scratch();
  const first = withDiskCache(modelOf(), folder);
  await first.generate(request, undefined, AbortSignal.abort());
  await first.score([1], 'cut', AbortSignal.abort());
  expect(readFileSync(join(folder, 'abc-f32.jsonl'), 'utf8')).toBe('');
  const scored = await first.score([1], 'ab');
  const second = withDiskCache(
    { ...modelOf(), score: () => Promise.reject(new Error('Ran.')) },
    folder,
  );
  expect(await second.score([1], 'ab')).toEqual(scored);
});

it('survives a torn last line and a damaged result', async () => {
  const folder = scratch();
  const path = join(folder, 'abc-f32.jsonl');
  const other = { ...request, maxTokens: 30 };
  await withDiskCache(modelOf(), folder).generate(request);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"end"', '"oops"'));
  appendFileSync(path, Buffer.from('{"request":"ü').subarray(0, -1));
  for (const calls of [2, 0]) {
    const model = modelOf();
    const { generate } = withDiskCache(model, folder);
    for (const asked of [other, request])
      expect(await generate(asked)).toMatchObject([{ text: 'Süße 7.' }]);
    expect(model.prompts).toHaveLength(calls);
  }
});
