import { createWasmBackend } from '../../../backends/wasm/backend.ts';
import { bestKernels, type Threads } from '../../../backends/wasm/kernels.ts';
import { findAdapter, openDevice } from '../../../backends/webgpu/adapter.ts';
import { createGpuBackend } from '../../../backends/webgpu/backend.ts';
import type { Tuning } from '../../../backends/webgpu/tiles.ts';
import type { Fault } from '../../../fault.ts';
import { startEngine, type Host } from '../../../load.ts';
import type { Engine } from '../../../runtime/engine.ts';
import type { ModelSpec, ProgressListener } from '../../../spec.ts';
import { wasmThreads } from '../device.ts';
import { nextTask } from './serve-model.ts';
import { installInBrowser } from './install.ts';

// With subgroups of 4 lanes, ONNX Runtime's attention is silently wrong from 32 tokens on.
// Sizes between that and this have not been checked.
const MIN_EXPORT_SUBGROUP = 16;

export async function loadInBrowser(
  spec: ModelSpec,
  hubUrl: string,
  onProgress: ProgressListener,
  onFault: (fault: Fault) => void,
  saved?: Tuning,
): Promise<Engine> {
  const isOnGpu = spec.device === 'webgpu';
  const shaderF16 = isOnGpu && (await findAdapter()).features.has('shader-f16');
  const threads = { count: wasmThreads(), start: startThread };
  const host: Host = {
    install: (_, listener) => installInBrowser({ spec, hubUrl, shaderF16 }, listener),
    async createBackend(plan) {
      if (!isOnGpu) return createWasmBackend({ module: bestKernels(), threads }, plan);
      return createGpuBackend(await openDevice(await findAdapter(), onFault), plan, saved);
    },
    async startExport(installation, model) {
      const device = isOnGpu ? await openForExport(onFault) : null;
      // Imported late, since ONNX Runtime is most of this worker's code and only an export needs it.
      return (await import('./onnx.ts')).startInBrowser(spec, installation, model, device);
    },
    yieldToEventLoop: nextTask,
  };
  return startEngine(spec, host, onProgress);
}

async function openForExport(onFault: (fault: Fault) => void): Promise<GPUDevice> {
  const adapter = await findAdapter();
  const areSubgroupsSafe = (adapter.info.subgroupMinSize ?? 0) >= MIN_EXPORT_SUBGROUP;
  return openDevice(adapter, onFault, areSubgroupsSafe ? undefined : ['shader-f16']);
}

const startThread: Threads['start'] = (init) => {
  const worker = new Worker(new URL('../../../../../workers/kernels.worker.ts', import.meta.url), {
    type: 'module',
  });
  worker.postMessage(init);
  return () => worker.terminate();
};
