import { Fault } from '../../../fault.ts';
import type { PartialFile } from '../../../files/folder.ts';

/** Every browser with a private file system has `move`; TypeScript does not know it yet. */
interface MovableHandle extends FileSystemFileHandle {
  move(folder: FileSystemDirectoryHandle, name: string): Promise<void>;
}

// The standard's name for a locked file, and Safari's.
const LOCKED = ['NoModificationAllowedError', 'InvalidStateError'];
const RELEASE_PAUSE_MS = 100;
const MAX_RELEASE_PAUSES = 50;

/** Through an access handle, since a writable stream keeps nothing unless it is closed. */
export async function openPartial(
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

/** Safari writes the whole buffer behind a view, so a view of a part is copied. */
export function unshared(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const isWhole = bytes.byteLength === bytes.buffer.byteLength;
  return isWhole ? (bytes as Uint8Array<ArrayBuffer>) : new Uint8Array(bytes);
}

/** A worker that has been ended may let go of its Web Lock a moment before it does of its files. */
export async function whenReleased<T>(work: () => Promise<T>): Promise<T> {
  for (let pauses = 0; ; pauses++) {
    try {
      return await work();
    } catch (cause) {
      if (!LOCKED.includes((cause as Error).name)) throw cause;
      if (pauses === MAX_RELEASE_PAUSES) {
        const message = "This model's files are in use. Close the app's other tabs, and try again.";
        throw new Fault('download-broken', message, { cause });
      }
      await new Promise((resolve) => setTimeout(resolve, RELEASE_PAUSE_MS));
    }
  }
}
