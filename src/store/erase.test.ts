import { freshBrowser } from './testing/browser.ts';
import { beforeEach, expect, test, vi } from 'vitest';
import { eraseAllModels } from '../models/library.ts';
import { db } from './database.ts';
import { beginErasing, finishErasing, isErasing, openStorage } from './erase.ts';
import { savePreferences } from './preferences.ts';

// Tabs, models and real locks are in e2e/backup.spec.ts.
vi.mock('../models/library.ts', () => ({ eraseAllModels: vi.fn(async () => {}) }));

let cacheNames;

beforeEach(async () => {
  await freshBrowser();
  cacheNames = new Set(['workbox-precache', 'webllm/model']);
  vi.stubGlobal('caches', {
    keys: () => [...cacheNames],
    delete: (name) => cacheNames.delete(name),
  });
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
  expect([Object.keys(localStorage), [...cacheNames]]).toEqual([['era'], ['workbox-precache']]);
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
