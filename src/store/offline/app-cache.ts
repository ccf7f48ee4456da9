// The app's own files in Cache Storage. The page and the service worker both use this module.
import { Fault } from '../../engine/fault.ts';
import { appHeaders } from '../../engine/hosts/headers.ts';

/** One file of a build, as the build lists it for the service worker. */
export interface AppFile {
  /** The URL, relative to the page. */
  url: string;
  /** A hash of the content, or null if the name has one. */
  revision: string | null;
  /** The size, which is unknown for the web manifest. */
  bytes?: number;
}

/** Only the service worker answers at this path, with the list of the files of its build. */
export const FILE_LIST_PATH = 'app-files.json';

export interface ServiceMessage {
  /**
   * `SKIP_WAITING` takes an update, and pages of earlier versions send it too. `CLAIM`
   * takes control of a page after a hard reload. `TIDY` drops the files of other versions.
   */
  type: 'SKIP_WAITING' | 'CLAIM' | 'TIDY';
}

const PAGE_FILE = 'index.html';
/** Each file name in this folder has a hash of the content. */
const ASSETS_FOLDER = 'assets/';

const PARALLEL_FETCHES = 4;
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

  /** Also finds the assets of other builds, in any cache. */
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

  /** Stores what is missing. If it throws a `Fault`, the files stored so far stay. */
  async fill(onStored?: (file: AppFile) => void): Promise<void> {
    await navigator.locks.request(this.name, async () => {
      const queue = await this.missing();
      const faults: Fault[] = [];
      const fetchQueued = async (): Promise<void> => {
        for (let file; faults.length === 0 && (file = queue.pop());) {
          await this.store(file);
          onStored?.(file);
        }
      };
      const fetchers = Array.from({ length: PARALLEL_FETCHES }, () =>
        fetchQueued().catch((error: Error) => faults.push(faultOf(error))),
      );
      await Promise.all(fetchers);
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

  /** This compares links and not a hash, because some hosts add markup of their own. */
  private isOwnPage(html: string): boolean {
    return html.match(ASSET_LINK)?.every((url) => this.has(url)) ?? false;
  }
}

/** Whether `fill` made this request, which the service worker then leaves alone. */
function isForStoring({ cache, destination }: Request): boolean {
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

/** Browsers run these only under the right type, which a plain host may not know. */
const MIME_TYPES: Record<string, string> = { mjs: 'text/javascript', wasm: 'application/wasm' };

/** Answers a request from the cache. It gives null for what is not part of the app, such as a model. */
export function respond(request: Request, scope: string, app: AppCache): Promise<Response> | null {
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return null;
  const path = request.url.slice(scope.length).split(/[?#]/)[0] || PAGE_FILE;
  if (path === FILE_LIST_PATH) return Promise.resolve(Response.json(app.files));
  if (isForStoring(request) || !(app.has(path) || path.startsWith(ASSETS_FOLDER))) return null;
  const found = path === PAGE_FILE ? findPage(request, app) : findFile(request, path, app);
  return found.then((response) => withHeaders(response, path));
}

async function findFile(request: Request, path: string, app: AppCache): Promise<Response> {
  return (await app.match(path).catch(() => null)) ?? fetch(request);
}

/** A page whose files are not all here would break if the host has moved on to another build. */
async function findPage({ url }: Request, app: AppCache): Promise<Response> {
  const stored = await app.match(PAGE_FILE).catch(() => null);
  if (stored && (await app.missing()).length === 0) return stored;
  const fresh = await fetch(url, { cache: 'no-cache', redirect: 'manual' }).catch(() =>
    Response.error(),
  );
  const failed = fresh.type === 'error' || fresh.status >= 500;
  return failed && stored ? stored : fresh;
}

function withHeaders(response: Response, path: string): Response {
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(appHeaders(path))) headers.set(name, value);
  const type = MIME_TYPES[path.split('.').at(-1)!];
  if (type) headers.set('content-type', type);
  return new Response(response.body, { status: response.status, headers });
}
