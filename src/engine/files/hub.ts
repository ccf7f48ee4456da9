import { Fault } from '../fault.ts';

/** One revision of one repository, on the hub or on a mirror of it. */
export interface HubAddress {
  /** The URL ends with a slash. */
  hubUrl: string;
  id: string;
  revision: string;
  token?: string;
}

/** What the hub says of a file. Each part is null where it does not say. */
export interface HubFile {
  size: number | null;
  /** In hex: the SHA-256 of a large file, or the git blob SHA-1 of a small one. */
  hash: string | null;
  commit: string | null;
  /** A strong ETag. It changes with the content, but need not be a hash of it. */
  etag: string | null;
}

export interface Download {
  /** Where the chunks begin in the file: 0 if the server ignored a range. */
  start: number;
  /** The size of the whole file, or null if the server does not say. */
  size: number | null;
  etag: string | null;
  /** Throws if the transfer breaks or comes up short. */
  chunks: AsyncIterable<Uint8Array>;
}

export class HubRefusal extends Fault {
  readonly status: number;

  constructor(status: number, id: string, file: string) {
    // The hub answers the same for a name that does not exist as for one that is private.
    const isDenied = status === 401 || status === 403;
    super(
      isDenied && (file === 'config.json' || file.endsWith('.gguf'))
        ? 'unknown-model'
        : 'download-refused',
      isDenied
        ? `The hub refused ${id} (HTTP ${status}): it does not exist, or it is private, gated or not offered on this network. Check the id, or choose another model.`
        : `The hub answered HTTP ${status} for ${file} of ${id}. Try again in a moment, or choose another model.`,
    );
    this.status = status;
  }
}

/** HTTP 429. The hub counts the requests of each address over five minutes. */
export class RateLimit extends Fault {
  /** This is null if the server does not say, or CORS hides the header. */
  readonly waitMs: number | null;

  constructor(id: string, headers: Headers) {
    super(
      'download-broken',
      `The hub has had too many requests from this network (HTTP 429), and holds back ${id}. Try again in five minutes; what has arrived is kept.`,
    );
    const after = headers.get('retry-after') ?? '';
    const seconds =
      /^\d+$/.exec(after)?.[0] ?? /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1];
    const waitMs = seconds ? 1000 * Number(seconds) : Date.parse(after) - Date.now();
    this.waitMs = Number.isNaN(waitMs) ? null : Math.max(0, waitMs);
  }
}

/** A broken download that may well succeed a moment later. */
export class Interruption extends Fault {
  constructor(message: string) {
    super('download-broken', message);
  }
}

/** A worker does not inherit its page's policy, and a static host sends none with its script. */
export const ANONYMOUS = { referrerPolicy: 'no-referrer' } as const;

// The timeout is long, since a mirror may be fetching a large file for the first time.
const STALL_MS = 120_000;
const HASH_TAG = /^(?:W\/)?"?([0-9a-f]{40}|[0-9a-f]{64})"?$/;
// A listed name goes into addresses and onto the disk.
const PLAIN_PATH = /^(?:\w[\w.-]{0,127}\/)?\w[\w.-]{0,127}$/;
// This limit is part of the format.
const MAX_POINTER_BYTES = 1024;

/**
 * Finds a file's size, hash and commit; null for a file that the repository lacks. The hub sends a
 * large file's hash on a redirect, which a page cannot read, and the ETag at the redirect's end
 * only looks like a SHA-256. So there the hash is taken from the file's Git LFS pointer.
 */
export async function describeOnHub(address: HubAddress, file: string): Promise<HubFile | null> {
  const response = await request(address, file, { method: 'HEAD' });
  if (!response) return null;
  const { headers, redirected } = response;
  const commit = commitOf(response);
  const tag = headers.get('x-linked-etag') ?? (commit && headers.get('etag'));
  const hash = HASH_TAG.exec(tag ?? '')?.[1] ?? null;
  const pointer = !hash && redirected ? await readPointer(address, file) : null;
  return { size: declaredSize(response), hash, commit, etag: etagOf(response), ...pointer };
}

/** Requests the bytes from `offset` on. Returns null for a file that the repository lacks. */
export async function downloadFromHub(
  address: HubAddress,
  file: string,
  offset = 0,
): Promise<Download | null> {
  const stalled = new AbortController();
  const watched = async <T>(work: Promise<T>): Promise<T> => {
    const timer = setTimeout(() => stalled.abort(), STALL_MS);
    return work.finally(() => clearTimeout(timer));
  };
  // If-Range is not sent, because across origins it would need a preflight, so the caller compares
  // validators.
  const headers = offset > 0 ? { range: `bytes=${offset}-` } : undefined;
  const response = await watched(request(address, file, { headers, signal: stalled.signal }));
  if (!response) return null;
  const { start, size } = extentOf(response, offset);

  async function* chunks(reader: ReadableStreamDefaultReader<Uint8Array>): Download['chunks'] {
    let reached = start;
    try {
      for (;;) {
        const { done, value } = await watched(reader.read()).catch(() => {
          throw cutShort(file);
        });
        if (done) break;
        if (reached === 0 && looksLikeWebPage(value)) throw webPage(address, file);
        reached += value.length;
        yield value;
      }
    } finally {
      stalled.abort();
    }
    if (size !== null && reached < size) throw cutShort(file);
  }
  return { start, size, etag: etagOf(response), chunks: chunks(response.body!.getReader()) };
}

