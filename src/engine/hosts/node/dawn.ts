// WebGPU in Node, through the optional package that holds Chromium's implementation of it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSoftware, nameOf, openDevice, requestAdapter } from '../../backends/webgpu/adapter.ts';
import { createGpuBackend } from '../../backends/webgpu/backend.ts';
import type { Tuning } from '../../backends/webgpu/tiles.ts';
import { hash32 } from '../../checksum.ts';
import { Fault } from '../../fault.ts';
import type { Host } from '../../load.ts';
import type { Model } from '../../model.ts';
import { specKey, type LoadOptions, type ModelSpec } from '../../spec.ts';
import { loadOnGpu, type TuningStore } from '../gpu-load.ts';
import { cacheRoot } from './environment.ts';

// Left to clear workgroup memory themselves, some drivers take seconds to compile a shader.
const DAWN_FLAGS = ['disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension'];

// Dawn lasts only while this is referenced.
let dawn: GPU | undefined;

export async function findDawnAdapter(): Promise<GPUAdapter> {
  const { create } = await import('webgpu').catch((cause: unknown) => {
    throw new Fault(
      'unsupported-model',
      `The GPU needs the optional package "webgpu", which could not be loaded on ${process.platform} ${process.arch}. Install it with "npm install webgpu", or run on the CPU.`,
      { cause },
    );
  });
  const adapter = await requestAdapter((dawn ??= create(DAWN_FLAGS)));
  if (adapter) return adapter;
  throw new Fault(
    'unsupported-model',
    'No GPU was found. Install its driver (on Linux, the one for Vulkan), or run on the CPU.',
  );
}

/** `start` starts the engine on the back end that it is given. */
export async function loadThroughDawn<M extends Model>(
  spec: ModelSpec,
  start: (createBackend: Host['createBackend'], options: LoadOptions) => Promise<M>,
  options: LoadOptions,
): Promise<M> {
  const { info } = await findDawnAdapter();
  if (isSoftware(info)) {
    options.onNotice?.(`${nameOf(info)} only imitates a GPU, and is far slower than the CPU.`);
  }
  const backendWith =
    (saved?: Tuning): Host['createBackend'] =>
    async (plan) => {
      const device = await openDevice(await findDawnAdapter());
      const backend = await createGpuBackend(device, plan, saved);
      return { ...backend, dispose: () => device.destroy() };
    };
  const store = tuningStoreFor(`${specKey(spec)} ${info.device} ${info.description}`);
  return loadOnGpu((saved, given) => start(backendWith(saved), given), store, options);
}

function tuningStoreFor(key: string): TuningStore {
  const folder = join(cacheRoot(), 'gpu-tunings');
  const path = join(folder, `${hash32(key)}.json`);
  return {
    read() {
      try {
        return JSON.parse(readFileSync(path, 'utf8'));
      } catch {
        return undefined;
      }
    },
    write(tuning) {
      try {
        mkdirSync(folder, { recursive: true });
        writeFileSync(path, JSON.stringify(tuning));
      } catch {
        // A tuning that is not kept only costs the next load some seconds.
      }
    },
  };
}
