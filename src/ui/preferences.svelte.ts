import {
  DEFAULT_PREFERENCES,
  loadPreferences,
  savePreferences,
  type Preferences,
} from '../store/settings/preferences.ts';
import { attempt } from './notices.svelte.ts';

type Key = keyof Preferences;

let current = $state.raw(DEFAULT_PREFERENCES);

// A live query would also echo this tab's own changes, late, into the field being typed in.
const changedKeys = new BroadcastChannel('second-thought:preferences');

export const preferences = {
  get current(): Preferences {
    return current;
  },

  /** Loads the saved preferences, and from then on follows the changes made in other tabs. */
  async load(onChangedElsewhere: (before: Preferences) => void): Promise<void> {
    changedKeys.onmessage = async ({ data: keys }: MessageEvent<Key[]>) => {
      // Each window keeps its own layout.
      const shared = keys.filter((key) => key !== 'sidebarOpen');
      const before = current;
      if (await read(shared)) onChangedElsewhere(before);
    };
    await read(Object.keys(DEFAULT_PREFERENCES) as Key[]);
  },

  change(changes: Partial<Preferences>): void {
    current = { ...current, ...changes };
    const saved = savePreferences(changes);
    void attempt(
      'save your settings',
      saved.then(() => changedKeys.postMessage(Object.keys(changes))),
    );
  },

  reset(keys: readonly Key[]): void {
    preferences.change(Object.fromEntries(keys.map((key) => [key, DEFAULT_PREFERENCES[key]])));
  },
};

function read(keys: Key[]): Promise<boolean> {
  const taken = loadPreferences().then((saved) => {
    current = { ...current, ...Object.fromEntries(keys.map((key) => [key, saved[key]])) };
  });
  return attempt('read your settings', taken);
}
