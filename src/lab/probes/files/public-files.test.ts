import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeWithData } from '../../testing/public-data.ts';
import { readProblems } from './read.ts';

describeWithData('public files of chains and questions', (pathOf) => {
  function read(name) {
    const path = pathOf(name);
    const paths = statSync(path).isFile()
      ? [path]
      : readdirSync(path).map((each) => join(path, each));
    return readProblems(paths.map((each) => ({ name: each, bytes: readFileSync(each) })));
  }

  it.each([
    ['essential-reflection/reflection_classifier_annotations.csv', 'maths', 116, 116],
    ['cruxeval-o-adv', 'code-output', 704, 704],
    ['bigbench-mistake', 'logic', 2186, 1521],
    ['gsm8k/example_model_solutions.jsonl', 'maths', 1319, 1163],
    ['cruxeval/cruxeval.jsonl', 'code-output', 800, 0],
    ['bbh', 'logic', 6511, 0],
    ['nq-open/NQ-open.dev.jsonl', 'trivia', 3610, 0],
  ])('reads %s', async (name, protocol, problems, withChains) => {
    const { set, skipped } = await read(name);
    const planted = set.problems.filter(({ wrongChains }) => wrongChains.length > 0);
    expect([set.protocol, skipped]).toEqual([protocol, []]);
    expect([set.problems.length, planted.length]).toEqual([problems, withChains]);
  });

  it('corrupts SVAMP, but for the row whose equation and answer disagree', async () => {
    const { set, skipped } = await read('svamp/SVAMP.json');
    expect(skipped).toMatchObject([
      { reason: expect.stringContaining('does not give the answer') },
    ]);
    expect(set.problems.map(({ id }) => id)).not.toContain('chal-680');
    expect(set.problems.filter(({ wrongChains }) => wrongChains.length > 0).length).toBeGreaterThan(
      950,
    );
  });
});
