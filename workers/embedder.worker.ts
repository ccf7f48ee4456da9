import { env } from '@huggingface/transformers';
import { expose } from 'comlink';
import cpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import cpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { wasmThreads } from '../src/models/device.ts';
import { EMBEDDER, EMBEDDER_FOLDER, type EmbedderWorkerApi } from '../src/models/embedder-spec.ts';
import { transferFaults } from '../src/models/fault-transfer.ts';
import type { LoadProgress } from '../src/models/spec.ts';
import type { Embedder } from '../src/reflection/retrieval/embedder.ts';
import { PrivateFolder } from './browser/private-folder.ts';
import { installEmbedder } from './engines/embeddings/install.ts';
import { openEmbedder } from './engines/embeddings/open.ts';
import { hubRepository } from './engines/onnx/install/repository.ts';

// Its matrices are small, and a generator may be at work beside it.
const MOST_THREADS = 4;

let open: () => Promise<Embedder>;
/** Opened at the first text, since the files are also fetched just to be there offline. */
let opened: Promise<Embedder> | undefined;

const report = (progress: LoadProgress): void => postMessage({ progress });

function configureRuntime(folder: PrivateFolder): void {
  const wasm = env.backends.onnx.wasm!;
  wasm.wasmPaths = {
    mjs: new URL(cpuModule, location.href),
    wasm: new URL(cpuBinary, location.href),
  };
  wasm.numThreads = Math.min(MOST_THREADS, wasmThreads());
  env.fetch = async (path) => {
    const blob = await folder.blob(String(path).replace(/^\/installed\/+/, ''));
    return new Response(blob, { status: blob ? 200 : 404 });
  };
}

const api: EmbedderWorkerApi = {
  lifeline: () =>
    new Promise((resolve) => {
      const name = `worker:${crypto.randomUUID()}`;
      void navigator.locks.request(name, () => new Promise(() => resolve(name)));
    }),
  load: (hubUrl) =>
    PrivateFolder.exclusively(EMBEDDER_FOLDER, async () => {
      const folder = await PrivateFolder.open(EMBEDDER_FOLDER);
      await installEmbedder(hubRepository({ ...EMBEDDER, hubUrl }, folder), folder, report);
      configureRuntime(folder);
      open = () => openEmbedder(folder, 'wasm');
    }),
  embed: async (texts) => (await (opened ??= open())).embed(texts),
};

transferFaults();
expose(api);
