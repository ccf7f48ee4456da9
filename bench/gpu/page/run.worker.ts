import { expose } from 'comlink';
import { requestAdapter } from '../../../src/engine/backends/webgpu/adapter.ts';
import type { GpuOptions, GpuReport } from '../report.ts';
import { runSuite, type Say } from '../suite.ts';

export type Run = typeof run;

async function findAdapter(): Promise<GPUAdapter> {
  const adapter = await requestAdapter();
  if (adapter) return adapter;
  throw new Error('This browser offers no WebGPU adapter. Use a recent Chrome, on localhost.');
}

function run(options: GpuOptions, say: Say): Promise<GpuReport> {
  return runSuite(findAdapter, options, say);
}

expose(run);
