import { createWasmBackend } from '../../../backends/wasm/backend.ts';
import { bestKernels, type Threads } from '../../../backends/wasm/kernels.ts';
import { createGpuBackend } from '../../../backends/webgpu/backend.ts';
import type { Fault } from '../../../fault.ts';
import { startEngine, type Host } from '../../../load.ts';
import type { Engine } from '../../../runtime/engine.ts';
import type { ModelSpec, ProgressListener } from '../../../spec.ts';
import { wasmThreads } from '../device.ts';
import { nextTask } from './serve-model.ts';
import { openGpu } from './gpu.ts';
import { installInBrowser } from './install.ts';

export async function loadInBrowser(
  spec: ModelSpec,
  hubUrl: string,
  onProgress: ProgressListener,
  onFault: (fault: Fault) => void,
): Promise<Engine> {
  const gpu = spec.device === 'webgpu' ? await openGpu(onFault) : null;
  const shaderF16 = gpu?.features.has('shader-f16') ?? false;
  const threads = { count: wasmThreads(), start: startThread };
  const host: Host = {
    install: (_, listener) => installInBrowser({ spec, hubUrl, shaderF16 }, listener),
    createBackend: (plan) =>
      gpu
        ? createGpuBackend(gpu, plan)
        : createWasmBackend({ module: bestKernels(), threads }, plan),
    // Imported late, since ONNX Runtime is most of this worker's code and only an export needs it.
    startExport: async (installation, model) =>
      (await import('./onnx.ts')).startInBrowser(spec, installation, model, gpu),
    yieldToEventLoop: nextTask,
  };
  return startEngine(spec, host, onProgress);
}

const startThread: Threads['start'] = (init) => {
  const worker = new Worker(new URL('../../../../../workers/kernels.worker.ts', import.meta.url), {
    type: 'module',
  });
  worker.postMessage(init);
  return () => worker.terminate();
};
