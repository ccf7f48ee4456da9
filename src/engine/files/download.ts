import { checksum } from '../checksum.ts';
import type { ProgressListener } from '../spec.ts';
import { matchesHubHash } from './file-hash.ts';
import { isStorageFull, type LocalFile, type PartialFile } from './folder.ts';
import {
  cutShort,
  downloadFromHub,
  HubRefusal,
  Interruption,
  isTransient,
  RateLimit,
  type HubAddress,
  type HubFile,
} from './hub.ts';

/** Receives the number of a file's bytes that are on the device so far. */
export type ByteCountListener = (bytes: number) => void;

/** The destination of a download. A sink that transforms the bytes must check their hash itself. */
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

/** Compares a local file with the hub's by hash, or by size if the hub gives no hash. */
export async function isSameFile(held: LocalFile, { hash, size }: HubFile): Promise<boolean> {
  return hash ? matchesHubHash(held, hash) : !size || size === held.size;
}

/** Makes one attempt to download a file, resuming from what earlier attempts left of the same version. */
export async function download(
  address: HubAddress,
  file: string,
  wanted: HubFile,
  open: (version: string) => Promise<DownloadSink>,
  onBytes: ByteCountListener,
): Promise<void> {
  const { hash, etag } = wanted;
  const size = wanted.size || Infinity;
  const partial = await open(checksum(hash ?? etag ?? ''));
  try {
    if (!hash && (!etag || partial.size >= size)) await partial.clear();
    onBytes(partial.size);
    if (partial.size < size) await fetchRest(address, file, wanted, partial, onBytes);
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
  onBytes: ByteCountListener,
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
    onBytes(partial.size);
  }
}

export interface RetryOptions {
  /** The pauses between attempts that make no progress. An attempt that gets further restarts the list. */
  pausesMs?: number[];
  /** This is told of each wait for the hub's rate limit. */
  onProgress?: ProgressListener;
}

const PAUSES_MS = [250, 750, 2000];
// These pauses apply if the hub names no wait. Together they outlast its window of five minutes.
const RATE_LIMIT_PAUSES_MS = [5_000, 15_000, 40_000, 60_000, 90_000, 120_000];
const MAX_RATE_LIMIT_MS = 330_000;

/**
 * Retries a request to the hub after transient failures. An attempt reports its progress to
 * `onBytesHeld`.
 */
export async function retrying<T>(
  attempt: (isRetry: boolean, onBytesHeld: ByteCountListener) => Promise<T>,
  { pausesMs = PAUSES_MS, onProgress }: RetryOptions,
): Promise<T> {
  let [furthest, failures, limits, mismatches] = [0, 0, 0, 0];
  const onBytesHeld = (bytes: number): void => {
    if (bytes > furthest) [furthest, failures, limits] = [bytes, 0, 0];
  };
  for (let isRetry = false; ; isRetry = true) {
    try {
      return await attempt(isRetry, onBytesHeld);
    } catch (error) {
      // One mismatch may be the fault of stored partial data. Each costs a whole download.
      if (!isTransient(error) || (error instanceof HashMismatch && ++mismatches > 1)) throw error;
      const isLimit = error instanceof RateLimit;
      const pauseMs = isLimit ? pauseFor(error, limits++) : pausesMs.at(failures++);
      if (pauseMs === undefined) throw error;
      if (isLimit) onProgress?.({ phase: 'throttled', done: 0, total: 0 });
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
}

/** Returns undefined once waiting is of no more use. */
function pauseFor({ waitMs }: RateLimit, earlier: number): number | undefined {
  if (earlier === RATE_LIMIT_PAUSES_MS.length) return undefined;
  const pauseMs = waitMs ?? RATE_LIMIT_PAUSES_MS[earlier];
  return pauseMs > MAX_RATE_LIMIT_MS ? undefined : pauseMs;
}
