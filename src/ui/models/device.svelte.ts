import { createSubscriber } from 'svelte/reactivity';
import { messageOf } from '../../engine/fault.ts';
import { detectDevice, type DeviceProfile } from '../../engine/hosts/browser/device.ts';
import { mirrorModels } from '../../engine/hosts/browser/hub-address.ts';
import { MODELS_FOLDER } from '../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../engine/hosts/browser/library-types.ts';
import { specKey, type ModelName, type ModelSpec } from '../../engine/spec.ts';
import { readNote, writeNote } from '../../store/models/device-notes.ts';
import { gaveBadLogits, type Route, type Situation } from '../../store/models/fit.ts';
import { offersFor, specFor as specIn, type Offer } from '../../store/models/offers.ts';
import { preferences } from '../preferences.svelte.ts';

interface Shelf {
  models: StoredModel[];
  freeBytes: number | null;
  /** Why the models could not be listed. */
  fault: string | null;
}

let shelf = $state.raw<Shelf | null>(null);
let isWatched = false;
let looks = 0;

const watch = createSubscriber(() => {
  // Another tab may have added or deleted a model.
  const look = (): void => void library.refresh();
  isWatched = true;
  look();
  addEventListener('focus', look);
  return () => {
    isWatched = false;
    removeEventListener('focus', look);
  };
});

/** The models in this browser. Listing them takes a worker, so it is done only while they are shown. */
export const library = {
  /** Null until the first look. */
  get shelf(): Shelf | null {
    watch();
    return shelf;
  },

  async refresh(): Promise<void> {
    if (!isWatched) return;
    const look = ++looks;
    const [listed, freeBytes] = await Promise.all([list(), measureFreeBytes()]);
    if (look === looks) shelf = { ...listed, freeBytes };
  },
};

async function list(): Promise<Omit<Shelf, 'freeBytes'>> {
  try {
    if (!(await mayHoldModels())) return { models: [], fault: null };
    const { listModels } = await import('../../engine/hosts/browser/library.ts');
    return { models: await listModels(), fault: null };
  } catch (error) {
    return { models: [], fault: messageOf(error) };
  }
}

/** Spares a first visit the library's code. */
async function mayHoldModels(): Promise<boolean> {
  const [folder, cacheNames] = await Promise.all([
    navigator.storage
      .getDirectory()
      .then((root) => root.getDirectoryHandle(MODELS_FOLDER))
      .catch(() => null),
    caches.keys().catch(() => []),
  ]);
  return folder !== null || cacheNames.some((name) => name.startsWith('webllm/'));
}

async function measureFreeBytes(): Promise<number | null> {
  const estimate = await navigator.storage.estimate().catch(() => null);
  return estimate?.quota ? Math.max(0, estimate.quota - (estimate.usage ?? 0)) : null;
}

const NOTE = 'nonsense';
const WAIVED_NOTE = 'test-waived';

const waived = (): string[] => readNote<string[]>(WAIVED_NOTE) ?? [];
const read = (): Route[] => readNote<Route[]>(NOTE) ?? [];

let routes = $state.raw(read());
addEventListener('storage', () => (routes = read()));

/** The routes that have computed nonsense on this device. None of them is recommended again. */
export const nonsense = {
  get routes(): Route[] {
    return routes;
  },

  note({ id, revision, device, precision }: Route): void {
    const route = { id, revision, device, precision };
    if (!gaveBadLogits(route, routes)) writeNote(NOTE, (routes = [...routes, route]));
  },

  /** The test's limits are estimates, so a person may use a model that has failed it. */
  waiveTest(spec: ModelSpec): void {
    writeNote(WAIVED_NOTE, [...waived(), specKey(spec)]);
  },

  isWaived(spec: ModelSpec): boolean {
    return waived().includes(specKey(spec));
  },

  forget(): void {
    routes = [];
    writeNote(NOTE, null);
    writeNote(WAIVED_NOTE, null);
  },
};

// On a network that swallows requests, the recommendation must not wait for the server.
const CLASSROOM_WAIT_MS = 1500;

let detected = $state.raw<DeviceProfile | null>(null);
let room = $state.raw<ModelName[] | null>(null);

/** A server that has gone out of reach leaves its list standing. */
export async function refreshClassroomModels(): Promise<void> {
  room = (await mirrorModels()) ?? room;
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
