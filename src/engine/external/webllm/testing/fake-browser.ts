import { vi } from 'vitest';

/** Puts in place what a worker has and Node lacks. Changing the result changes what they report. */
export function fakeBrowser() {
  const browser = {
    hasGpu: true,
    features: new Set(['shader-f16']),
    limits: {
      maxBufferSize: 2 ** 30,
      maxStorageBufferBindingSize: 2 ** 30,
      maxComputeWorkgroupStorageSize: 2 ** 15,
      maxStorageBuffersPerShaderStage: 10,
      maxComputeInvocationsPerWorkgroup: 1024,
    },
    /** The latest one. */
    device: null as (EventTarget & { lose(info: object): void }) | null,
    /** What `estimate` says is free, and how many more files can really be stored. */
    freeBytes: Infinity,
    freeFiles: Infinity,
    /** By cache name and address. */
    stored: new Map<string, { bytes: Uint8Array; headers: Headers }>(),
  };

  class GPUAdapter {
    features = browser.features;
    limits = browser.limits;
    info = { description: 'Stand-in' };

    async requestDevice() {
      let lose;
      const lost = new Promise((resolve) => (lose = resolve));
      const { features, limits } = this;
      return (browser.device = Object.assign(new EventTarget(), { features, limits, lost, lose }));
    }
  }

  function open(name: string) {
    const keyOf = (request) => `${name} ${request.url ?? request}`;
    return {
      async match(request) {
        const entry = browser.stored.get(keyOf(request));
        return entry && new Response(entry.bytes, { headers: entry.headers });
      },
      async put(request, response: Response) {
        if (browser.freeFiles-- <= 0) throw new DOMException('Full', 'QuotaExceededError');
        const bytes = new Uint8Array(await response.arrayBuffer());
        browser.stored.set(keyOf(request), { bytes, headers: response.headers });
      },
      add: (request) => Promise.reject(new Error(`WebLLM went to fetch ${request.url}`)),
      delete: async (request) => browser.stored.delete(keyOf(request)),
      keys: async () =>
        [...browser.stored.keys()]
          .filter((key) => key.startsWith(`${name} `))
          .map((key) => ({ url: key.slice(name.length + 1) })),
    };
  }

  let lock: Promise<unknown> = Promise.resolve();
  vi.stubGlobal('GPUAdapter', GPUAdapter);
  vi.stubGlobal('location', new URL('http://localhost/'));
  vi.stubGlobal('caches', {
    open: async (name) => open(name),
    match: (request, { cacheName }) => open(cacheName).match(request),
  });
  vi.stubGlobal('navigator', {
    gpu: { requestAdapter: async () => (browser.hasGpu ? new GPUAdapter() : null) },
    storage: { estimate: async () => ({ usage: 0, quota: browser.freeBytes }) },
    locks: { request: (_name, work) => (lock = lock.then(work, work)) },
  });
  return browser;
}
