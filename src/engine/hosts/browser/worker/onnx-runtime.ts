import { env } from '@huggingface/transformers';
import { wasmThreads } from '../device.ts';
import type { OpfsFolder } from './opfs-folder.ts';

/** Points Transformers.js at our copy of ONNX Runtime, and at an installed model's files. */
export function configureRuntime(
  folder: OpfsFolder,
  { hasGpu = false, mostThreads = Infinity },
): void {
  const wasm = env.backends.onnx.wasm!;
  // The WebGPU build lacks some CPU kernels, and the plain one has no GPU.
  wasm.wasmPaths = hasGpu
    ? {
        mjs: new URL('onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs', import.meta.url),
        wasm: new URL('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm', import.meta.url),
      }
    : {
        mjs: new URL('onnxruntime-web/ort-wasm-simd-threaded.mjs', import.meta.url),
        wasm: new URL('onnxruntime-web/ort-wasm-simd-threaded.wasm', import.meta.url),
      };
  wasm.numThreads = hasGpu ? 1 : Math.min(mostThreads, wasmThreads());
  env.fetch = async (path) => {
    const blob = await folder.blob(String(path).replace(/^\/installed\/+/, ''));
    return new Response(blob, { status: blob ? 200 : 404 });
  };
}
