import { EventEmitter, once } from 'node:events';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { checksum } from '../../src/engine/checksum.ts';
import { MLC_LIBRARY_PREFIX } from '../../src/engine/external/webllm/builds.ts';
import { downloadMlcLibrary } from '../../src/engine/external/webllm/install.ts';
import { download, HashMismatch } from '../../src/engine/files/download.ts';
import type { PartialFile } from '../../src/engine/files/folder.ts';
import {
  describeOnHub,
  Interruption,
  listOnHub,
  type HubAddress,
  type HubFile,
} from '../../src/engine/files/hub.ts';
import { DiskFolder } from '../../src/engine/hosts/node/disk-folder.ts';
import {
  crossesLink,
  type CachedRevision,
  type Pulled,
} from '../../src/engine/hosts/node/hub-cache.ts';
import { HttpError } from './http.ts';
import { CHUNK_BYTES, fileOnDisk, readFromDisk, type FileSource } from './send-file.ts';

/** Lets concurrent callers with the same key share one promise. */
class SingleFlight<T> {
  private readonly running = new Map<string, Promise<T>>();

  share(key: string, start: () => Promise<T>): Promise<T> {
    const work = this.running.get(key) ?? start().finally(() => this.running.delete(key));
    this.running.set(key, work);
    return work;
  }
}

// A page that reloads comes back for its download within this time.
const ABANDONED_AFTER_MS = 3000;

/**
 * A file that is being downloaded into the cache. Any number of clients follow it from the disk, each at its own
 * pace. It makes one attempt: a client that asks again starts the next, which resumes.
 */
class SharedDownload {
  readonly facts: HubFile;
  /** Resolves once the file is in the cache, and has been checked. */
  readonly finished: Promise<void>;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly cached: CachedRevision;
  private readonly file: string;
  /** Null until new bytes arrive, since what an earlier attempt left may yet be discarded. */
  private partial: PartialFile | null = null;
  private isRunning = true;
  private followers = 0;
  private lastFollowed = Date.now();

  constructor(hubUrl: string, cached: CachedRevision, file: string, facts: HubFile) {
    this.cached = cached;
    this.file = file;
    this.facts = facts;
    this.finished = this.save({ hubUrl, ...cached.name }).finally(() => {
      this.isRunning = false;
      this.events.emit('change');
    });
  }

  async *follow(start: number, end: number, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    this.followers++;
    try {
      let sent = start;
      while (this.isRunning && sent <= end) {
        // The last byte waits, so that no client has the whole file before it has been checked.
        const ready = (this.partial?.size ?? 0) - 1 - sent;
        const length = Math.min(CHUNK_BYTES, ready, end + 1 - sent);
        const chunk = length > 0 ? await this.read(sent, length) : null;
        if (chunk) {
          sent += length;
          yield chunk;
        } else if (this.isRunning) {
          await once(this.events, 'change', { signal });
        }
      }
      if (sent > end) return;
      await this.finished;
      yield* readFromDisk(this.cached.pathOf(this.file), sent, end);
    } finally {
      this.followers--;
      this.lastFollowed = Date.now();
    }
  }

  /** Null if the file was renamed or emptied meanwhile, as it is when the download ends. */
  private async read(offset: number, length: number): Promise<Uint8Array | null> {
    const chunk = await this.partial!.read(offset, length).catch(() => null);
    return this.partial!.size >= offset + length ? chunk : null;
  }

  private async save(address: HubAddress): Promise<void> {
    const { cached, file, facts } = this;
    if (!(await cached.holds(file, facts))) {
      const resume = (version: string): Promise<PartialFile> => this.resume(version);
      await download(address, file, facts, resume, () => {
        this.events.emit('change');
      });
    }
    await cached.record(file, facts);
  }

  private async resume(version: string): Promise<PartialFile> {
    const { cached, file, facts } = this;
    const partial = await cached.folder.resume(file, version);
    const { append } = partial;
    partial.append = async (bytes) => {
      const isAbandoned = Date.now() - this.lastFollowed > ABANDONED_AFTER_MS;
      if (this.followers === 0 && isAbandoned) throw new Error('Every client has left.');
      if (partial.size + bytes.length > (facts.size ?? Infinity)) {
        await partial.clear();
        throw new HashMismatch(cached.name.id, file);
      }
      await append(bytes);
      this.partial = partial;
    };
    return partial;
  }
}

// A network with no way out may take ten seconds to say so, and a load asks about a dozen files.
const OFFLINE_FOR_MS = 30_000;
// Clients choose the file names, and so could fill a folder with markers of absent files.
const MAX_ABSENT_MARKERS = 10_000;

/** Finds files in the cache, and fills it from one hub. It never sends a token. */
export class HubCache {
  private readonly hubUrl: string;
  private readonly checks = new SingleFlight<HubFile | 'damaged' | null>();
  private readonly lookups = new SingleFlight<HubFile | null>();
  private readonly downloads = new Map<string, SharedDownload>();
  private offlineUntil = 0;
  private absentMarkers = 0;

  constructor(hubUrl: string) {
    this.hubUrl = hubUrl;
  }

