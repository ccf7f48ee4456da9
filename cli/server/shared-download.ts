import { EventEmitter, once } from 'node:events';
import type { HubAddress, HubFile } from '../../src/engine/files/hub.ts';
import type { PartialFile } from '../../src/engine/files/folder.ts';
import { download, HashMismatch } from '../../src/engine/files/download.ts';
import { PIECE_BYTES, readFromDisk } from './send-file.ts';
import type { CachedRevision } from '../../src/engine/hosts/node/hub-cache.ts';

// Long enough for a page that reloads to come back for its download.
const ABANDONED_AFTER_MS = 3000;

/**
 * One file on its way to the cache. Any number of clients follow it from the disk, each at its own
 * pace. It makes one attempt: a client that asks again starts the next, which resumes.
 */
export class SharedDownload {
  readonly facts: HubFile;
  /** Resolves once the file is in the cache, and has been checked. */
  readonly finished: Promise<void>;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly shelf: CachedRevision;
  private readonly file: string;
  /** Set by the first new bytes. Until then, what an earlier attempt left may yet be dropped. */
  private growing: PartialFile | null = null;
  private isRunning = true;
  private followers = 0;
  private lastFollowed = Date.now();

  constructor(hubUrl: string, shelf: CachedRevision, file: string, facts: HubFile) {
    this.shelf = shelf;
    this.file = file;
    this.facts = facts;
    this.finished = this.save({ hubUrl, ...shelf.name }).finally(() => {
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
        const ready = (this.growing?.size ?? 0) - 1 - sent;
        const length = Math.min(PIECE_BYTES, ready, end + 1 - sent);
        const piece = length > 0 ? await this.read(sent, length) : null;
        if (piece) {
          sent += length;
          yield piece;
        } else if (this.isRunning) {
          await once(this.events, 'change', { signal });
        }
      }
      if (sent > end) return;
      await this.finished;
      yield* readFromDisk(this.shelf.pathOf(this.file), sent, end);
    } finally {
      this.followers--;
      this.lastFollowed = Date.now();
    }
  }

  /** Null if the file was renamed or emptied meanwhile, as it is when the download ends. */
  private async read(offset: number, length: number): Promise<Uint8Array | null> {
    const piece = await this.growing!.read(offset, length).catch(() => null);
    return this.growing!.size >= offset + length ? piece : null;
  }

  private async save(address: HubAddress): Promise<void> {
    const { shelf, file, facts } = this;
    if (!(await shelf.holds(file, facts))) {
      const resume = (version: string): Promise<PartialFile> => this.resume(version);
      await download(address, file, facts, resume, () => {
        this.events.emit('change');
      });
    }
    await shelf.record(file, facts);
  }

  private async resume(version: string): Promise<PartialFile> {
    const { shelf, file, facts } = this;
    const partial = await shelf.folder.resume(file, version);
    const { append } = partial;
    partial.append = async (bytes) => {
      const isAbandoned = Date.now() - this.lastFollowed > ABANDONED_AFTER_MS;
      if (this.followers === 0 && isAbandoned) throw new Error('Every client has left.');
      if (partial.size + bytes.length > (facts.size ?? Infinity)) {
        await partial.clear();
        throw new HashMismatch(shelf.name.id, file);
      }
      await append(bytes);
      this.growing = partial;
    };
    return partial;
  }
}
