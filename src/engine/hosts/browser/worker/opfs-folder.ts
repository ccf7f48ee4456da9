import { Fault } from '../../../fault.ts';
import { blobFile, type LocalFile, type PartialFile, type Store } from '../../../files/folder.ts';
import { MODELS_FOLDER } from '../installed.ts';

/** Every browser with a private file system has `move`; TypeScript does not know it yet. */
interface MovableHandle extends FileSystemFileHandle {
  move(folder: FileSystemDirectoryHandle, name: string): Promise<void>;
}

interface SharingHandle {
  createSyncAccessHandle(options: { mode: 'read-only' }): Promise<FileSystemSyncAccessHandle>;
}

// The standard's name for a locked file, and Safari's.
const LOCKED = ['NoModificationAllowedError', 'InvalidStateError'];
const RELEASE_PAUSE_MS = 100;
const MAX_RELEASE_PAUSES = 50;

/** Through an access handle, since a writable stream keeps nothing unless it is closed. */
async function openPartial(
  folder: FileSystemDirectoryHandle,
  name: string,
  finishedName: string,
): Promise<PartialFile> {
  const entry = (await folder.getFileHandle(name, { create: true })) as MovableHandle;
  const access = await whenReleased(() => entry.createSyncAccessHandle());
  const partial: PartialFile = {
    size: access.getSize(),
    async read(offset, length) {
      const bytes = new Uint8Array(length);
      access.read(bytes, { at: offset });
      return bytes;
    },
    async append(bytes) {
      // Not every browser throws when the quota is reached.
      if (access.write(unshared(bytes), { at: partial.size }) !== bytes.length) {
        throw new DOMException('The write was cut short.', 'QuotaExceededError');
      }
      partial.size += bytes.length;
    },
    clear: async () => access.truncate((partial.size = 0)),
    async finish() {
      access.flush();
      access.close();
      await whenReleased(() => entry.move(folder, finishedName));
    },
    // An empty one takes no room, and goes with the rest once the model is installed.
    close: async () => access.close(),
  };
  return partial;
}

/** An access handle reads straight from the disk, where a blob's bytes cross from another process. */
function sharedFile(entry: SharingHandle, size: number): LocalFile {
  return {
    size,
    async read(at, length) {
      const access = await whenReleased(() => entry.createSyncAccessHandle({ mode: 'read-only' }));
      try {
        const bytes = new Uint8Array(Math.max(0, Math.min(length, size - at)));
        return bytes.subarray(0, access.read(bytes, { at }));
      } finally {
        access.close();
      }
    },
  };
}

/** Safari writes the whole buffer behind a view, so a view of a part is copied. */
function unshared(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const isWhole = bytes.byteLength === bytes.buffer.byteLength;
  return isWhole ? (bytes as Uint8Array<ArrayBuffer>) : new Uint8Array(bytes);
}

/** A worker that has been ended may let go of its Web Lock a moment before it does of its files. */
async function whenReleased<T>(work: () => Promise<T>): Promise<T> {
  for (let pauses = 0; ; pauses++) {
    try {
      return await work();
    } catch (cause) {
      // WebKitGTK has the method that opens an access handle, but nothing behind it.
      if ((cause as Error).name === 'NotSupportedError') throw cannotWrite();
      if (!LOCKED.includes((cause as Error).name)) throw cause;
      if (pauses === MAX_RELEASE_PAUSES) {
        const message = "This model's files are in use. Close the app's other tabs, and try again.";
        throw new Fault('download-broken', message, { cause });
      }
      await new Promise((resolve) => setTimeout(resolve, RELEASE_PAUSE_MS));
    }
  }
}

function cannotWrite(): Fault {
  return new Fault(
    'storage-full',
    'This browser cannot write a model to storage. Use Chrome, Edge, Firefox, or Safari from version 26.',
  );
}

const DOWNLOAD = /\.[0-9a-f]{8}\.download$/;

/** A model's folder in the origin's private file system. Paths are flattened into names. */
export class OpfsFolder implements Store {
  readonly location = '/installed';
  private readonly handle: FileSystemDirectoryHandle;

