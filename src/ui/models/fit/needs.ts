import { findListed, memoryFor, memoryForExport } from '../../../engine/catalogue.ts';
import type { DeviceProfile } from '../../../engine/hosts/browser/device.ts';
import { isFolderId, specKey, type ModelSpec } from '../../../engine/spec.ts';
import { storedCopy, type Situation } from './situation.ts';

// iPhones are reported to kill a tab near this, and do not say how much memory they have.
const PHONE_BYTES = 1.5e9;
const ASSUMED_GB = 8;
// The system and other tabs need the rest.
const USABLE_SHARE = { mobile: 0.35, desktop: 0.6 };

/** An estimate of what all models together may take. No browser tells a GPU's own memory. */
export function memoryBudget({ memoryGb, mobile }: DeviceProfile): number {
  if (mobile && memoryGb === null) return PHONE_BYTES;
  return (memoryGb ?? ASSUMED_GB) * 2 ** 30 * USABLE_SHARE[mobile ? 'mobile' : 'desktop'];
}

/** Null for a model whose size will be known only once it has been fetched. */
export function memoryOf(spec: ModelSpec, situation: Situation): number | null {
  const listed = findListed(spec);
  if (listed) return listed.variant.memoryBytes;
  const copy = storedCopy(spec, situation);
  if (copy?.state !== 'ready' || copy.route === 'adapter') return null;
  if (copy.route === 'export') return memoryForExport(copy.bytes);
  // An added checkpoint's size counts its copy as well as what was quantised from it.
  return isFolderId(spec.id) && copy.route !== 'gguf' ? null : memoryFor(copy.bytes);
}

/** Of those whose size is known. A model that has both roles is loaded once. */
export function memoryOfAll(specs: ModelSpec[], situation: Situation): number {
  return sumOver(specs, (spec) => memoryOf(spec, situation) ?? 0);
}

/** The further storage that installing them takes. */
export function storageOfAll(specs: ModelSpec[], situation: Situation): number {
  return sumOver(specs, (spec) => {
    const copy = storedCopy(spec, situation);
    if (copy?.state === 'ready') return 0;
    return Math.max(0, (findListed(spec)?.variant.storedBytes ?? 0) - (copy?.bytes ?? 0));
  });
}

function sumOver(specs: ModelSpec[], bytesOf: (spec: ModelSpec) => number): number {
  const distinct = new Map(specs.map((spec) => [specKey(spec), spec]));
  return [...distinct.values()].reduce((sum, spec) => sum + bytesOf(spec), 0);
}
