import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { EMBEDDER } from '../external/embeddings/spec.ts';
import { tinyEmbedder } from '../external/embeddings/testing/tiny-embedder.ts';
import { tinyGguf } from './tiny-gguf.ts';
import { tinyModel, type Files } from './tiny-model.ts';

/** What the hub does to weight files until `mishap` is set back to null. `cut` never passes 40%. */
export type Mishap = 'cut' | 'web-page' | 'refuse' | 'stall' | 'endless' | 'flip';

export interface MockHub {
  url: string;
  /** Changing a repository's files makes a new commit. Earlier ones stay. */
  repositories: Record<string, Files>;
  mishap: Mishap | null;
  /**
   * `hub` redirects weights to a store whose ETag is no SHA-256, and serves their LFS pointers.
   * `mirror` sends the hash as the ETag. `plain` has ETags but no hashes or commits; `bare`, none.
   */
  manner: 'hub' | 'mirror' | 'plain' | 'bare';
  /** The headers of the 429s with which it answers its next requests, one each. */
  rateLimits: Record<string, string>[];
  honoursRanges: boolean;
  listsFiles: boolean;
  /** Such as "GET /tiny/llama/resolve/main/config.json". Redirects are not listed. */
  requests: string[];
  /** Each GET of weights, with the first byte that it asked for. */
  downloads: { file: string; from: number }[];
  /** Called before each GET of weights is answered, which it can no longer change. */
  onDownload?: (file: string) => void;
  /** Lets stalled downloads finish. */
  resume(): void;
  close(): Promise<void>;
}

const ROUTE = /^(\/store)?\/([^/]+\/[^/]+)\/(resolve|raw)\/([^/]+)\/(.+)$/;
const LIST_ROUTE = /^\/api\/models\/([^/]+\/[^/]+)\/tree\//;

const hex = (algorithm: string, ...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash(algorithm)).digest('hex');
const isWeights = (file: string) => !/\.(?:json|jinja)$/.test(file);

/** A hub on loopback, with tiny seeded models. An unknown repository answers 401, as the real one does. */
export async function startMockHub(): Promise<MockHub> {
  const stalled: (() => void)[] = [];
  const commits = new Map<string, Files>();

  function commitOf(id: string, revision: string): string {
    if (commits.has(revision)) return revision;
    const commit = hex('sha1', id, ...Object.entries(hub.repositories[id]).flat());
    commits.set(commit, { ...hub.repositories[id] });
    return commit;
  }

  function send(request: IncomingMessage, response: ServerResponse, file, bytes: Uint8Array) {
    const asked = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
    const isDownload = request.method === 'GET' && isWeights(file);
    const mishap = isDownload ? hub.mishap : null;
    if (isDownload) hub.downloads.push({ file, from: asked });
    if (isDownload) hub.onDownload?.(file);
    if (mishap === 'refuse') return response.writeHead(503).end();
    if (mishap === 'web-page') return response.end('<!doctype html><title>Sign in</title>');
    if (mishap === 'endless') {
      const drip = setInterval(() => response.write(bytes.subarray(0, 64)), 20);
      return response.on('close', () => (clearInterval(drip), hub.requests.push('hung up')));
    }
    if (mishap === 'flip') bytes = bytes.map((byte, at) => byte ^ +(at === bytes.length - 2));

    const from = hub.honoursRanges ? asked : 0;
    if (from > 0 && from >= bytes.length) return response.writeHead(416).end();
    response.writeHead(from > 0 ? 206 : 200, {
      'content-length': bytes.length - from,
      ...(from > 0 && { 'content-range': `bytes ${from}-${bytes.length - 1}/${bytes.length}` }),
    });
    if (mishap !== 'cut' && mishap !== 'stall') return response.end(bytes.subarray(from));
    const cut = Math.max(from, Math.floor(bytes.length * 0.4));
    response.flushHeaders();
    response.write(bytes.subarray(from, cut));
    if (mishap === 'stall') stalled.push(() => response.end(bytes.subarray(cut)));
    // A client drops what it has not yet read when the connection breaks.
    else setTimeout(() => response.destroy(), 25);
  }

  const server = createServer((request, response) => {
    const [, inStore, id, route, revision, file] = ROUTE.exec(request.url!) ?? [];
    if (!inStore) hub.requests.push(`${request.method} ${request.url}`);
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-expose-headers', '*');
    if (hub.rateLimits.length > 0) return response.writeHead(429, hub.rateLimits.shift()).end();
    const listed = hub.repositories[LIST_ROUTE.exec(request.url!)?.[1] ?? ''];
    if (listed && !hub.listsFiles) return response.writeHead(404).end();
    if (listed) return response.end(JSON.stringify(Object.keys(listed).map((path) => ({ path }))));
    if (!hub.repositories[id]) return response.writeHead(401).end();
    const commit = commitOf(id, revision);
    const bytes = commits.get(commit)![file];
    if (!bytes || (route === 'raw' && hub.manner !== 'hub')) return response.writeHead(404).end();

    const hash = isWeights(file)
      ? hex('sha256', bytes)
      : hex('sha1', `blob ${bytes.length}\0`, bytes);
    if (inStore || hub.manner === 'plain') {
      response.setHeader('etag', `"${hex('sha256', hash)}"`);
    } else if (hub.manner !== 'bare') {
      response.setHeader('x-repo-commit', commit);
      if (hub.manner === 'hub' && isWeights(file)) {
        const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${bytes.length}\n`;
        if (route === 'raw') return response.end(pointer);
        const location = `/store/${id}/resolve/${commit}/${file}`;
        return response.writeHead(302, { location, 'x-linked-etag': `"${hash}"` }).end();
      }
      response.setHeader('etag', `"${hash}"`);
    }
    send(request, response, file, bytes);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const hub: MockHub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    repositories: { ...(tinyRepositories ??= makeTinyRepositories()) },
    mishap: null,
    manner: 'hub',
    rateLimits: [],
    honoursRanges: true,
    listsFiles: true,
    requests: [],
    downloads: [],
    resume: () => stalled.splice(0).forEach((finish) => finish()),
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  for (const [id, files] of Object.entries(hub.repositories)) {
    const copies = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes)]);
    hub.repositories[id] = Object.fromEntries(copies);
  }
  return hub;
}

// Made once, since that takes longer than most tests do. Each hub gets its own copy.
let tinyRepositories: Record<string, Files> | undefined;

function makeTinyRepositories(): Record<string, Files> {
  return {
    [EMBEDDER.id]: tinyEmbedder(),
    'tiny/llama': tinyModel(),
    'tiny/qwen2': tinyModel({ family: 'qwen2', dtype: 'F16' }),
    'tiny/qwen3': tinyModel({ family: 'qwen3', dtype: 'F32', shards: 3 }),
    'tiny/llama-GGUF': {
      'llama-Q4_K_M.gguf': tinyGguf('llama'),
      'llama-Q8_0.gguf': tinyGguf('qwen2'),
    },
    'tiny/short-window': tinyModel({ config: { max_position_embeddings: 128 } }),
    'tiny/mamba': tinyModel({ config: { model_type: 'mamba' } }),
    'tiny/nan': tinyModel({
      tamper: (name, values) => name === 'model.norm.weight' && values.fill(NaN),
    }),
  };
}
