import { EventEmitter, once } from 'node:events';
import { open, rename, rm, type FileHandle } from 'node:fs/promises';
import { downloadFromHub, type Download, type HubAddress } from '../../src/models/hub.ts';
import { partialPathFor } from '../partial-file.ts';

const READ_BYTES = 2 ** 20;
// Long enough for a page that reloads to come back for its download.
const ABANDONED_AFTER_MS = 3000;

/** One file on its way to the cache. Any number of clients follow it, each at its own pace. */
export class SharedDownload {
  readonly size: number | null;
  /** Settles, and never rejects, once the file is in the cache or has been given up. */
  readonly finished: Promise<void>;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly path: string;
  private readonly partial: string;
  private written = 0;
  private followers = 0;
  private lastFollowed = Date.now();
  private state: 'running' | 'whole' | 'failed' = 'running';

  /** Null for a file that the hub lacks. */
  static async start(
    address: HubAddress,
    file: string,
    path: string,
  ): Promise<SharedDownload | null> {
    const download = await downloadFromHub(address, file);
    if (!download) return null;
    const partial = await partialPathFor(path);
    return new SharedDownload(download, path, partial, await open(partial, 'w'));
  }

  private constructor(download: Download, path: string, partial: string, output: FileHandle) {
    this.size = download.size;
    this.path = path;
    this.partial = partial;
    this.finished = this.save(download, output);
  }

  async *follow(): AsyncGenerator<Uint8Array> {
    const input = await open(this.partial).catch(() => open(this.path));
    this.followers++;
    try {
      for (let sent = 0; this.state !== 'whole' || sent < this.written;) {
        if (this.state === 'failed') throw new Error('The download broke off.');
        // The last byte waits, so that a client has the whole file only when the cache has it too.
        const ready = this.written - (this.state === 'running' ? 1 : 0) - sent;
        if (ready <= 0) {
          await once(this.events, 'change');
          continue;
        }
        const chunk = new Uint8Array(Math.min(READ_BYTES, ready));
        const { bytesRead } = await input.read(chunk, 0, chunk.length, sent);
        sent += bytesRead;
        yield chunk.subarray(0, bytesRead);
      }
    } finally {
      this.followers--;
      this.lastFollowed = Date.now();
      await input.close();
    }
  }

  private async save({ chunks }: Download, output: FileHandle): Promise<void> {
    try {
      for await (const chunk of chunks) {
        if (this.followers === 0 && Date.now() - this.lastFollowed > ABANDONED_AFTER_MS) {
          throw new Error('Every client has left.');
        }
        await output.appendFile(chunk);
        this.written += chunk.length;
        this.events.emit('change');
      }
      await output.close();
      await rename(this.partial, this.path);
      this.state = 'whole';
    } catch {
      await Promise.allSettled([output.close(), rm(this.partial, { force: true })]);
      this.state = 'failed';
    }
    this.events.emit('change');
  }
}
