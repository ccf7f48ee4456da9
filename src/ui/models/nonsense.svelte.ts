import { specKey, type ModelSpec } from '../../engine/spec.ts';
import { computedNonsense, type Route } from './fit/situation.ts';
import { readNote, writeNote } from './notes.ts';

const NOTE = 'nonsense';
const WAIVED_NOTE = 'test-waived';

const waived = (): string[] => readNote<string[]>(WAIVED_NOTE) ?? [];
const read = (): Route[] => readNote<Route[]>(NOTE) ?? [];

let routes = $state.raw(read());
addEventListener('storage', () => (routes = read()));

/** The routes that have computed nonsense on this device. None of them is recommended again. */
export const nonsense = {
  get routes(): Route[] {
    return routes;
  },

  note({ id, revision, device, precision }: Route): void {
    const route = { id, revision, device, precision };
    if (!computedNonsense(route, routes)) writeNote(NOTE, (routes = [...routes, route]));
  },

  /** The test's limits are estimates, so a person may use a model that has failed it. */
  waiveTest(spec: ModelSpec): void {
    writeNote(WAIVED_NOTE, [...waived(), specKey(spec)]);
  },

  isWaived(spec: ModelSpec): boolean {
    return waived().includes(specKey(spec));
  },

  forget(): void {
    routes = [];
    writeNote(NOTE, null);
    writeNote(WAIVED_NOTE, null);
  },
};
