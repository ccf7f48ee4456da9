export interface DeviceProfile {
  /** Null without WebGPU, and on a software adapter, which is far slower than WASM. */
  gpu: { name: string; f16: boolean; maxBufferBytes: number } | null;
  /** WASM threads; 1 on a page that is not cross-origin isolated. */
  threads: number;
  /** As the browser rounds it; null where it does not say. */
  memoryGb: number | null;
  mobile: boolean;
}

// Decoding is bound by memory, so more threads than this only contend.
const MOST_THREADS = 8;
const SOFTWARE_ADAPTER = /swiftshader|llvmpipe|lavapipe|basic render|warp/i;

export function wasmThreads(): number {
  if (!crossOriginIsolated) return 1;
  const cores = navigator.hardwareConcurrency;
  return Math.min(MOST_THREADS, cores <= 4 ? cores : Math.max(4, Math.floor(cores / 2)));
}

function isSoftwareAdapter(info: GPUAdapterInfo): boolean {
  const name = `${info.vendor} ${info.architecture} ${info.description}`;
  return info.isFallbackAdapter || SOFTWARE_ADAPTER.test(name);
}

export async function requestAdapter(): Promise<GPUAdapter | null> {
  if (!('gpu' in navigator)) return null;
  return navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
}

export async function detectDevice(): Promise<DeviceProfile> {
  const adapter = await requestAdapter();
  return {
    gpu:
      adapter && !isSoftwareAdapter(adapter.info)
        ? {
            name: adapter.info.description || `${adapter.info.vendor} ${adapter.info.architecture}`,
            f16: adapter.features.has('shader-f16'),
            maxBufferBytes: adapter.limits.maxStorageBufferBindingSize,
          }
        : null,
    threads: wasmThreads(),
    memoryGb: (navigator as { deviceMemory?: number }).deviceMemory ?? null,
    mobile: /Android|iPhone|iPad|Mobile/.test(navigator.userAgent),
  };
}