  /** Makes the folder if need be. */
  static async open(name: string): Promise<OpfsFolder> {
    if (!globalThis.FileSystemFileHandle?.prototype.createWritable) throw cannotWrite();
    try {
      const models = await modelsFolder();
      return new OpfsFolder(await models.getDirectoryHandle(name, { create: true }));
    } catch (cause) {
      throw new Fault(
        'storage-full',
        'This window may not store files, so it cannot keep a model. Leave private browsing, and open the app on localhost or over HTTPS.',
        { cause },
      );
    }
  }

  /** Every model's folder, by name. There are none in a window that may not store files. */
  static async all(): Promise<Map<string, OpfsFolder>> {
    const folders = new Map<string, OpfsFolder>();
    const models = await modelsFolder().catch(() => null);
    for await (const [name, entry] of models?.entries() ?? []) {
      if (entry.kind === 'directory') folders.set(name, new OpfsFolder(entry));
    }
    return folders;
  }

  static async delete(name: string): Promise<void> {
    await removeEntry(await modelsFolder(), name);
  }

  /** So that two tabs make one download, and nothing is checked or deleted in the middle of one. */
  static async exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    return navigator.locks.request(`install:${name}`, work);
  }

  private constructor(handle: FileSystemDirectoryHandle) {
    this.handle = handle;
  }

  async blob(name: string): Promise<Blob | null> {
    const file = await this.file(this.flat(name));
    // A write that never finished leaves an empty file.
    return file?.size ? file : null;
  }

  async open(name: string): Promise<LocalFile | null> {
    const blob = await this.blob(name);
    // Elsewhere an access handle shuts out every other reader.
    if (!blob || !('mode' in FileSystemSyncAccessHandle.prototype)) return blob && blobFile(blob);
    return sharedFile(await this.handle.getFileHandle(this.flat(name)), blob.size);
  }

  async write(
    name: string,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  ): Promise<void> {
    const entry = await this.handle.getFileHandle(this.flat(name), { create: true });
    const writable = await whenReleased(() => entry.createWritable());
    try {
      for await (const chunk of chunks) await writable.write(unshared(chunk));
      await writable.close();
    } catch (error) {
      await writable.abort().catch(() => {});
      throw error;
    }
  }

  remove(name: string): Promise<void> {
    return removeEntry(this.handle, this.flat(name));
  }

  async resume(name: string, version: string): Promise<PartialFile> {
    const own = `${this.flat(name)}.${version}.download`;
    for (const entry of await this.entries(name)) {
      if (entry !== own) await removeEntry(this.handle, entry);
    }
    return openPartial(this.handle, own, this.flat(name));
  }

  async heldBytes(name?: string): Promise<number> {
    const files = await Promise.all((await this.entries(name)).map((entry) => this.file(entry)));
    return files.reduce((sum, file) => sum + (file?.size ?? 0), 0);
  }

  async freeBytes(): Promise<number> {
    const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
    return Math.max(0, quota - usage);
  }

  empty(): Promise<void> {
    return this.keepOnly([]);
  }

  async keepOnly(names: string[]): Promise<void> {
    const kept = new Set(names.map((name) => this.flat(name)));
    for (const entry of await this.entries()) {
      if (!kept.has(entry)) await removeEntry(this.handle, entry);
    }
  }

  /** Of one file, with its unfinished downloads, or of all. */
  async entries(name?: string): Promise<string[]> {
    const entries: string[] = [];
    for await (const entry of this.handle.keys()) {
      if (!name || entry.replace(DOWNLOAD, '') === this.flat(name)) entries.push(entry);
    }
    return entries;
  }

  private file(entry: string): Promise<File | null> {
    return this.handle
      .getFileHandle(entry)
      .then((handle) => handle.getFile())
      .catch(() => null);
  }

  private flat(path: string): string {
    return path.replaceAll('/', '--');
  }
}

async function modelsFolder(): Promise<FileSystemDirectoryHandle> {
  const root = await navigator.storage.getDirectory();
  return root.getDirectoryHandle(MODELS_FOLDER, { create: true });
}

async function removeEntry(folder: FileSystemDirectoryHandle, name: string): Promise<void> {
  await whenReleased(() => folder.removeEntry(name, { recursive: true })).catch((error: Error) => {
    if (error.name !== 'NotFoundError') throw error;
  });
}
