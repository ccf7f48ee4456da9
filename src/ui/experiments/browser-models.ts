import type { ModelChoice } from '../../lab/experiment/experiment.ts';
import { isHubId, type ModelSpec } from '../../models/spec.ts';
import { device } from '../models/device.svelte.ts';

/** How this device would run a hub model. */
export function specFor({ id, revision }: Pick<ModelSpec, 'id' | 'revision'>): ModelSpec {
  const listed = device.offers.find(({ spec }) => spec.id === id)?.spec;
  const usual = device.profile?.gpu ? 'webgpu' : 'wasm';
  return { device: usual, precision: null, ...listed, id, revision };
}

/** A model of any run as this browser can load it; null for a folder on the command line's disk. */
export function inBrowser(choice: ModelChoice): ModelSpec | null {
  if (choice.device !== 'cpu') return choice;
  return isHubId(choice.id) ? specFor(choice) : null;
}

export function ranOnCommandLine({ models }: { models: ModelChoice[] }): boolean {
  return models.some((model) => model.device === 'cpu');
}
