import { env } from '@huggingface/transformers';
import gpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import gpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import cpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import cpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { wasmThreads } from '../../src/models/device.ts';
import type { ModelSpec, ProgressListener } from '../../src/models/spec.ts';
import type { Fault } from '../../src/reflection/fault.ts';
import type { Engine } from '../engines/shared/engine.ts';
import { createGpuBackend } from '../engines/kernels/gpu/backend.ts';
import { loadKernelEngine } from '../engines/kernels/load.ts';
import { loadEngine } from '../engines/onnx/load.ts';
import { nextTask } from '../next-task.ts';
import { onGpu } from './gpu-residence.ts';
import { openGpu } from './gpu.ts';
import { installInBrowser } from './install-in-browser.ts';
import type { PrivateFolder } from './private-folder.ts';
import { createWasmBackend } from './wasm-backend.ts';

export async function loadInBrowser(
  spec: ModelSpec,
  hubUrl: string,
  onProgress: ProgressListener,
  onFault: (fault: Fault) => void,
): Promise<Engine> {
  const gpu = spec.device === 'webgpu' ? await openGpu(onFault) : null;
  const shaderF16 = gpu?.features.has('shader-f16') ?? false;
  const installation = await installInBrowser({ spec, hubUrl, shaderF16 }, onProgress);

  onProgress({ phase: 'starting', done: 0, total: 0 });
  if (installation.manifest.route === 'convert') {
    return loadKernelEngine(spec, installation, {
      createBackend: gpu ? (plan) => createGpuBackend(gpu, plan) : createWasmBackend,
      breathe: nextTask,
    });
  }
  configureRuntime(installation.folder, gpu !== null);
  return loadEngine(spec, installation, {
    sessionOptions: gpu ? { executionProviders: [{ name: 'webgpu', device: gpu }] } : {},
    residence: gpu ? (shape) => onGpu(gpu, shape) : undefined,
    breathe: nextTask,
  });
}

function configureRuntime(folder: PrivateFolder, hasGpu: boolean): void {
  const wasm = env.backends.onnx.wasm!;
  // The WebGPU build lacks some CPU kernels, and the plain one has no GPU.
  const [mjs, binary] = hasGpu ? [gpuModule, gpuBinary] : [cpuModule, cpuBinary];
  wasm.wasmPaths = { mjs: new URL(mjs, location.href), wasm: new URL(binary, location.href) };
  wasm.numThreads = hasGpu ? 1 : wasmThreads();
  env.fetch = async (path) => {
    const blob = await folder.blob(String(path).replace(/^\/installed\/+/, ''));
    return new Response(blob, { status: blob ? 200 : 404 });
  };
}
