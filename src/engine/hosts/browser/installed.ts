import { MANIFEST_FILE } from '../../files/folder.ts';
import { PRECISIONS } from '../../model.ts';
import { isFolderId, specKey, splitTag, type ModelSpec, type ModelName } from '../../spec.ts';
import type { Manifest } from '../../files/manifest.ts';

export const MODELS_FOLDER = 'models';

/** Where an adapter looks for a base that is installed already, in order. */
export const BASE_PRECISIONS = [null, 'f32', 'q8', 'q4'] as const;

const FOLDER_NAME = /^([^@]+)@(.+?)(:webgpu)?:(\w+)$/;

export function folderNameOf(spec: ModelSpec): string {
  // WASM and WebGPU read the same files where the precision or the GGUF file is fixed.
  const key = specKey(spec.precision || splitTag(spec.id)[1] ? { ...spec, device: 'wasm' } : spec);
  return encodeURIComponent(key.replace(':wasm:', ':'));
}

/** Holds the copy of a folder that the person added. Its installations lie beside it. */
export function sourceFolderNameOf({ id, revision }: ModelName): string {
  return encodeURIComponent(`${id}@${revision}:source`);
}

/** The spec of a browser's folder, on `device` where either would do. Null for a stray folder. */
export function specOfFolder(name: string, device: ModelSpec['device']): ModelSpec | null {
  const [, id, revision, onGpu, kind] = FOLDER_NAME.exec(decodeURIComponent(name)) ?? [];
  if (!id) return null;
  if (kind === 'auto' && !splitTag(id)[1])
    return { id, revision, device: onGpu ? 'webgpu' : 'wasm', precision: null };
  return { id, revision, device, precision: PRECISIONS.find((each) => each === kind) ?? null };
}

/** Whether the model is on this device, and so loads without the network. */
export async function isInstalled(spec: ModelSpec): Promise<boolean> {
  const own = await soundManifestIn(folderNameOf(spec));
  const source = isFolderId(spec.id) ? await soundManifestIn(sourceFolderNameOf(spec)) : own;
  // An adapter that an earlier version merged into its base holds all the weights itself.
  if (!source?.base || (own && own.route !== 'adapter')) return source !== null;
  const base = { ...spec, ...source.base };
  return isFolderId(base.id) ? isInstalled(base) : (await installedBase(base)) !== null;
}

/** A base as it is installed, if it is, so that an adapter needs no download of it. */
export async function installedBase(wanted: ModelSpec): Promise<ModelSpec | null> {
  for (const precision of wanted.precision ? [wanted.precision] : BASE_PRECISIONS) {
    for (const device of [wanted.device, 'wasm', 'webgpu'] as const) {
      const spec = { ...wanted, device, precision };
      const manifest = await soundManifestIn(folderNameOf(spec));
      if (manifest && manifest.route !== 'export') return spec;
    }
  }
  return null;
}

async function soundManifestIn(name: string): Promise<Partial<Manifest> | null> {
  try {
    const root = await navigator.storage.getDirectory();
    const models = await root.getDirectoryHandle(MODELS_FOLDER);
    const folder = await models.getDirectoryHandle(name);
    const file = await (await folder.getFileHandle(MANIFEST_FILE)).getFile();
    const manifest = JSON.parse(await file.text());
    return manifest.damaged?.length ? null : manifest;
  } catch {
    return null;
  }
}
