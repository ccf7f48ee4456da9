import {
  DEFAULT_PREFERENCES,
  loadPreferences,
  savePreferences,
  type Preferences,
} from '../store/preferences.ts';
import { attempt } from './notices.svelte.ts';

let current = $state.raw(DEFAULT_PREFERENCES);

export const preferences = {
  get current(): Preferences {
    return current;
  },

  async load(): Promise<void> {
    await attempt(
      'read your settings',
      loadPreferences().then((saved) => (current = saved)),
    );
  },

  change(changes: Partial<Preferences>): void {
    current = { ...current, ...changes };
    void attempt('save your settings', savePreferences(changes));
  },
};
