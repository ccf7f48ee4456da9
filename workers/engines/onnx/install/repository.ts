import { downloadFromHub, sizeOnHub, type HubAddress } from '../../../../src/models/hub.ts';
import type { Folder } from '../folder.ts';

/** Where a model's files come from: the hub, or a folder that the person chose. */
export interface Repository {
  readonly name: string;
  /** Where files lie once they are pulled. */
  readonly folder: Folder;
  /** Null for a file that it lacks. */
  size(file: string): Promise<number | null>;
  /** Brings a file into the folder unless it is there already; false for one that it lacks. */
  pull(file: string, onBytes?: (count: number) => void): Promise<boolean>;
  /** Forgets a pulled file. A person's own files are never touched. */
  discard(file: string): Promise<void>;
}

export function localRepository(folder: Folder): Repository {
  return {
    name: folder.location,
    folder,
    size: async (file) => (await folder.open(file))?.size ?? null,
    pull: async (file) => (await folder.open(file)) !== null,
    discard: async () => {},
  };
}

export function hubRepository(address: HubAddress, folder: Folder): Repository {
  return {
    name: address.revision === 'main' ? address.id : `${address.id}@${address.revision}`,
    folder,
    size: async (file) => (await folder.open(file))?.size ?? sizeOnHub(address, file),
    discard: (file) => folder.remove(file),
    async pull(file, onBytes) {
      const held = await folder.open(file);
      if (held) {
        onBytes?.(held.size);
        return true;
      }
      const download = await downloadFromHub(address, file);
      if (download) await folder.write(file, counted(download.chunks, onBytes));
      return download !== null;
    },
  };
}

async function* counted(
  chunks: AsyncIterable<Uint8Array>,
  onBytes?: (count: number) => void,
): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    onBytes?.(chunk.length);
    yield chunk;
  }
}
