import { EMBEDDER_FILES, EMBEDDER_FOLDER } from '../../external/embeddings/spec.ts';
import { MODELS_FOLDER } from './installed.ts';
import { MANIFEST_FILE } from '../../files/folder.ts';

/** Whether the embedder loads without the network. It starts no worker. */
export async function isEmbedderStored(): Promise<boolean> {
  try {
    const root = await navigator.storage.getDirectory();
    const models = await root.getDirectoryHandle(MODELS_FOLDER);
    const folder = await models.getDirectoryHandle(EMBEDDER_FOLDER);
    const open = async (path: string): Promise<File> =>
      (await folder.getFileHandle(path.replaceAll('/', '--'))).getFile();
    const { files, damaged } = JSON.parse(await (await open(MANIFEST_FILE)).text());
    if (damaged?.length) return false;
    const held = await Promise.all(EMBEDDER_FILES.map(open));
    return EMBEDDER_FILES.every((path, at) => held[at].size === files[path].size);
  } catch {
    return false;
  }
}
