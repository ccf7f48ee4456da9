import { env } from '@huggingface/transformers';
import gpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import gpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import cpuModule from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import cpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { wasmThreads } from '../device.ts';
import type { OpfsFolder } from './opfs-folder.ts';

/** Points Transformers.js at our copy of ONNX Runtime, and at an installed model's files. */
export function configureRuntime(
  folder: OpfsFolder,
  { hasGpu = false, mostThreads = Infinity },
): void {
  const wasm = env.backends.onnx.wasm!;
  // The WebGPU build lacks some CPU kernels, and the plain one has no GPU.
  const [mjs, binary] = hasGpu ? [gpuModule, gpuBinary] : [cpuModule, cpuBinary];
  wasm.wasmPaths = { mjs: new URL(mjs, location.href), wasm: new URL(binary, location.href) };
  wasm.numThreads = hasGpu ? 1 : Math.min(mostThreads, wasmThreads());
  env.fetch = async (path) => {
    const blob = await folder.blob(String(path).replace(/^\/installed\/+/, ''));
    return new Response(blob, { status: blob ? 200 : 404 });
  };
}
