import { createSubscriber } from 'svelte/reactivity';
import { MODELS_FOLDER } from '../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../engine/hosts/browser/stored-models.ts';
import { messageOf } from '../../engine/fault.ts';

interface CachedRevision {
  models: StoredModel[];
  freeBytes: number | null;
  /** Why the models could not be listed. */
  fault: string | null;
}

let shelf = $state.raw<CachedRevision | null>(null);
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
  get shelf(): CachedRevision | null {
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

async function list(): Promise<Omit<CachedRevision, 'freeBytes'>> {
  try {
    if (!(await mayHoldModels())) return { models: [], fault: null };
    const { listModels } = await import('../../engine/hosts/browser/stored-models.ts');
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
