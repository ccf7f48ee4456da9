import { spawnOnDemand } from '../../../engine/hosts/spawn.ts';
import type { colour, Colour } from '../../../reflection/text/highlight.ts';

// Compiling one grammar takes a few tenths of a second, which the page cannot spare.
const worker = spawnOnDemand<{ colour: typeof colour }>(
  () =>
    new Worker(new URL('../../../../workers/highlight.worker.ts', import.meta.url), {
      type: 'module',
    }),
);

/** Undefined for a language that is not known, and where the worker fails: the code stays plain. */
export function coloursOf(language: string, code: string): Promise<Colour[] | undefined> {
  return worker.colour(language, code).catch(() => undefined);
}
