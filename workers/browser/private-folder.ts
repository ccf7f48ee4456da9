import { MODELS_FOLDER } from '../../src/models/installed.ts';
import { Fault } from '../../src/reflection/fault.ts';
import type { Folder, LocalFile } from '../engines/onnx/folder.ts';

/** A model's folder in the origin's private file system. Paths are flattened into names. */
export class PrivateFolder implements Folder {
  readonly location = '/installed';
  private readonly handle: FileSystemDirectoryHandle;

  static async open(name: string): Promise<PrivateFolder> {
    if (!globalThis.FileSystemFileHandle?.prototype.createWritable) {
      throw new Fault(
        'storage-full',
        'This browser cannot write a model to storage. Update it (Safari needs version 26), or use another.',
      );
    }
    try {
      const root = await navigator.storage.getDirectory();
      const models = await root.getDirectoryHandle(MODELS_FOLDER, { create: true });
      return new PrivateFolder(await models.getDirectoryHandle(name, { create: true }));
    } catch (cause) {
      throw new Fault(
        'storage-full',
        'This window may not store files, so it cannot keep a model. Leave private browsing, and open the app on localhost or over HTTPS.',
        { cause },
      );
    }
  }

  private constructor(handle: FileSystemDirectoryHandle) {
    this.handle = handle;
  }

  async blob(name: string): Promise<Blob | null> {
    const entry = await this.handle.getFileHandle(flat(name)).catch(() => null);
    const file = await entry?.getFile();
    // A write that never finished leaves an empty file.
    return file?.size ? file : null;
  }

  async open(name: string): Promise<LocalFile | null> {
    const blob = await this.blob(name);
    if (!blob) return null;
    return {
      size: blob.size,
      read: async (offset, length) =>
        new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
    };
  }

  async write(
    name: string,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  ): Promise<void> {
    const entry = await this.handle.getFileHandle(flat(name), { create: true });
    const writable = await entry.createWritable();
    try {
      for await (const chunk of chunks) await writable.write(chunk as Uint8Array<ArrayBuffer>);
      await writable.close();
    } catch (error) {
      await writable.abort().catch(() => {});
      throw error;
    }
  }

  async remove(name: string): Promise<void> {
    await this.handle.removeEntry(flat(name)).catch(() => {});
  }

  async heldBytes(): Promise<number> {
    let bytes = 0;
    for await (const entry of this.handle.values()) {
      if (entry.kind === 'file') bytes += (await entry.getFile()).size;
    }
    return bytes;
  }

  async empty(): Promise<void> {
    const names: string[] = [];
    for await (const name of this.handle.keys()) names.push(name);
    for (const name of names) await this.remove(name);
  }
}

function flat(path: string): string {
  return path.replaceAll('/', '--');
}
