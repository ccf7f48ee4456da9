import { watch } from '../store/database.ts';
import { reportFailure } from './notices.svelte.ts';

/**
 * The live result of a query, for as long as the calling component lives; undefined until it first
 * arrives. `prepare` reads the reactive inputs and returns the query.
 */
export function stored<T>(prepare: () => () => Promise<T>): { readonly current: T | undefined } {
  let current = $state.raw<T>();
  $effect(() =>
    watch(
      prepare(),
      (value) => (current = value),
      (error) => reportFailure('read what is saved on this device', error),
    ),
  );
  return {
    get current() {
      return current;
    },
  };
}
