import { expect, test } from 'vitest';
import { describeUses } from './gate-status.ts';

const quiet = { score: 1, kind: 'fact', faulty: false, fired: false, extraCost: 0 } as const;

test('extra time is a share of all the drafting, and not of the drafts that fired', () => {
  const uses = [
    { ...quiet, draftCost: 300 },
    { ...quiet, draftCost: 100, fired: true, extraCost: 80 },
  ];
  expect(describeUses(uses)).toBe(
    'Lately it reflected on 1 of 2 drafts (50%), which took 20% extra time.',
  );
  expect(describeUses([{ ...quiet, draftCost: 0 }])).toContain('0% extra time');
  expect(describeUses([])).toBe('');
});
