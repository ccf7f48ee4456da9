import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tinyModel, type Files } from './tiny-model.ts';

/** What the hub does to weight files until `mishap` is set back to null. */
export type Mishap = 'cut' | 'web-page' | 'refuse' | 'stall' | 'endless';

export interface MockHub {
  url: string;
  repositories: Record<string, Files>;
  mishap: Mishap | null;
  /** Such as "GET /tiny/llama/resolve/main/config.json". */
  requests: string[];
  /** Lets stalled downloads finish. */
  resume(): void;
  close(): Promise<void>;
}

/** A hub on loopback, with tiny seeded models. An unknown repository answers 401, as the real one does. */
export async function startMockHub(): Promise<MockHub> {
  const stalled: (() => void)[] = [];

  function send(response: ServerResponse, bytes: Uint8Array, mishap: Mishap | null) {
    if (mishap === 'refuse') return response.writeHead(503).end();
    if (mishap === 'web-page') return response.end('<!doctype html><title>Sign in</title>');
    if (mishap === 'endless') {
      const drip = setInterval(() => response.write(bytes.subarray(0, 64)), 20);
      return response.on('close', () => (clearInterval(drip), hub.requests.push('hung up')));
    }
    response.writeHead(200, { 'content-length': bytes.length });
    if (!mishap) return response.end(bytes);
    const cut = Math.floor(bytes.length * 0.4);
    response.write(bytes.subarray(0, cut), () => mishap === 'cut' && response.destroy());
    if (mishap === 'stall') stalled.push(() => response.end(bytes.subarray(cut)));
  }

  const server = createServer(({ method, url }, response) => {
    hub.requests.push(`${method} ${url}`);
    const [, id, file] = /^\/([^/]+\/[^/]+)\/resolve\/[^/]+\/(.+)$/.exec(url!) ?? [];
    const bytes = hub.repositories[id]?.[file];
    if (!bytes) return response.writeHead(hub.repositories[id] ? 404 : 401).end();
    const isWeights = method === 'GET' && !file.endsWith('.json');
    send(response, bytes, isWeights ? hub.mishap : null);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const hub: MockHub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    repositories: {
      'tiny/llama': tinyModel(),
      'tiny/qwen2': tinyModel({ family: 'qwen2', dtype: 'F16' }),
      'tiny/qwen3': tinyModel({ family: 'qwen3', dtype: 'F32', shards: 3 }),
      'tiny/short-window': tinyModel({ config: { max_position_embeddings: 128 } }),
      'tiny/mamba': tinyModel({ config: { model_type: 'mamba' } }),
      'tiny/nan': tinyModel({
        tamper: (name, values) => name === 'model.norm.weight' && values.fill(NaN),
      }),
    },
    mishap: null,
    requests: [],
    resume: () => stalled.splice(0).forEach((finish) => finish()),
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return hub;
}
