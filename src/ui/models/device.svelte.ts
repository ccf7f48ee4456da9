import { detectDevice, type DeviceProfile } from '../../engine/hosts/browser/device.ts';
import { mirrorModels } from '../../engine/hosts/mirror.ts';
import type { ModelSpec, ModelName } from '../../engine/spec.ts';
import { preferences } from '../preferences.svelte.ts';
import { offersFor, specFor as specIn, type Offer } from './fit/offers.ts';
import type { Situation } from './fit/situation.ts';
import { library } from './library.svelte.ts';
import { nonsense } from './nonsense.svelte.ts';

// On a network that swallows requests, the recommendation must not wait for the server.
const ROOM_WAIT_MS = 1500;

let detected = $state.raw<DeviceProfile | null>(null);
let room = $state.raw<ModelName[] | null>(null);

/** A server that has gone out of reach leaves its list standing. */
export async function askRoom(): Promise<void> {
  room = (await mirrorModels()) ?? room;
}

const detection = Promise.all([
  detectDevice(),
  Promise.race([askRoom(), new Promise((resolve) => setTimeout(resolve, ROOM_WAIT_MS))]),
]);
void detection.then(([profile]) => (detected = profile));

const UNKNOWN_DEVICE: DeviceProfile = {
  hasWebGpu: false,
  adapter: null,
  gpu: null,
  threads: 1,
  isolated: false,
  memoryGb: null,
  mobile: false,
};

export const device = {
  get hasGpu(): boolean {
    return Boolean(detected?.gpu);
  },
  /** Null for the moment that detection takes. Without the GPU, if the person has turned it off. */
  get profile(): DeviceProfile | null {
    return detected && !preferences.current.useGpu ? { ...detected, gpu: null } : detected;
  },
  get situation(): Situation {
    const { shelf } = library;
    return {
      profile: this.profile ?? UNKNOWN_DEVICE,
      freeBytes: shelf?.freeBytes ?? null,
      stored: shelf?.models ?? [],
      room,
      nonsense: nonsense.routes,
      used: preferences.current.usedModels,
    };
  },
  /** The recommended one first; none until the device is known. */
  get offers(): Offer[] {
    return detected ? offersFor(this.situation) : [];
  },
};

/** How this device would run a hub model or an added folder. */
export function specFor(name: ModelName): ModelSpec {
  return specIn(name, device.situation);
}
