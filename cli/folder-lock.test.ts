import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { lockFolder } from './folder-lock.ts';

const scratch = useScratch();

it('lets in one of several that start together, and leaves nothing behind', async () => {
  const folder = join(scratch(), 'new');
  const tries = await Promise.allSettled([1, 2, 3].map(() => lockFolder(folder)));
  const unlocks = tries.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  expect(unlocks).toHaveLength(1);
  unlocks[0]();
  expect(readdirSync(folder)).toEqual([]);
});

it('takes over from an earlier process with this id, but not from another machine', async () => {
  const folder = scratch();
  const rewrite = (from: RegExp, to: string) => {
    const [name] = readdirSync(folder);
    renameSync(join(folder, name), join(folder, name.replace(from, to)));
  };
  const first = await lockFolder(folder);
  rewrite(/\w+\.lock/, '00000000.lock');
  first();
  const second = await lockFolder(folder);
  rewrite(/writer\.\w+/, 'writer.00000000');
  second();
  await expect(lockFolder(folder)).rejects.toThrow(/Another run.*delete .*writer\.00000000/);
});
