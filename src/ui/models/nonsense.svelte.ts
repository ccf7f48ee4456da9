import { computedNonsense, type Route } from './fit/situation.ts';
import { readNote, writeNote } from './notes.ts';

const NOTE = 'nonsense';

const read = (): Route[] => readNote<Route[]>(NOTE) ?? [];

let routes = $state.raw(read());
addEventListener('storage', () => (routes = read()));

/** The routes that have computed nonsense on this device. None of them is recommended again. */
export const nonsense = {
  get routes(): Route[] {
    return routes;
  },

  note({ id, revision, device }: Route): void {
    const route = { id, revision, device };
    if (!computedNonsense(route, routes)) writeNote(NOTE, (routes = [...routes, route]));
  },

  forget(): void {
    routes = [];
    writeNote(NOTE, null);
  },
};
