import { ASSETS_FOLDER, isForStoring, PAGE_FILE } from './app-cache.ts';
import type { AppCache } from './app-cache.ts';
import { APP_HEADERS } from './headers.ts';
import { FILE_LIST_PATH } from './protocol.ts';

/** Browsers run these only under the right type, which a plain host may not know. */
const TYPES: Record<string, string> = { mjs: 'text/javascript', wasm: 'application/wasm' };

/** Null for what is no part of the app, such as a model: that goes straight to the network. */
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
  for (const [name, value] of Object.entries(APP_HEADERS)) headers.set(name, value);
  const type = TYPES[path.split('.').at(-1)!];
  if (type) headers.set('content-type', type);
  return new Response(response.body, { status: response.status, headers });
}
