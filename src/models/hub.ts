import { Fault } from '../reflection/fault.ts';

/** One revision of one repository, on the hub or on a mirror of it. */
export interface HubAddress {
  /** Ends with a slash. */
  hubUrl: string;
  id: string;
  revision: string;
  token?: string;
}

export interface Download {
  /** Null where the server does not say. */
  size: number | null;
  /** Throws if the transfer breaks or comes up short. */
  chunks: AsyncIterable<Uint8Array>;
}

export class HubRefusal extends Fault {
  readonly status: number;

  constructor(status: number, id: string, file: string) {
    // The hub answers the same for a name that does not exist as for one that is private.
    const isDenied = status === 401 || status === 403;
    super(
      isDenied && file === 'config.json' ? 'unknown-model' : 'download-refused',
      isDenied
        ? `The hub refused ${id} (HTTP ${status}): it does not exist, or it is private, gated or not offered on this network. Check the id, or choose another model.`
        : `The hub answered HTTP ${status} for ${file} of ${id}. Try again in a moment, or choose another model.`,
    );
    this.status = status;
  }
}

// Long, since a mirror may be fetching a large file for the first time.
const STALL_MS = 120_000;

/** Null for a file that the repository lacks; 0 where the server does not say. */
export async function sizeOnHub(address: HubAddress, file: string): Promise<number | null> {
  const response = await request(address, file, 'HEAD', AbortSignal.timeout(STALL_MS));
  return response && (declaredSize(response) ?? 0);
}

/** Null for a file that the repository lacks. */
export async function downloadFromHub(address: HubAddress, file: string): Promise<Download | null> {
  const stalled = new AbortController();
  const watched = async <T>(work: Promise<T>): Promise<T> => {
    const timer = setTimeout(() => stalled.abort(), STALL_MS);
    return work.finally(() => clearTimeout(timer));
  };
  const response = await watched(request(address, file, 'GET', stalled.signal));
  if (!response) return null;
  const size = declaredSize(response);

  async function* chunks(reader: ReadableStreamDefaultReader<Uint8Array>): Download['chunks'] {
    let received = 0;
    try {
      for (;;) {
        const { done, value } = await watched(reader.read()).catch(() => {
          throw cutShort(file);
        });
        if (done) break;
        if (received === 0 && looksLikeWebPage(value)) throw webPage(address, file);
        received += value.length;
        yield value;
      }
    } finally {
      stalled.abort();
    }
    if (size !== null && received < size) throw cutShort(file);
  }
  return { size, chunks: chunks(response.body!.getReader()) };
}

async function request(
  address: HubAddress,
  file: string,
  method: 'GET' | 'HEAD',
  signal: AbortSignal,
): Promise<Response | null> {
  const { hubUrl, id, revision, token } = address;
  const url = `${hubUrl}${id}/resolve/${encodeURIComponent(revision)}/${file}`;
  const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
  const response = await fetch(url, { method, headers, signal, cache: 'no-store' }).catch(() => {
    throw unreachable(id);
  });
  const isWebPage = response.headers.get('content-type')?.startsWith('text/html');
  if (response.ok && !isWebPage) return response;
  await response.body?.cancel();
  if (response.ok) throw webPage(address, file);
  if (response.status === 404) return null;
  if (response.status === 502) throw unreachable(id);
  throw new HubRefusal(response.status, id, file);
}

function declaredSize({ headers }: Response): number | null {
  const length = headers.has('content-encoding') ? null : headers.get('content-length');
  return length === null ? null : Number(length);
}

function looksLikeWebPage(start: Uint8Array): boolean {
  return /^\s*<(?:!doctype|html)/i.test(new TextDecoder().decode(start.subarray(0, 64)));
}

function unreachable(id: string): Fault {
  return new Fault(
    'download-broken',
    `The hub could not be reached to download ${id}. Check the network and try again.`,
  );
}

function cutShort(file: string): Fault {
  return new Fault(
    'download-broken',
    `The download of ${file} broke off before its end. Check the network and try again.`,
  );
}

function webPage({ id }: HubAddress, file: string): Fault {
  return new Fault(
    'download-broken',
    `A web page arrived in place of ${file} of ${id}. If this network asks you to sign in, do that and try again.`,
  );
}
