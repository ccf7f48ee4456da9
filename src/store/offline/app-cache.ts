import { Fault } from '../../engine/fault.ts';
import type { AppFile } from './protocol.ts';

export const PAGE_FILE = 'index.html';
/** Each name in it holds a hash of the file's content. */
export const ASSETS_FOLDER = 'assets/';

const LANES = 4;
const ASSET_LINK = /assets\/[\w.-]+/g;

/**
 * One build's files in Cache Storage. All builds share a cache, so an update fetches only what has
 * changed, and a tab that still runs the old build still finds its own code.
 */
export class AppCache {
  readonly files: AppFile[];
  private readonly scope: string;
  private readonly name: string;
  private readonly byUrl: Map<string, AppFile>;

  constructor(scope: string, files: AppFile[]) {
    this.files = files;
    this.scope = scope;
    this.name = `second-thought-app:${scope}`;
    this.byUrl = new Map(files.map((file) => [file.url, file]));
  }

  has(url: string): boolean {
    return this.byUrl.has(url);
  }

  /** Also finds the assets of other builds, in whichever cache they lie. */
  match(url: string): Promise<Response | undefined> {
    const file = this.byUrl.get(url);
    if (!file) return caches.match(this.scope + url);
    return caches.match(this.keyOf(file), { cacheName: this.name });
  }

  async missing(): Promise<AppFile[]> {
    const requests = await (await caches.open(this.name)).keys();
    const stored = new Set(requests.map(({ url }) => url));
    return this.files.filter((file) => !stored.has(this.keyOf(file)));
  }

  /** Stores what is missing. After a `Fault`, all that was stored until then stays. */
  async fill(onStored?: (file: AppFile) => void): Promise<void> {
    await navigator.locks.request(this.name, async () => {
      const queue = await this.missing();
      const faults: Fault[] = [];
      const lane = async (): Promise<void> => {
        for (let file; faults.length === 0 && (file = queue.pop());) {
          await this.store(file);
          onStored?.(file);
        }
      };
      const lanes = Array.from({ length: LANES }, () =>
        lane().catch((error: Error) => faults.push(faultOf(error))),
      );
      await Promise.all(lanes);
      if (faults.length > 0) throw faults[0];
    });
  }

  /** Drops the files of every other build, if `mayDrop` still holds once nothing is being stored. */
  async tidy(mayDrop: () => Promise<boolean>): Promise<void> {
    await navigator.locks.request(this.name, async () => {
      if (!(await mayDrop())) return;
      const own = new Set(this.files.map((file) => this.keyOf(file)));
      const cache = await caches.open(this.name);
      for (const { url } of await cache.keys()) if (!own.has(url)) await cache.delete(url);
      // Where versions that used Workbox kept their files.
      await caches.delete(`workbox-precache-v2-${this.scope}`);
    });
  }

  private keyOf({ url, revision }: AppFile): string {
    return new URL(revision ? `${url}?revision=${revision}` : url, this.scope).href;
  }

  private async store(file: AppFile): Promise<void> {
    const key = this.keyOf(file);
    const response = (await caches.match(key)) ?? (await fetch(key, { cache: 'no-cache' }));
    const type = response.headers.get('content-type') ?? '';
    const content = await response.blob();
    // Many hosts answer for a file that they lack with their start page, and status 200.
    const isOwn =
      file.url === PAGE_FILE ? this.isOwnPage(await content.text()) : !type.startsWith('text/html');
    if (!response.ok || !isOwn) {
      throw new Fault(
        'download-refused',
        `The server did not send this version's ${file.url}. Try again later, or take the update if one is offered.`,
      );
    }
    const cache = await caches.open(this.name);
    await cache.put(key, new Response(content, { headers: { 'content-type': type } }));
  }

  /** Judged by its links and not by a hash, since some hosts add markup of their own. */
  private isOwnPage(html: string): boolean {
    return html.match(ASSET_LINK)?.every((url) => this.has(url)) ?? false;
  }
}

/** Whether `fill` made this request, which the service worker then leaves alone. */
export function isForStoring({ cache, destination }: Request): boolean {
  return cache === 'no-cache' && destination === '';
}

function faultOf(error: Error): Fault {
  if (error instanceof Fault) return error;
  return error.name === 'QuotaExceededError'
    ? new Fault(
        'storage-full',
        'This browser has no room for the rest of the app. Delete a model or free some disk space.',
      )
    : new Fault(
        'download-broken',
        "The app's files could not be fetched. Connect to the network, and try again.",
        { cause: error },
      );
}
