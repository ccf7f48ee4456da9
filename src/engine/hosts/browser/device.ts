import {
  findAdapter,
  isSoftware,
  nameOf,
  openDevice,
  requestAdapter,
} from '../../backends/webgpu/adapter.ts';

export interface Adapter {
  name: string;
  /** It computes on the CPU, far more slowly than WASM does. */
  isSoftware: boolean;
  f16: boolean;
  /** The largest buffer that a shader can read. */
  maxBufferBytes: number;
  storageBuffers: number;
  workgroupBytes: number;
}

export interface DeviceProfile {
  hasWebGpu: boolean;
  /** Whatever the browser offers. */
  adapter: Adapter | null;
  /** The adapter, if models are to run on it. */
  gpu: Adapter | null;
  /** WASM threads; 1 on a page that is not cross-origin isolated. */
  threads: number;
  isolated: boolean;
  /** As the browser rounds it; null where it does not say. */
  memoryGb: number | null;
  mobile: boolean;
}

/** WebLLM refuses a GPU that has less. */
export const WEBLLM_NEEDS = { storageBuffers: 10, workgroupBytes: 32 * 2 ** 10 };

// Decoding is bound by memory, so more threads than this only contend.
const MAX_THREADS = 8;

/** WebLLM asks for buffers of 1 GiB, and where it cannot have those, for WebGPU's default. */
export function webLlmBufferBytes({ maxBufferBytes }: Adapter): number {
  return maxBufferBytes >= 2 ** 30 ? 2 ** 30 : 2 ** 27;
}

export function wasmThreads(): number {
  // Browsers offer it only on an isolated page, and WebKitGTK not even there.
  if (typeof SharedArrayBuffer === 'undefined') return 1;
  const cores = navigator.hardwareConcurrency;
  return Math.min(MAX_THREADS, cores <= 4 ? cores : Math.max(4, Math.floor(cores / 2)));
}

export async function detectDevice(): Promise<DeviceProfile> {
  const found = await requestAdapter();
  const adapter = found && describe(found);
  const { deviceMemory, maxTouchPoints = 0 } = navigator as {
    deviceMemory?: number;
    maxTouchPoints?: number;
  };
  const { userAgent } = navigator;
  return {
    hasWebGpu: 'gpu' in navigator,
    adapter,
    gpu: adapter?.isSoftware ? null : adapter,
    threads: wasmThreads(),
    isolated: crossOriginIsolated,
    memoryGb: deviceMemory ?? null,
    // An iPad calls itself a Macintosh.
    mobile: (maxTouchPoints > 1 ? /Android|Mobile|Macintosh/ : /Android|Mobile/).test(userAgent),
  };
}

/** In bytes a second, on a device of its own. */
export async function measureGpuBandwidth(): Promise<number> {
  const { measureBandwidth } = await import('../../backends/webgpu/bandwidth.ts');
  const device = await openDevice(await findAdapter());
  return measureBandwidth(device).finally(() => device.destroy());
}

function describe({ info, features, limits }: GPUAdapter): Adapter {
  return {
    name: nameOf(info),
    isSoftware: isSoftware(info),
    f16: features.has('shader-f16'),
    maxBufferBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
    storageBuffers: limits.maxStorageBuffersPerShaderStage,
    workgroupBytes: limits.maxComputeWorkgroupStorageSize,
  };
}
