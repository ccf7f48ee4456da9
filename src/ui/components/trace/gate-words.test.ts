import { expect, test } from 'vitest';
import { describeScore } from './gate-words.ts';

const gate = { score: 2, threshold: 1, fired: true, cause: 'doubt' } as const;

test('a chance of being wrong is given only where labels stand behind it', () => {
  const said = (['labels', 'rate', 'learning'] as const).map((basis) =>
    describeScore({ ...gate, kind: 'fact', basis }),
  );
  expect(said.map((words) => words.includes('75% chance'))).toEqual([true, false, false]);
  expect(said[2]).toContain('still learning');
});

test('open prose, a summed score and a control gate each say what they are', () => {
  expect(describeScore({ ...gate, kind: 'open', basis: 'labels' })).toContain('open prose');
  expect(describeScore(gate)).toContain('added up');
  expect(describeScore({ ...gate, kind: 'fact' }, 'length')).not.toContain('bits');
});
