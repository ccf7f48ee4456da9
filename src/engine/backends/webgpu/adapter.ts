import { briefly, Fault } from '../../fault.ts';

const SOFTWARE_ADAPTER = /swiftshader|llvmpipe|lavapipe|basic render|warp/i;

const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupsPerDimension',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxComputeWorkgroupSizeZ',
] as const;

/** In Node, `gpu` is Dawn's. */
export async function requestAdapter(
  gpu: GPU | undefined = navigator.gpu,
): Promise<GPUAdapter | null> {
  return gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null) ?? null;
}

/** An adapter gives one device, and may expire during a download, so each use asks for its own. */
export async function findAdapter(): Promise<GPUAdapter> {
  const adapter = await requestAdapter();
  if (adapter) return adapter;
  throw new Fault('unsupported-model', 'This browser offers no GPU. Run the model on the CPU.');
}

/** Such an adapter computes on the CPU, far more slowly than WASM does. */
export function isSoftware(info: GPUAdapterInfo): boolean {
  const name = `${info.vendor} ${info.architecture} ${info.description}`;
  return info.isFallbackAdapter || SOFTWARE_ADAPTER.test(name);
}

export function nameOf(info: GPUAdapterInfo): string {
  return info.description || `${info.vendor} ${info.architecture}`.trim() || 'unnamed';
}

/** Opens a device with the adapter's own limits, and those of `features` that it has. */
export async function openDevice(
  adapter: GPUAdapter,
  onFault: (fault: Fault) => void = () => {},
  features: GPUFeatureName[] = ['shader-f16', 'subgroups'],
): Promise<GPUDevice> {
  const device = await adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  const fail = (cause: string): void =>
    onFault(
      new Fault(
        'engine-died',
        `The GPU failed (${briefly(cause)}). Choose a smaller model, or run on the CPU.`,
      ),
    );
  void device.lost.then(({ message }) => fail(message || 'the device was lost'));
  device.addEventListener('uncapturederror', ({ error }) => fail(error.message));
  return device;
}
