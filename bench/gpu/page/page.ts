import { proxy, wrap } from 'comlink';
import { describeReport, type GpuOptions, type GpuReport } from '../report.ts';
import type { Say } from '../suite.ts';
import type { Run } from './run.worker.ts';

function run(options: GpuOptions, say: Say = console.info): Promise<GpuReport> {
  const worker = new Worker(new URL('./run.worker.ts', import.meta.url), { type: 'module' });
  return new Promise<GpuReport>((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message));
    const hear: Say = (line) => void say(line);
    wrap<Run>(worker)(options, proxy(hear)).then(resolve, reject);
  }).finally(() => worker.terminate());
}

const api = { run, describeReport };

declare global {
  var gpuBench: typeof api;
}

globalThis.gpuBench = api;