/** Reads a range of a file without storing it. The rest of the transfer is cancelled. */
export async function peekOnHub(
  address: HubAddress,
  file: string,
  offset: number,
  length: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  const download = await downloadFromHub(address, file, offset);
  let at = (download?.start ?? 0) - offset;
  for await (const chunk of download?.chunks ?? []) {
    if (at + chunk.length > 0)
      bytes.set(chunk.subarray(Math.max(0, -at), length - at), Math.max(0, at));
    if ((at += chunk.length) >= length) return bytes;
  }
  throw cutShort(file);
}

/**
 * Lists the paths of a repository's files. Returns null if the server has no listing, like many
 * mirrors.
 */
export async function listOnHub(address: HubAddress): Promise<string[] | null> {
  const response = await request(address, 'the list of files', {}, 'tree').catch(
    (error: unknown) => {
      if (isTransient(error)) throw error;
      return null;
    },
  );
  const entries: unknown = await response?.json().catch(() => null);
  if (!Array.isArray(entries)) return null;
  return entries.map((entry) => String(entry?.path)).filter((path) => PLAIN_PATH.test(path));
}

export function cutShort(file: string): Fault {
  return new Interruption(
    `The download of ${file} broke off before its end. Check the network and try again.`,
  );
}

async function request(
  address: HubAddress,
  file: string,
  init: RequestInit,
  route: 'resolve' | 'raw' | 'tree' = 'resolve',
): Promise<Response | null> {
  const { hubUrl, id, revision, token } = address;
  const at = `${id}/${route}/${encodeURIComponent(revision)}`;
  const url = hubUrl + (route === 'tree' ? `api/models/${at}?recursive=true` : `${at}/${file}`);
  const headers = new Headers(init.headers);
  if (token) headers.set('authorization', `Bearer ${token}`);
  const signal = init.signal ?? AbortSignal.timeout(STALL_MS);
  const response = await fetch(url, {
    ...init,
    ...ANONYMOUS,
    headers,
    signal,
    cache: 'no-store',
  }).catch(() => {
    throw unreachable(id);
  });
  const isWebPage = response.headers.get('content-type')?.startsWith('text/html');
  if (response.ok && !isWebPage) return response;
  await response.body?.cancel();
  if (response.ok) throw webPage(address, file);
  if (response.status === 404) return null;
  if (response.status === 429) throw new RateLimit(id, response.headers);
  if (response.status === 502) throw unreachable(id);
  throw new HubRefusal(response.status, id, file);
}

/** Reads a file's Git LFS pointer. Returns null if the server keeps none, or the file is not in LFS. */
async function readPointer(address: HubAddress, file: string): Promise<Partial<HubFile> | null> {
  const response = await request(address, file, {}, 'raw').catch((error: unknown) => {
    if (isTransient(error)) throw error;
    return null;
  });
  if (!response) return null;
  let text = '';
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  while (text.length <= MAX_POINTER_BYTES) {
    const { done, value } = await reader.read().catch(() => Promise.reject(cutShort(file)));
    if (done) break;
    text += value;
  }
  await reader.cancel();
  const [, hash, size] = /^oid sha256:([0-9a-f]{64})\nsize (\d{1,15})$/m.exec(text) ?? [];
  return hash ? { hash, size: Number(size), commit: commitOf(response) } : null;
}

/** Tells whether a retry might succeed. */
export function isTransient(error: unknown): boolean {
  if (error instanceof HubRefusal) return error.status >= 500;
  return error instanceof Interruption || error instanceof RateLimit;
}

function extentOf(response: Response, offset: number): Pick<Download, 'start' | 'size'> {
  if (response.status !== 206) return { start: 0, size: declaredSize(response) };
  const range = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get('content-range') ?? '');
  // Another origin may hide the header.
  return range
    ? { start: Number(range[1]), size: Number(range[2]) }
    : { start: offset, size: null };
}

function declaredSize({ headers }: Response): number | null {
  const length = headers.has('content-encoding') ? null : headers.get('content-length');
  return length === null ? null : Number(length);
}

function commitOf({ headers }: Response): string | null {
  return /^[0-9a-f]{40}$/.exec(headers.get('x-repo-commit') ?? '')?.[0] ?? null;
}

function etagOf({ headers }: Response): string | null {
  const etag = headers.get('etag');
  return etag?.startsWith('W/') ? null : etag;
}

function looksLikeWebPage(start: Uint8Array): boolean {
  const text = new TextDecoder().decode(start.subarray(0, 512));
  return /^\s*<(?:!doctype|!--|\?xml|html|head|body|meta|script|title)/i.test(text);
}

function unreachable(id: string): Fault {
  return new Interruption(
    `The hub could not be reached to download ${id}. Check the network and try again.`,
  );
}

function webPage({ id }: HubAddress, file: string): Fault {
  return new Fault(
    'download-broken',
    `A web page arrived in place of ${file} of ${id}. If this network asks you to sign in, do that and try again.`,
  );
}
