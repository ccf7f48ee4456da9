import { MANIFEST_FILE } from '../engine/files/folder.ts';
import { PRECISIONS } from '../engine/model.ts';
import { isFolderId, specKey, type ModelSpec, type ModelName } from '../engine/spec.ts';

export const MODELS_FOLDER = 'models';

const FOLDER_NAME = /^([^@]+)@(.+?)(:webgpu)?:(\w+)$/;

export function folderNameOf(spec: ModelSpec): string {
  // WASM and WebGPU read the same files where the precision is fixed.
  const key = specKey(spec.precision ? { ...spec, device: 'wasm' } : spec);
  return encodeURIComponent(key.replace(':wasm:', ':'));
}

/** Holds the copy of a folder that the person added. Its conversions lie beside it. */
export function sourceFolderNameOf({ id, revision }: ModelName): string {
  return encodeURIComponent(`${id}@${revision}:source`);
}

/** The spec of a browser's folder, on `device` where either would do. Null for a stray folder. */
export function specOfFolder(name: string, device: ModelSpec['device']): ModelSpec | null {
  const [, id, revision, onGpu, kind] = FOLDER_NAME.exec(decodeURIComponent(name)) ?? [];
  if (!id) return null;
  if (kind === 'auto') return { id, revision, device: onGpu ? 'webgpu' : 'wasm', precision: null };
  return { id, revision, device, precision: PRECISIONS.find((each) => each === kind) ?? null };
}

/** Whether the model is on this device, and so loads without the network. */
export async function isInstalled(spec: ModelSpec): Promise<boolean> {
  const own = await soundManifestIn(folderNameOf(spec));
  if (!isFolderId(spec.id)) return own !== null;
  const source = await soundManifestIn(sourceFolderNameOf(spec));
  // Until an adapter is merged, its base may have to be downloaded.
  return source !== null && (own !== null || !source.base);
}

async function soundManifestIn(name: string): Promise<{ base?: unknown } | null> {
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
