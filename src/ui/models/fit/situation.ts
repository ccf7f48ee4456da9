import { findListed, listingOfId } from '../../../engine/catalogue.ts';
import type { DeviceProfile } from '../../../engine/hosts/browser/device.ts';
import { folderNameOf } from '../../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../../engine/hosts/browser/stored-models.ts';
import {
  isFolderId,
  isMlcBuild,
  splitTag,
  type ModelSpec,
  type ModelName,
} from '../../../engine/spec.ts';

/** A model on a processor. Its id tells the engine. */
export type Route = Pick<ModelSpec, 'id' | 'revision' | 'device'> & Partial<ModelSpec>;

/** All that decides which models to offer. */
export interface Situation {
  profile: DeviceProfile;
  /** Null where the browser does not say. */
  freeBytes: number | null;
  stored: StoredModel[];
  /** The only models that a classroom's server hands out; null anywhere else. */
  room: ModelName[] | null;
  /** Routes that have computed nonsense on this device. */
  nonsense: Route[];
  /** Models that have loaded before. */
  used: ModelSpec[];
}

export function engineOf({ id }: Pick<ModelSpec, 'id'>): string {
  if (isMlcBuild(id)) return 'WebLLM';
  return listingOfId(id)?.variant.source === 'export' ? 'ONNX Runtime' : 'Second Thought’s engine';
}

export function processorOf({ device }: Pick<ModelSpec, 'device'>): 'GPU' | 'CPU' {
  return device === 'webgpu' ? 'GPU' : 'CPU';
}

function isSameName(a: ModelName, b: ModelName): boolean {
  return a.id === b.id && a.revision === b.revision;
}

/** A classroom's server lists repositories, whichever of their GGUF files it has. */
export function isInRoom({ id, revision }: ModelName, { room }: Situation): boolean {
  const isSame = (name: ModelName): boolean =>
    splitTag(name.id)[0] === splitTag(id)[0] && name.revision === revision;
  return room?.some(isSame) ?? false;
}

/** Whether the two load from one entry of the library. */
export function shareFiles(a: ModelSpec, b: ModelSpec): boolean {
  if (!isSameName(a, b)) return false;
  return isFolderId(a.id) || isMlcBuild(a.id) || folderNameOf(a) === folderNameOf(b);
}

export function storedCopy(spec: ModelSpec, { stored }: Situation): StoredModel | null {
  return stored.find((model) => shareFiles(model.spec, spec)) ?? null;
}

export function computedNonsense(route: Route, nonsense: Route[]): boolean {
  return nonsense.some((failed) => failed.device === route.device && tellsAgainst(failed, route));
}

/**
 * A catalogue model is sound, so on a GPU its fault lies in the engine's kernels. Any other fault may
 * lie in the model. Sums that overflow in 16 bits say nothing of those in 32.
 */
function tellsAgainst(failed: Route, route: Route): boolean {
  const isHalf = ({ precision }: Route): boolean => precision?.endsWith('f16') ?? false;
  if (isHalf(failed) && route.precision && !isHalf(route)) return false;
  const blamesEngine = failed.device === 'webgpu' && listingOfId(failed.id) !== undefined;
  return blamesEngine ? engineOf(failed) === engineOf(route) : isSameName(failed, route);
}

/** Moves a model to the CPU where there is no GPU to use, if its files serve there too. */
export function onAllowedDevice(spec: ModelSpec, { gpu }: DeviceProfile): ModelSpec {
  const onCpu = { ...spec, device: 'wasm' } as const;
  const servesCpu = findListed(spec)
    ? findListed(onCpu) !== null
    : !isMlcBuild(spec.id) && shareFiles(spec, onCpu);
  return !gpu && servesCpu ? onCpu : spec;
}
