import type { ModelChoice } from '../../lab/experiments/experiment.ts';
import { isHubId, splitTag, type ModelSpec } from '../../engine/spec.ts';
import { specFor } from '../models/device.svelte.ts';

/** A model of any run as this browser can load it; null for a folder on the command line's disk. */
export function inBrowser(choice: ModelChoice): ModelSpec | null {
  if (choice.device !== 'cpu') return choice;
  return isHubId(splitTag(choice.id)[0]) ? specFor(choice) : null;
}

export function ranOnCommandLine({ models }: { models: ModelChoice[] }): boolean {
  return models.some((model) => model.device === 'cpu');
}
