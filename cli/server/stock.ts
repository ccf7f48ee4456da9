import { readdir, stat } from 'node:fs/promises';
import {
  describeOnHub,
  Interruption,
  listOnHub,
  type HubFile,
} from '../../src/engine/files/hub.ts';
import { InFlight } from './in-flight.ts';
import { Refusal } from './refuse.ts';
import { offerFromDisk, type Offer } from './send-file.ts';
import { SharedDownload } from './shared-download.ts';
import type { Pulled, CachedRevision } from '../../src/engine/hosts/node/hub-cache.ts';

// A network with no way out may take ten seconds to say so, and a load asks about a dozen files.
const OFFLINE_FOR_MS = 30_000;
// A client chooses the names, and so could fill a folder with notes.
const MOST_NOTES = 10_000;

/** Finds files in the cache, and fills it from one hub. It has no token to send. */
export class Stock {
  private readonly hubUrl: string;
  private readonly checks = new InFlight<HubFile | 'damaged' | null>();
  private readonly questions = new InFlight<HubFile | null>();
  private readonly downloads = new Map<string, SharedDownload>();
  private offlineUntil = 0;
  private notes = 0;

  constructor(hubUrl: string) {
    this.hubUrl = hubUrl;
  }

  /** Knows only what was pulled, and never asks the hub. */
  async findPulled(shelf: CachedRevision, file: string, pulled: Pulled): Promise<Offer | null> {
    if (!Object.hasOwn(pulled.files, file)) return null;
    const facts = await this.check(shelf, file);
    if (facts && facts !== 'damaged') return offerFromDisk(shelf.pathOf(file), facts);
    const { id, revision } = shelf.name;
    const cause = `${file} of ${id} is damaged or missing in the cache.`;
    throw new Refusal(500, `${cause} Run "second-thought pull ${id}@${revision}" again.`);
  }

  /** Null for a file that the repository lacks. */
  async find(shelf: CachedRevision, file: string, pulled: Pulled | null): Promise<Offer | null> {
    const path = shelf.pathOf(file);
    const running = this.downloads.get(path);
    if (running) return this.offerFromHub(shelf, file, running.facts);
    const held = await this.check(shelf, file);
    if (held && held !== 'damaged') return offerFromDisk(path, held);
    if (pulled?.absent.includes(file)) return null;

    const recalled = held === 'damaged' ? undefined : await recall(shelf, file, pulled);
    if (recalled !== undefined && Date.now() < this.offlineUntil) return recalled;
    try {
      const facts = await this.questions.share(path, () => this.ask(shelf, file));
      return facts && this.offerFromHub(shelf, file, facts);
    } catch (error) {
      if (error instanceof Interruption) this.offlineUntil = Date.now() + OFFLINE_FOR_MS;
      if (recalled === undefined) throw error;
      return recalled;
    }
  }

  /** Where the hub cannot be reached, the files that are in the cache. */
  list(shelf: CachedRevision): Promise<string[] | null> {
    return listOnHub({ hubUrl: this.hubUrl, ...shelf.name }).catch(async (error: unknown) => {
      const held = await readdir(shelf.folder.location, { recursive: true }).catch(() => []);
      if (held.length === 0) throw error;
      return held.map((path) => path.replaceAll('\\', '/'));
    });
  }

  private check(shelf: CachedRevision, file: string): Promise<HubFile | 'damaged' | null> {
    return this.checks.share(shelf.pathOf(file), () => shelf.factsOf(file));
  }

  private async ask(shelf: CachedRevision, file: string): Promise<HubFile | null> {
    const facts = await describeOnHub({ hubUrl: this.hubUrl, ...shelf.name }, file);
    this.offlineUntil = 0;
    // The answer holds even where the cache cannot be written to.
    if (!facts && this.notes++ < MOST_NOTES) await shelf.noteAbsent(file).catch(() => {});
    return facts;
  }

  private offerFromHub(shelf: CachedRevision, file: string, facts: HubFile): Offer {
    const path = shelf.pathOf(file);
    const start = (): SharedDownload => {
      const download = new SharedDownload(this.hubUrl, shelf, file, facts);
      const forget = (): boolean => this.downloads.delete(path);
      download.finished.then(forget, forget);
      this.downloads.set(path, download);
      return download;
    };
    return { facts, bytes: (...wanted) => (this.downloads.get(path) ?? start()).follow(...wanted) };
  }
}

/** What can be said of a file that has no record, without the hub. Undefined if nothing. */
async function recall(
  shelf: CachedRevision,
  file: string,
  pulled: Pulled | null,
): Promise<Offer | null | undefined> {
  const path = shelf.pathOf(file);
  const stats = await stat(path).catch(() => null);
  if (stats?.isFile()) {
    const { size, mtimeMs } = stats;
    return offerFromDisk(path, { size, hash: null, commit: null, etag: `${size}-${mtimeMs}` });
  }
  const isUnwanted = pulled !== null && !Object.hasOwn(pulled.files, file);
  return isUnwanted || (await shelf.wasAbsent(file)) ? null : undefined;
}
