import 'fake-indexeddb/auto';
import { freshBrowser } from '../testing/browser.ts';
import { beforeEach, expect, test } from 'vitest';
import { addClassFiles, loadClassFiles, removeClassFiles } from './classroom.ts';

beforeEach(freshBrowser);

test('a file is kept once, under its first name, until it is removed', async () => {
  const [ann, copy, bo] = [
    { id: 'a', fileName: 'ann.json' },
    { id: 'a', fileName: 'ann (1).json' },
    { id: 'b', fileName: 'bo.json' },
  ];
  expect(await addClassFiles([ann, copy])).toEqual([copy]);
  expect(await addClassFiles([copy, bo])).toEqual([copy]);
  expect(await loadClassFiles()).toEqual([ann, bo]);
  await removeClassFiles([ann]);
  expect(await loadClassFiles()).toEqual([bo]);
});
