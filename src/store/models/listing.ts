import { messageOf } from '../../engine/fault.ts';
import { MODELS_FOLDER } from '../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../engine/hosts/browser/stored-models.ts';

/** The models that this browser stores, and the space that is left for more. */
export interface StorageListing {
  models: StoredModel[];
  freeBytes: number | null;
  /** This says why the models could not be listed, if they could not. */
  fault: string | null;
}

export async function listStorage(): Promise<StorageListing> {
  const [listed, freeBytes] = await Promise.all([list(), measureFreeBytes()]);
  return { ...listed, freeBytes };
}

async function list(): Promise<Omit<StorageListing, 'freeBytes'>> {
  try {
    if (!(await mayHoldModels())) return { models: [], fault: null };
    const { listModels } = await import('../../engine/hosts/browser/stored-models.ts');
    return { models: await listModels(), fault: null };
  } catch (error) {
    return { models: [], fault: messageOf(error) };
  }
}

/** This cheap check saves a first visit from loading the code that lists models. */
async function mayHoldModels(): Promise<boolean> {
  const [folder, cacheNames] = await Promise.all([
    // WebKitGTK has no such object.
    navigator.storage
      ?.getDirectory()
      .then((root) => root.getDirectoryHandle(MODELS_FOLDER))
      .catch(() => null),
    caches.keys().catch(() => []),
  ]);
  return Boolean(folder) || cacheNames.some((name) => name.startsWith('webllm/'));
}

async function measureFreeBytes(): Promise<number | null> {
  const estimate = await navigator.storage?.estimate().catch(() => null);
  return estimate?.quota ? Math.max(0, estimate.quota - (estimate.usage ?? 0)) : null;
}
