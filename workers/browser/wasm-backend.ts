/// <reference types="../../src/engine/backends/wasm/virtual.d.ts" />
import { plain, relaxed } from 'virtual:kernels';
import { wasmThreads } from '../../src/models/device.ts';
import type { Backend, BackendPlan } from '../../src/engine/backends/backend.ts';
import { createCpuBackend } from '../../src/engine/backends/wasm/backend.ts';
import type { Seat } from '../../src/engine/backends/wasm/kernels.ts';

export async function createWasmBackend(plan: BackendPlan): Promise<Backend> {
  const module = await WebAssembly.compile(WebAssembly.validate(relaxed) ? relaxed : plain);
  return createCpuBackend({ module, threads: wasmThreads(), startHelper }, plan);
}

function startHelper(seat: Seat): void {
  new Worker(new URL('../kernels.worker.ts', import.meta.url), { type: 'module' }).postMessage(
    seat,
  );
}
