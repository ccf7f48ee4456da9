import { matchesHubHash } from './file-hash.ts';
import {
  cutShort,
  downloadFromHub,
  HubRefusal,
  Interruption,
  type HubAddress,
  type HubFile,
} from './hub.ts';
import { checksum } from '../checksum.ts';
import type { LocalFile, PartialFile } from './folder.ts';
import { isStorageFull } from './room.ts';

/** Hears how many of a file's bytes are on the device. */
export type ReachListener = (bytes: number) => void;

/** Where a download goes. One that does not keep the bytes as they came checks their hash itself. */
export interface DownloadSink extends Omit<PartialFile, 'read'> {
  matches?(hash: string): Promise<boolean>;
}

export class HashMismatch extends Interruption {
  constructor(id: string, file: string) {
    super(
      `The download of ${file} of ${id} does not match the hub's hash, and was not kept. Try again; if it happens again, a proxy or mirror on this network holds a damaged copy.`,
    );
  }
}

/** Without a hash, only the size can tell. */
export async function isSameFile(held: LocalFile, { hash, size }: HubFile): Promise<boolean> {
  return hash ? matchesHubHash(held, hash) : !size || size === held.size;
}

/** One attempt. It goes on from what earlier ones left of this very version of the file. */
export async function download(
  address: HubAddress,
  file: string,
  wanted: HubFile,
  open: (version: string) => Promise<DownloadSink>,
  onReach: ReachListener,
): Promise<void> {
  const { hash, etag } = wanted;
  const size = wanted.size || Infinity;
  const partial = await open(checksum(hash ?? etag ?? ''));
  try {
    if (!hash && (!etag || partial.size >= size)) await partial.clear();
    onReach(partial.size);
    if (partial.size < size) await fetchRest(address, file, wanted, partial, onReach);
    if (partial.size < (wanted.size ?? 0)) throw cutShort(file);
    if (
      hash &&
      !(await (partial.matches?.(hash) ?? matchesHubHash(partial as PartialFile, hash)))
    ) {
      await partial.clear();
      throw new HashMismatch(address.id, file);
    }
    await partial.finish();
  } catch (error) {
    if (isStorageFull(error)) await partial.clear();
    throw error;
  } finally {
    await partial.close();
  }
}

async function fetchRest(
  address: HubAddress,
  file: string,
  wanted: HubFile,
  partial: DownloadSink,
  onReach: ReachListener,
): Promise<void> {
  const startOver = async (): Promise<never> => {
    await partial.clear();
    throw new Interruption(`${file} of ${address.id} changed during its download. Try again.`);
  };
  const answer = await downloadFromHub(address, file, partial.size).catch((error: unknown) => {
    if (error instanceof HubRefusal && error.status === 416) return null;
    throw error;
  });
  if (!answer) return startOver();
  const { start, etag, chunks } = answer;
  // A hash will show a splice at the end. Without one, the ETag must rule it out now.
  const isOther = !wanted.hash && wanted.etag && (start > 0 || etag) && etag !== wanted.etag;
  let isFirst = true;
  // Nothing is dropped before the first chunk, which may turn out to be a sign-in page.
  for await (const chunk of chunks) {
    if (isFirst && start === 0 && partial.size > 0) await partial.clear();
    if (isFirst && (isOther || start !== partial.size)) await startOver();
    isFirst = false;
    await partial.append(chunk);
    onReach(partial.size);
  }
}
