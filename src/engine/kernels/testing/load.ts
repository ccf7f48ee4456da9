import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { installNativeModel } from '../../../../cli/native-model.ts';
import { compileKernels } from '../../../../scripts/assembly.js';
import { createCpuBackend } from '../../backends/wasm/backend.ts';
import { instantiate } from '../../backends/wasm/kernels.ts';
import { loadKernelEngine } from '../load.ts';

const HELPER = `
  const { module, memory, scores, threads } = require('node:worker_threads').workerData;
  const kernels = (${instantiate})(module, memory);
  kernels.join(scores, threads);
  for (;;) kernels.help();`;

let compiled;

/** The build without relaxed SIMD, which Node lacks. */
export function kernelsModule() {
  return (compiled ??= compileKernels(false).then((bytes) => WebAssembly.compile(bytes)));
}

/** The browser's CPU engine, in Node. */
export async function loadOnKernels(model, { precision = 'f32', threads = 1 } = {}) {
  const { spec, installation } = await installNativeModel({ model, precision });
  const startHelper = (workerData) => new Worker(HELPER, { eval: true, workerData }).unref();
  const platform = { module: await kernelsModule(), threads, startHelper };
  return loadKernelEngine(spec, installation, {
    createBackend: (plan) => createCpuBackend(platform, plan),
    yieldToEventLoop: () => setImmediate(),
  });
}
