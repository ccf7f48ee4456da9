import { specKey, type ModelSpec } from './spec.ts';

export const MODELS_FOLDER = 'models';
/** Written last, so a folder that lacks it holds an unfinished download. */
export const MANIFEST_FILE = 'second-thought.json';

export function folderNameOf(spec: ModelSpec): string {
  // WASM and WebGPU read the same files where the precision is fixed.
  const key = specKey(spec.precision ? { ...spec, device: 'wasm' } : spec);
  return encodeURIComponent(key.replace(':wasm:', ':'));
}

/** Whether the model is on this device, and so loads without the network. */
export async function isInstalled(spec: ModelSpec): Promise<boolean> {
  try {
    const root = await navigator.storage.getDirectory();
    const models = await root.getDirectoryHandle(MODELS_FOLDER);
    const folder = await models.getDirectoryHandle(folderNameOf(spec));
    return (await (await folder.getFileHandle(MANIFEST_FILE)).getFile()).size > 0;
  } catch {
    return false;
  }
}
