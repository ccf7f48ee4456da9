import { expect, it } from 'vitest';
import { PrefixCache } from './prefix-cache.ts';

it('drops a sequence that a newer one contains, then the stalest past its budget', () => {
  const dropped = [];
  const cache = new PrefixCache(8, ({ ids }) => dropped.push(ids));
  for (const ids of [
    [1, 2],
    [1, 2, 3],
    [4, 5, 6],
  ])
    cache.add({ ids });
  expect(dropped).toEqual([[1, 2]]);
  expect(cache.find({ ids: [1, 2, 9] })).toEqual({ sequence: { ids: [1, 2, 3] }, length: 2 });
  cache.add({ ids: [7, 8, 9] });
  expect(dropped).toEqual([
    [1, 2],
    [4, 5, 6],
  ]);
  expect(cache.find({ ids: [4, 5] })).toBeNull();
});
