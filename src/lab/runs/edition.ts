import manifest from '../../../package.json' with { type: 'json' };
import { badInput } from '../../engine/fault.ts';

/** Raise it whenever a prompt, a strategy or a scorer changes, even within one version. */
const EDITION = 2;

/** Which prompts and scorers a plan is run with. */
export interface Versioned {
  appVersion: string;
  /** Absent from the first edition's plans. */
  edition?: number;
}

export const THIS_VERSION = { appVersion: manifest.version, edition: EDITION };

/** Results that were asked for or marked in another way must not be pooled with today's. */
function checkSameVersion({ appVersion, edition }: Versioned): void {
  if (appVersion === THIS_VERSION.appVersion && edition === EDITION) return;
  throw badInput(
    `This run was begun by another version of Second Thought (${appVersion}, edition ${edition ?? 1}), ` +
      'whose prompts and scorers may differ, so it cannot go on. ' +
      'Its results can still be read and exported. Start a new run for the rest.',
  );
}

/** A finished run adds no results, so its version does not matter. */
export function checkResumable(
  plan: Versioned & Record<'models' | 'items', unknown[]>,
  finished: unknown[],
): void {
  if (finished.length < plan.models.length * plan.items.length) checkSameVersion(plan);
}
