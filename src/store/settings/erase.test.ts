import 'fake-indexeddb/auto';
import { beforeEach, expect, test, vi } from 'vitest';
import { eraseAllModels } from '../../engine/hosts/browser/stored-models.ts';
import { db } from '../database.ts';
import { freshBrowser } from '../testing/browser.ts';
import { beginErasing, finishErasing, isErasing, openStorage } from './erase.ts';
import { savePreferences } from './preferences.ts';

// Tabs, models and real locks are in e2e/backup.spec.ts.
vi.mock('../../engine/hosts/browser/stored-models.ts', () => ({
  eraseAllModels: vi.fn(async () => {}),
}));

vi.mock('../shelf/archives.ts', () => ({ eraseArchives: async () => {} }));

beforeEach(async () => {
  await freshBrowser();
  vi.stubGlobal('addEventListener', () => {});
  await savePreferences({ systemPrompt: 'Private' });
});

test('text goes at once, and what is written before the reload goes after it', async () => {
  await beginErasing();
  expect(await db.preferences.count()).toBe(0);
  await savePreferences({ systemPrompt: 'Late' });
  localStorage.setItem('probe-by-hand', 'Late');

  await finishErasing();
  expect(await db.preferences.count()).toBe(0);
  expect(Object.keys(localStorage)).toEqual(['second-thought:era']);
});

test('what other apps keep on the same origin stays, in every tab', async () => {
  const theirs = { theme: 'dark', era: 'Tudor', erasing: 'no', 'running-total': '7' };
  const ours = ['second-thought:nonsense', 'probe-by-hand', 'unsent:new', 'running-probes'];
  for (const storage of [localStorage, sessionStorage]) {
    Object.assign(storage, theirs, Object.fromEntries(ours.map((key) => [key, 'Private'])));
  }
  expect(isErasing()).toBe(false);
  await beginErasing();
  await finishErasing();
  await openStorage();
  for (const storage of [localStorage, sessionStorage]) {
    expect({ ...storage }).toEqual({ ...theirs, 'second-thought:era': expect.any(String) });
  }
});

test('an erasure that fails is tried again, and one that is done is not', async () => {
  await beginErasing();
  eraseAllModels.mockRejectedValueOnce(new Error('In use.'));
  await expect(finishErasing()).rejects.toThrow('In use.');
  expect(isErasing()).toBe(true);

  await finishErasing();
  await savePreferences({ theme: 'dark' });
  await finishErasing();
  expect([isErasing(), await db.preferences.count()]).toEqual([false, 1]);
});

test('a tab that slept through an erasure loses its unsent text, once', async () => {
  const unsentAfterStart = async () => {
    sessionStorage.setItem('unsent:new', 'Private');
    await openStorage();
    return sessionStorage.getItem('unsent:new');
  };
  expect(await unsentAfterStart()).toBe('Private');
  await beginErasing();
  await finishErasing();
  expect([await unsentAfterStart(), await unsentAfterStart()]).toEqual([null, 'Private']);
});
