import type { ModelSpec, ProgressListener } from '../../src/engine/spec.ts';
import type { Fault } from '../../src/engine/fault.ts';
import type { Engine } from '../../src/engine/runtime/engine.ts';
import { createGpuBackend } from '../../src/engine/backends/webgpu/backend.ts';
import { loadKernelEngine } from '../../src/engine/kernels/load.ts';
import { loadEngine } from '../../src/engine/external/onnx/load.ts';
import { nextTask } from '../next-task.ts';
import { configureRuntime } from './configure-runtime.ts';
import { onGpu } from './gpu-residence.ts';
import { openGpu } from './gpu.ts';
import { installInBrowser } from './install-in-browser.ts';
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
      yieldToEventLoop: nextTask,
    });
  }
  configureRuntime(installation.folder, { hasGpu: gpu !== null });
  return loadEngine(spec, installation, {
    sessionOptions: gpu ? { executionProviders: [{ name: 'webgpu', device: gpu }] } : {},
    residence: gpu ? (shape) => onGpu(gpu, shape) : undefined,
    yieldToEventLoop: nextTask,
  });
}
