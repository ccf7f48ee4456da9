import { offersFor, type ModelOffer } from '../../models/catalogue.ts';
import { detectDevice, type DeviceProfile } from '../../models/device.ts';
import type { ModelSpec } from '../../models/spec.ts';
import { preferences } from '../preferences.svelte.ts';

let detected = $state.raw<DeviceProfile | null>(null);
void detectDevice().then((profile) => (detected = profile));

/** Null and empty for the moment that detection takes. */
export const device = {
  get hasGpu(): boolean {
    return Boolean(detected?.gpu);
  },
  /** Without the GPU, if the person has turned it off. */
  get profile(): DeviceProfile | null {
    return detected && !preferences.current.useGpu ? { ...detected, gpu: null } : detected;
  },
  get offers(): ModelOffer[] {
    return this.profile ? offersFor(this.profile) : [];
  },
};

/** How this device would run a hub model. */
export function specFor({ id, revision }: Pick<ModelSpec, 'id' | 'revision'>): ModelSpec {
  const listed = device.offers.find(({ spec }) => spec.id === id)?.spec;
  const usual = device.profile?.gpu ? 'webgpu' : 'wasm';
  return { device: usual, precision: null, ...listed, id, revision };
}
