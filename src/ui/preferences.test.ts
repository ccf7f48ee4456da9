import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { NO_HOUSE_RULES } from '../reflection/settings.ts';
import { freshBrowser } from '../store/testing/browser.ts';

async function openTab() {
  vi.resetModules();
  const { preferences } = await import('./preferences.svelte.ts');
  const onChanged = vi.fn();
  await preferences.load(onChanged);
  return { preferences, onChanged };
}

test('every setting but the sidebar reaches the other tabs, and none comes back', async () => {
  await freshBrowser();
  const [one, other] = [await openTab(), await openTab()];
  const changes = { house: { ...NO_HOUSE_RULES, forbidden: ['cheap'] }, theme: 'dark' } as const;
  one.preferences.change({ ...changes, sidebarOpen: false });
  other.preferences.change({ rounds: 3 });
  await expect
    .poll(() => [one, other].map((tab) => tab.onChanged.mock.calls.length))
    .toEqual([1, 1]);

  expect(one.preferences.current).toMatchObject({ ...changes, rounds: 3, sidebarOpen: false });
  expect(other.preferences.current).toMatchObject({ ...changes, rounds: 3, sidebarOpen: true });
  expect(other.onChanged).toHaveBeenCalledWith(expect.objectContaining({ theme: 'system' }));
});
