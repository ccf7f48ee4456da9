import { createSubscriber } from 'svelte/reactivity';
import { detectDevice, type DeviceProfile } from '../../engine/hosts/browser/device.ts';
import { mirrorModels } from '../../engine/hosts/mirror.ts';
import { specKey, type ModelName, type ModelSpec } from '../../engine/spec.ts';
import { readNote, writeNote } from '../../engine/hosts/browser/notes.ts';
import { gaveBadLogits, type Route, type Situation } from '../../store/models/fit.ts';
import { listStorage, type StorageListing } from '../../store/models/listing.ts';
import { offersFor, specFor as specIn, type Offer } from '../../store/models/offers.ts';
import { preferences } from '../preferences.svelte.ts';

let listing = $state.raw<StorageListing | null>(null);
let isWatched = false;
let latestRefresh = 0;

const watch = createSubscriber(() => {
  const refresh = (): void => void library.refresh();
  isWatched = true;
  refresh();
  // Another tab may have added or deleted a model.
  addEventListener('focus', refresh);
  return () => {
    isWatched = false;
    removeEventListener('focus', refresh);
  };
});

/** The models in this browser. Listing them takes a worker, so it is done only while they are shown. */
export const library = {
  /** This is null until the first listing has finished. */
  get listing(): StorageListing | null {
    watch();
    return listing;
  },

  async refresh(): Promise<void> {
    if (!isWatched) return;
    const refresh = ++latestRefresh;
    const fresh = await listStorage();
    if (refresh === latestRefresh) listing = fresh;
  },
};

const NONSENSE_NOTE = 'nonsense';
const WAIVED_NOTE = 'test-waived';

const waived = (): string[] => readNote<string[]>(WAIVED_NOTE) ?? [];
const readRoutes = (): Route[] => readNote<Route[]>(NONSENSE_NOTE) ?? [];

let routes = $state.raw(readRoutes());
addEventListener('storage', () => (routes = readRoutes()));

/** The routes that have given NaN, flat or wrong logits on this device. None is recommended again. */
export const nonsense = {
  get routes(): Route[] {
    return routes;
  },

  note({ id, revision, device, precision }: Route): void {
    const route = { id, revision, device, precision };
    if (!gaveBadLogits(route, routes)) writeNote(NONSENSE_NOTE, (routes = [...routes, route]));
  },

  /** The self-test's limits are estimates, so a person may use a model that has failed it. */
  waiveTest(spec: ModelSpec): void {
    writeNote(WAIVED_NOTE, [...waived(), specKey(spec)]);
  },

  isWaived(spec: ModelSpec): boolean {
    return waived().includes(specKey(spec));
  },

  forget(): void {
    routes = [];
    writeNote(NONSENSE_NOTE, null);
    writeNote(WAIVED_NOTE, null);
  },
};

// On a network that swallows requests, the recommendation must not wait for the server.
const CLASSROOM_WAIT_MS = 1500;

let detected = $state.raw<DeviceProfile | null>(null);
let classroom = $state.raw<ModelName[] | null>(null);

/** If the server cannot be reached, its last list of models is kept. */
export async function refreshClassroomModels(): Promise<void> {
  classroom = (await mirrorModels()) ?? classroom;
}

const detection = Promise.all([
  detectDevice(),
  Promise.race([
    refreshClassroomModels(),
    new Promise((resolve) => setTimeout(resolve, CLASSROOM_WAIT_MS)),
  ]),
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

/** What is known of this device, as reactive state. */
export const device = {
  get hasGpu(): boolean {
    return Boolean(detected?.gpu);
  },
  /** The profile is null until detection ends. It has no GPU if the person has turned that off. */
  get profile(): DeviceProfile | null {
    return detected && !preferences.current.useGpu ? { ...detected, gpu: null } : detected;
  },
  get situation(): Situation {
    const stored = library.listing;
    return {
      profile: this.profile ?? UNKNOWN_DEVICE,
      freeBytes: stored?.freeBytes ?? null,
      stored: stored?.models ?? [],
      classroom,
      nonsense: nonsense.routes,
      used: preferences.current.usedModels,
    };
  },
  /** The recommended offer comes first. There are none until the device is known. */
  get offers(): Offer[] {
    return detected ? offersFor(this.situation) : [];
  },
};

/** Chooses the device and precision for a hub model or an added folder. */
export function specFor(name: ModelName): ModelSpec {
  return specIn(name, device.situation);
}
