// The shelf's archives. Like models, they belong to this device, so no backup holds them.
import { Dexie, type Table } from 'dexie';
import { badInput, Fault } from '../../engine/fault.ts';
import { blobFile } from '../../engine/files/folder.ts';
import type { Archive, ArchiveInfo } from '../../reflection/retrieval/zim/archive.ts';
import { formatBytes } from '../bytes.ts';

/** The parts of the File System Access API that only Chromium has. */
export interface PickedHandle extends FileSystemFileHandle {
  requestPermission?(): Promise<PermissionState>;
}

export interface StoredArchive extends ArchiveInfo {
  /** The user's own file. Without it, the archive is a copy in the browser's storage. */
  handle?: PickedHandle;
  /** The name of that copy. */
  copy?: string;
}

const COPIES = 'shelf';

const shelfDb = new Dexie('second-thought-shelf') as Dexie & {
  archives: Table<StoredArchive, string>;
};
shelfDb.version(1).stores({ archives: 'uuid' });

export function listArchives(): Promise<StoredArchive[]> {
  return shelfDb.archives.toCollection().sortBy('title');
}

async function describe(name: string, file: Blob): Promise<ArchiveInfo> {
  const { describeArchive } = await import('../../reflection/retrieval/zim/archive.ts');
  return describeArchive(name, blobFile(file));
}

/** Keeps only a way to the file. Adding an archive again mends the way to one that has moved. */
export async function linkArchive(handle: PickedHandle): Promise<void> {
  await put({ ...(await describe(handle.name, await handle.getFile())), handle });
}

/** For a browser that cannot open a file again later. The file is checked before it is copied. */
export async function copyArchive(
  file: File,
  onBytes: (bytes: number) => void,
  signal: AbortSignal,
): Promise<void> {
  await describe(file.name, file);
  await storeArchive(file, file.stream(), onBytes, signal);
}

export async function storeArchive(
  { name, size }: { name: string; size: number },
  stream: ReadableStream<Uint8Array>,
  onBytes: (bytes: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const noRoom = new Fault(
    'storage-full',
    `This browser has no room for a copy of ${name} (${formatBytes(size)}). Free some disk space, or choose a smaller archive.`,
  );
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  if (size > quota - usage) throw noRoom;
  const [folder, copy] = [await copiesFolder(), crypto.randomUUID()];
  let done = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      onBytes((done += bytes.length));
      controller.enqueue(bytes);
    },
  });
  try {
    const handle = await folder.getFileHandle(copy, { create: true });
    await stream.pipeThrough(counter).pipeTo(await handle.createWritable(), { signal });
    await put({ ...(await describe(name, await handle.getFile())), copy });
  } catch (error) {
    await folder.removeEntry(copy).catch(() => {});
    throw (error as Error).name === 'QuotaExceededError' ? noRoom : error;
  }
}

async function put(archive: StoredArchive): Promise<void> {
  const before = await shelfDb.archives.get(archive.uuid);
  await shelfDb.archives.put(archive);
  await deleteCopy(before);
}

/** The user's own file is left alone. */
export async function removeArchive(archive: StoredArchive): Promise<void> {
  await deleteCopy(archive);
  await shelfDb.archives.delete(archive.uuid);
}

export async function eraseArchives(): Promise<void> {
  await shelfDb.delete({ disableAutoOpen: false });
  // A window that may not store files has no copies.
  const root = await navigator.storage?.getDirectory().catch(() => null);
  await root?.removeEntry(COPIES, { recursive: true }).catch(unlessGone);
}

/** A browser may ask again on each visit before a page reads a file. It asks only just after a click. */
export async function requestAccess(archives: StoredArchive[]): Promise<void> {
  for (const { handle } of archives) await handle?.requestPermission?.().catch(() => {});
}

export function toArchive({ handle, copy, ...info }: StoredArchive): Archive {
  async function open(): ReturnType<Archive['open']> {
    try {
      return blobFile(
        await (handle ?? (await (await copiesFolder()).getFileHandle(copy!))).getFile(),
      );
    } catch (error) {
      if ((error as Error).name !== 'NotAllowedError') return null;
      throw badInput(
        `The browser needs your permission to read ${info.name} again. Give it on the Shelf screen.`,
      );
    }
  }
  return { ...info, open };
}

async function copiesFolder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(COPIES, { create: true });
}

async function deleteCopy(archive?: StoredArchive): Promise<void> {
  if (archive?.copy) await (await copiesFolder()).removeEntry(archive.copy).catch(unlessGone);
}

function unlessGone(error: Error): void {
  if (error.name !== 'NotFoundError') throw error;
}
