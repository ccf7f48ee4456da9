import { EMBEDDER_FOLDER, isEmbedder } from '../../../external/embeddings/spec.ts';
import { MANIFEST_FILE, readJson, writeJson } from '../../../files/folder.ts';
import {
  changedFiles,
  isRewritten,
  missingFiles,
  PROGRESS_FILE,
  readManifest,
  type Inventory,
} from '../../../files/manifest.ts';
import { isFolderId, type ByteListener, type ModelSpec, type Verdict } from '../../../spec.ts';
import { folderNameOf, isInstalled, sourceFolderNameOf, specOfFolder } from '../installed.ts';
import type { StoredModel } from '../stored-models.ts';
import { readInventory } from './added-folder.ts';
import { OpfsFolder } from './opfs-folder.ts';

/** One of the folders that a model takes up. An added folder has one more for each installation. */
interface Part {
  name: string;
  folder: OpfsFolder;
}

// A model that was refused leaves no more than its config behind.
const MIN_LISTED_BYTES = 1e6;

export async function listModels(
  device: ModelSpec['device'],
): Promise<Omit<StoredModel, 'name'>[]> {
  const listed = [...(await findModels(device)).values()].map(({ spec, parts }) =>
    // It may be deleted meanwhile.
    describe(spec, parts).catch((error: Error) => {
      if (error.name !== 'NotFoundError') throw error;
      return null;
    }),
  );
  return (await Promise.all(listed)).filter((model) => model !== null);
}

export async function deleteModel(spec: ModelSpec): Promise<void> {
  for (const { name } of await partsOf(spec)) await deleteFolder(name);
}

export async function eraseAllModels(): Promise<void> {
  for (const { spec } of (await findModels('wasm')).values()) await deleteModel(spec);
  if ((await OpfsFolder.all()).has(EMBEDDER_FOLDER)) await deleteFolder(EMBEDDER_FOLDER);
}

/** Notes what it finds, so that the list shows it and the next load repairs it. */
export async function verifyModel(spec: ModelSpec, onProgress: ByteListener): Promise<Verdict> {
  const parts = await partsOf(spec);
  const inventories = await Promise.all(parts.map((part) => inventoryOf(spec, part)));
  const records = inventories.flatMap((inventory) => Object.values(inventory?.files ?? {}));
  const total = records.reduce((sum, record) => sum + (record?.size ?? 0), 0);
  const verdict: Verdict = { damaged: [], unchecked: [] };
  let done = 0;
  for (const part of parts) {
    await OpfsFolder.exclusively(part.name, async () => {
      const inventory = await inventoryOf(spec, part);
      if (!inventory) return;
      const damaged = await changedFiles(part.folder, inventory.files, (count) => {
        done += count;
        onProgress({ done, total: Math.max(done, total) });
      });
      if (damaged.join() !== inventory.damaged.join()) {
        await writeJson(part.folder, MANIFEST_FILE, { ...inventory, damaged });
      }
      const unrecorded = Object.keys(inventory.files).filter((name) => !inventory.files[name]);
      verdict.damaged.push(...damaged);
      verdict.unchecked.push(...unrecorded.filter((name) => !damaged.includes(name)));
    });
  }
  return verdict;
}

async function findModels(
  device: ModelSpec['device'],
): Promise<Map<string, { spec: ModelSpec; parts: Part[] }>> {
  const models = new Map<string, { spec: ModelSpec; parts: Part[] }>();
  for (const [name, folder] of await OpfsFolder.all()) {
    const found = specOfFolder(name, device);
    if (!found) continue;
    const spec = isFolderId(found.id) ? { ...found, device, precision: null } : found;
    const model = models.get(mainFolderOf(spec)) ?? { spec, parts: [] };
    model.parts.push({ name, folder });
    models.set(mainFolderOf(spec), model);
  }
  return models;
}

async function partsOf(spec: ModelSpec): Promise<Part[]> {
  const model = (await findModels(spec.device)).get(mainFolderOf(spec));
  if (model || !isEmbedder(spec)) return model?.parts ?? [];
  const folder = (await OpfsFolder.all()).get(EMBEDDER_FOLDER);
  return folder ? [{ name: EMBEDDER_FOLDER, folder }] : [];
}

function mainFolderOf(spec: ModelSpec): string {
  return isFolderId(spec.id) ? sourceFolderNameOf(spec) : folderNameOf(spec);
}

/** Of the files that lie in this very part. Null where it is unfinished. */
async function inventoryOf(spec: ModelSpec, { name, folder }: Part): Promise<Inventory | null> {
  if (name === sourceFolderNameOf(spec) || name === EMBEDDER_FOLDER) return readInventory(folder);
  const manifest = await readManifest(folder);
  // An added model runs from where it was copied to, unless its weights were rewritten.
  return isFolderId(spec.id) && manifest && !isRewritten(manifest) ? null : manifest;
}

async function describe(spec: ModelSpec, parts: Part[]): Promise<Omit<StoredModel, 'name'> | null> {
  let [bytes, isDamaged] = [0, false];
  let main: Inventory | null = null;
  let download: StoredModel['download'] = null;
  for (const part of parts) {
    const inventory = await inventoryOf(spec, part);
    bytes += await part.folder.heldBytes();
    download ??= await downloadOf(part.folder);
    if (!inventory) continue;
    isDamaged ||= (await missingFiles(part.folder, inventory)).length > 0;
    if (part.name === mainFolderOf(spec)) main = inventory;
  }
  if (!main && !download && bytes < MIN_LISTED_BYTES) return null;
  const isAdded = isFolderId(spec.id);
  const isWhole = main !== null && (!main.base || (await isInstalled(spec)));
  const manifests = await Promise.all(parts.map(({ folder }) => readManifest(folder)));
  const manifest = manifests.find((each) => each !== null);
  const isGguf = Object.keys(main?.files ?? {}).some((name) => /\.gguf$/i.test(name));
  return {
    spec,
    bytes,
    state: isDamaged ? 'damaged' : isWhole ? 'ready' : 'incomplete',
    download: isWhole ? null : download,
    hashesChecked: !isAdded && manifest?.unchecked?.length === 0,
    route: manifest?.route ?? (isGguf ? 'gguf' : null),
    // An adapter has the precision of its base.
    precision: manifest && manifest.route !== 'adapter' ? manifest.precision : null,
    base: main?.base ?? null,
  };
}

async function downloadOf(folder: OpfsFolder): Promise<StoredModel['download']> {
  const { total } = (await readJson(folder, PROGRESS_FILE).catch(() => null)) ?? {};
  if (typeof total !== 'number' || total === 0) return null;
  let held = 0;
  for (const name of await folder.entries()) {
    // A checkpoint that is quantised as it arrives is not kept, but how far it got is noted.
    if (name.endsWith('.progress.json')) {
      held += Number((await readJson(folder, name).catch(() => null))?.offset ?? 0);
    } else if (name !== PROGRESS_FILE && !name.includes('.quantised-')) {
      held += (await folder.blob(name))?.size ?? 0;
    }
  }
  return { done: Math.min(held, total), total };
}

function deleteFolder(name: string): Promise<void> {
  return OpfsFolder.exclusively(name, () => OpfsFolder.delete(name));
}
