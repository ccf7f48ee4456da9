import { afterEach, expect, it, vi } from 'vitest';
import { OpfsFolder } from './opfs-folder.ts';

afterEach(() => void vi.unstubAllGlobals());

/** A folder of one file, which is locked at first and ignores a view's bounds, as in Safari. */
async function safariFolder(first = new DOMException('Locked.', 'InvalidStateError')) {
  const written: number[] = [];
  const write = ({ buffer }: Uint8Array) => {
    written.push(...new Uint8Array(buffer));
    return buffer.byteLength;
  };
  const open = vi
    .fn(async () => ({ write, getSize: () => 0, close() {} }))
    .mockRejectedValueOnce(first);
  const handle = {
    getDirectoryHandle: async () => handle,
    getFileHandle: async () => ({ createWritable: open, createSyncAccessHandle: open }),
    keys: () => [],
  };
  vi.stubGlobal('FileSystemFileHandle', { prototype: { createWritable: open } });
  vi.stubGlobal('navigator', { storage: { getDirectory: async () => handle } });
  return { folder: await OpfsFolder.open('model'), written };
}

it.each([
  ['a whole file', (folder, bytes) => folder.write('a', [bytes])],
  ['a download', async (folder, bytes) => (await folder.resume('a', 'v')).append(bytes)],
])('waits for the lock on %s in Safari, and writes just the bytes given', async (_, save) => {
  const { folder, written } = await safariFolder();
  await save(folder, Uint8Array.of(1, 2, 3, 4).subarray(1, 3));
  expect(written).toEqual([2, 3]);
});

it('names another browser where access handles are not implemented, as in WebKitGTK', async () => {
  const { folder } = await safariFolder(new DOMException('No backend.', 'NotSupportedError'));
  await expect(folder.resume('a', 'v')).rejects.toThrow(/cannot write a model.*Use Chrome/);
});
