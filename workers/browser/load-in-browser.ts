import { env } from '@huggingface/transformers';
import gpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import gpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import cpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import cpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { wasmThreads } from '../../src/models/device.ts';
import { folderNameOf } from '../../src/models/installed.ts';
import type { ModelSpec, ProgressListener } from '../../src/models/spec.ts';
import { Fault } from '../../src/reflection/fault.ts';
import type { Engine } from '../engines/shared/engine.ts';
import { install } from '../engines/onnx/install/install.ts';
import { hubRepository } from '../engines/onnx/install/repository.ts';
import { loadEngine } from '../engines/onnx/load.ts';
import { openGpu } from './gpu.ts';
import { PrivateFolder } from './private-folder.ts';

export async function loadInBrowser(
  spec: ModelSpec,
  hubUrl: string,
  onProgress: ProgressListener,
  onFault: (fault: Fault) => void,
): Promise<Engine> {
  const gpu = spec.device === 'webgpu' ? await openGpu(onFault) : null;
  const folder = await PrivateFolder.open(folderNameOf(spec));
  // Under a lock, so that two tabs make one download.
  const installation = await navigator.locks.request(`install:${folderNameOf(spec)}`, () =>
    install({
      ...spec,
      shaderF16: gpu?.features.has('shader-f16') ?? false,
      repository: hubRepository({ ...spec, hubUrl }, folder),
      target: folder,
      ensureRoom: (bytes) => ensureRoom(bytes, folder),
      onProgress,
    }).catch(async (error: unknown) => {
      if ((error as Error).name !== 'QuotaExceededError') throw error;
      await folder.empty();
      throw noRoom('The browser ran out of storage for this model.');
    }),
  );

  onProgress({ phase: 'starting', done: 0, total: 0 });
  configureRuntime(folder, gpu !== null);
  return loadEngine(spec, installation, {
    sessionOptions: gpu ? { executionProviders: [{ name: 'webgpu', device: gpu }] } : {},
    breathe: nextTask,
  });
}

function configureRuntime(folder: PrivateFolder, onGpu: boolean): void {
  const wasm = env.backends.onnx.wasm!;
  // The WebGPU build lacks some CPU kernels, and the plain one has no GPU.
  const [mjs, binary] = onGpu ? [gpuModule, gpuBinary] : [cpuModule, cpuBinary];
  wasm.wasmPaths = { mjs: new URL(mjs, location.href), wasm: new URL(binary, location.href) };
  wasm.numThreads = onGpu ? 1 : wasmThreads();
  env.fetch = async (path) => {
    const blob = await folder.blob(String(path).replace(/^\/installed\/+/, ''));
    return new Response(blob, { status: blob ? 200 : 404 });
  };
}

async function ensureRoom(bytes: number, folder: PrivateFolder): Promise<void> {
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  const free = quota - usage + (await folder.heldBytes());
  if (bytes <= free) return;
  const [needed, offered] = [bytes, free].map((count) => Math.round(count / 1e6));
  throw noRoom(`This model needs ${needed} MB of storage, and the browser offers ${offered} MB.`);
}

function noRoom(cause: string): Fault {
  const advice = 'Free some disk space, leave private browsing, or choose a smaller model.';
  return new Fault('storage-full', `${cause} ${advice}`);
}

const { port1, port2 } = new MessageChannel();

// A timer would do, but browsers stretch those to 4 ms, and to a second in a hidden tab.
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  });
}
