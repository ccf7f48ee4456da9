import type * as WebLlm from '@mlc-ai/web-llm';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { compileFunction } from 'node:vm';
import { afterAll, beforeAll, vi } from 'vitest';
import { type LoadProgress, type ModelSpec, PUBLIC_HUB } from '../../../spec.ts';
import type { Fault } from '../../../fault.ts';
import { startMockHub, type MockHub } from '../../../testing/mock-hub.ts';
import { loadLocalModel, nodePlatform } from '../../../hosts/node/host.ts';
import { createWasmBackend } from '../../../backends/wasm/backend.ts';
import { loadWebLlm } from '../load.ts';
import { fakeBrowser } from './fake-browser.ts';
import { fakeRuntime, type LogitsSource, type Work } from './fake-runtime.ts';
import { EMPTY_LIBRARY, tinyBuild } from './tiny-build.ts';

export const BUILD_ID = 'mlc-ai/Qwen3-0.6B-q0f32-MLC';

type Package = Pick<typeof WebLlm, 'MLCEngine' | 'prebuiltAppConfig'>;

/**
 * The installed package, with a handle on its TVM runtime, which it does not export. It is shown no
 * `process`, so that it behaves as in a browser.
 */
function openPackage(): Package & { tvm } {
  const path = createRequire(import.meta.url).resolve('@mlc-ai/web-llm');
  const source = readFileSync(path, 'utf8')
    .replace(/^export \{.*$/m, () => 'return { MLCEngine, prebuiltAppConfig, tvm: libExports$2 };')
    .replaceAll('import.meta.url', 'location.href');
  return compileFunction(`'use strict';${source}`, ['process'])();
}

/** The logits of a checkpoint on our kernels, by a tap on them. */
export async function logitsSource(folder: string): Promise<LogitsSource> {
  let logits;
  const model = await loadLocalModel(folder, {
    precision: 'f32',
    async createBackend(plan) {
      const { ops, logits: value, layers: layer } = plan.graph;
      const graph = { ...plan.graph, ops: [...ops, { kind: 'tap', inputs: [value], layer }] };
      const backend = await createWasmBackend(nodePlatform(1), { ...plan, graph });
      async function run(rows) {
        const choices = await backend.run(rows.map((row) => ({ ...row, taps: [layer] })));
        logits = choices[0].at(-1)?.hiddenStates[0];
        return choices;
      }
      return { ...backend, run };
    },
  });
  // The engine's own refusal of nonsense is left to the engine under test.
  return (ids) =>
    model
      .score(ids, [0])
      .catch(() => {})
      .then(() => logits);
}

/**
 * Loads our adapter over WebLLM's real `MLCEngine` and chat pipeline. Only the model library is
 * replaced, by one that takes its logits from `weights`.
 */
export function useStandIn() {
  const realFetch = fetch;
  const standIn = {
    weights: null as unknown as LogitsSource,
    webLlm: null as unknown as ReturnType<typeof openPackage>,
    hub: null as unknown as MockHub,
    browser: null as unknown as ReturnType<typeof fakeBrowser>,
    /** Answers for the model library. */
    library: () => new Response(EMPTY_LIBRARY),
    fetched: [] as string[],
    work: [] as Work,
    progress: [] as LoadProgress[],
    faults: [] as Fault[],

    /** A new browser, and a hub in good order. */
    reset() {
      Object.assign(standIn, { browser: fakeBrowser(), fetched: [], progress: [], faults: [] });
      standIn.library = () => new Response(EMPTY_LIBRARY);
      standIn.hub.repositories = { [BUILD_ID]: tinyBuild() };
      standIn.hub.mishap = null;
    },

    load: (spec: Partial<ModelSpec> = {}, hubUrl: string = standIn.hub.url) =>
      loadWebLlm(
        { id: BUILD_ID, revision: 'main', device: 'webgpu', precision: null, ...spec },
        {
          MLCEngine: standIn.webLlm.MLCEngine,
          hubUrl,
          onProgress: (progress) => standIn.progress.push(progress),
          onFault: (fault) => standIn.faults.push(fault),
          yieldToEventLoop: () => setImmediate(),
        },
      ),
  };

  beforeAll(async () => {
    standIn.hub = await startMockHub();
    standIn.reset();
    standIn.webLlm = openPackage();
    const { tvm } = standIn.webLlm;
    tvm.instantiate = async () => fakeRuntime(tvm.Instance, standIn.weights, standIn.work);
    // Nothing leaves loopback: the mock answers for the public hub too.
    vi.stubGlobal('fetch', async (address, init) => {
      standIn.fetched.push(String(address));
      const url = String(address).replace(PUBLIC_HUB, standIn.hub.url);
      if (url.endsWith('-webgpu.wasm')) return standIn.library();
      if (!url.startsWith(standIn.hub.url)) throw new TypeError('Failed to fetch');
      return realFetch(url, init);
    });
  });
  afterAll(async () => {
    vi.unstubAllGlobals();
    await standIn.hub.close();
  });
  return standIn;
}