  /** Finds a file that was pulled, and never asks the hub. */
  async findPulled(
    cached: CachedRevision,
    file: string,
    pulled: Pulled,
  ): Promise<FileSource | null> {
    if (!Object.hasOwn(pulled.files, file)) return null;
    const facts = await this.check(cached, file);
    if (facts && facts !== 'damaged') return fileOnDisk(cached.pathOf(file), facts);
    const { id, revision } = cached.name;
    const cause = `${file} of ${id} is damaged or missing in the cache.`;
    throw new HttpError(500, `${cause} Run "second-thought pull ${id}@${revision}" again.`);
  }

  /** Null for a file that the repository lacks. */
  async find(
    cached: CachedRevision,
    file: string,
    pulled: Pulled | null,
  ): Promise<FileSource | null> {
    const path = cached.pathOf(file);
    const running = this.downloads.get(path);
    if (running) return this.fileFromHub(cached, file, running.facts);
    const stored = await this.check(cached, file);
    if (stored && stored !== 'damaged') return fileOnDisk(path, stored);
    if (pulled?.absent.includes(file)) return null;

    const fallback = stored === 'damaged' ? undefined : await offlineFallback(cached, file, pulled);
    if (fallback !== undefined && Date.now() < this.offlineUntil) return fallback;
    try {
      const facts = await this.lookups.share(path, () => this.lookUp(cached, file));
      return facts && this.fileFromHub(cached, file, facts);
    } catch (error) {
      if (error instanceof Interruption) this.offlineUntil = Date.now() + OFFLINE_FOR_MS;
      if (fallback === undefined) throw error;
      return fallback;
    }
  }

  /** Lists a repository's files, or those in the cache if the hub cannot be reached. */
  list(cached: CachedRevision): Promise<string[] | null> {
    return listOnHub({ hubUrl: this.hubUrl, ...cached.name }).catch(async (error: unknown) => {
      const stored = await readdir(cached.folder.location, { recursive: true }).catch(() => []);
      if (stored.length === 0) throw error;
      return stored.map((path) => path.replaceAll('\\', '/'));
    });
  }

  private check(cached: CachedRevision, file: string): Promise<HubFile | 'damaged' | null> {
    return this.checks.share(cached.pathOf(file), () => cached.factsOf(file));
  }

  private async lookUp(cached: CachedRevision, file: string): Promise<HubFile | null> {
    const facts = await describeOnHub({ hubUrl: this.hubUrl, ...cached.name }, file);
    this.offlineUntil = 0;
    // The answer holds even where the cache cannot be written to.
    if (!facts && this.absentMarkers++ < MAX_ABSENT_MARKERS)
      await cached.noteAbsent(file).catch(() => {});
    return facts;
  }

  private fileFromHub(cached: CachedRevision, file: string, facts: HubFile): FileSource {
    const path = cached.pathOf(file);
    const start = (): SharedDownload => {
      const download = new SharedDownload(this.hubUrl, cached, file, facts);
      const forget = (): boolean => this.downloads.delete(path);
      download.finished.then(forget, forget);
      this.downloads.set(path, download);
      return download;
    };
    return { facts, bytes: (...wanted) => (this.downloads.get(path) ?? start()).follow(...wanted) };
  }
}

/** The answer for a file with no record, should the hub be out of reach. Undefined if there is none. */
async function offlineFallback(
  cached: CachedRevision,
  file: string,
  pulled: Pulled | null,
): Promise<FileSource | null | undefined> {
  const path = cached.pathOf(file);
  const stats = await stat(path).catch(() => null);
  if (stats?.isFile()) {
    const { size, mtimeMs } = stats;
    return fileOnDisk(path, { size, hash: null, commit: null, etag: `${size}-${mtimeMs}` });
  }
  const isUnwanted = pulled !== null && !Object.hasOwn(pulled.files, file);
  return isUnwanted || (await cached.wasAbsent(file)) ? null : undefined;
}

/** WebLLM's compiled model libraries, which are not on the hub and have no published hash. */
export class LibraryCache {
  private readonly downloads = new SingleFlight<void>();
  private readonly root: string;
  private readonly folder: DiskFolder;
  private readonly prefix: string;

  constructor(cacheRoot: string, prefix = MLC_LIBRARY_PREFIX) {
    this.prefix = prefix;
    this.root = join(cacheRoot, 'mlc-libraries');
    // Each version of WebLLM has libraries of its own, under the same names.
    this.folder = new DiskFolder(join(this.root, checksum(prefix)));
  }

  crossesLink(file: string): Promise<boolean> {
    return crossesLink(this.root, join(this.folder.location, file));
  }

  async find(file: string): Promise<FileSource | null> {
    const stored = await this.folder.open(file);
    const facts = { size: stored?.size ?? null, hash: null, commit: null, etag: null };
    return stored && fileOnDisk(join(this.folder.location, file), facts);
  }

  /** Fetches a library unless a valid one is cached. */
  async pull(file: string): Promise<FileSource> {
    await this.downloads.share(file, async () => {
      const stored = await this.folder.open(file);
      if (stored && WebAssembly.validate(await stored.read(0, stored.size))) return;
      await this.folder.write(file, [await downloadMlcLibrary(this.prefix + file)]);
    });
    return (await this.find(file))!;
  }
}
