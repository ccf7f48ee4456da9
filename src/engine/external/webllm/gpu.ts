import { requestAdapter } from '../../backends/webgpu/adapter.ts';
import { MLC_BUILDS, type MlcBuild } from './builds.ts';
import { Fault } from '../../fault.ts';

export const OTHER_ROUTE = 'an ONNX model, which can also run on the CPU';

// WebLLM asks for these itself, but only once it has its library.
const MIN_LIMITS = {
  maxStorageBuffersPerShaderStage: 10,
  maxComputeWorkgroupStorageSize: 32 * 2 ** 10,
} as const;

/** Refuses a build that this GPU cannot run, while nothing has been downloaded. */
export async function checkGpu(build: MlcBuild): Promise<void> {
  const refusal = (cause: string, instead = OTHER_ROUTE): Fault =>
    new Fault('unsupported-model', `${build.id} cannot run here: ${cause}. Choose ${instead}.`);
  const adapter = await requestAdapter();
  if (!adapter) throw refusal('WebLLM needs a GPU, and this browser offers none');
  for (const [name, least] of Object.entries(MIN_LIMITS)) {
    const offered = adapter.limits[name as keyof typeof MIN_LIMITS];
    if (offered < least)
      throw refusal(`WebLLM needs ${name} of ${least}, and this GPU has ${offered}`);
  }
  if (build.needsF16 && !adapter.features.has('shader-f16')) {
    const twin = MLC_BUILDS.find(({ id }) => id === build.id.replace('f16', 'f32'));
    throw refusal('this GPU lacks shader-f16', twin?.id);
  }
}

/**
 * WebLLM keeps its device to itself, and only logs that it was lost or that an operation failed.
 * So we see the device on its way there. The worker holds one model, and nothing else that asks.
 */
export function watchNextDevice(onFault: (fault: Fault) => void): void {
  const { prototype } = GPUAdapter;
  const { requestDevice } = prototype;
  const fail = (cause: string): void => onFault(couldNotRun('The GPU failed', cause));
  prototype.requestDevice = async function (descriptor) {
    prototype.requestDevice = requestDevice;
    const device = await requestDevice.call(this, descriptor);
    // WebLLM itself destroys the device when an allocation fails.
    void device.lost.then(({ reason, message }) =>
      fail(reason === 'destroyed' ? 'it ran out of memory' : message || 'the device was lost'),
    );
    device.addEventListener('uncapturederror', ({ error }) => fail(error.message));
    return device;
  };
}

export function couldNotRun(what: string, cause: string): Fault {
  const brief = cause.split('\n')[0].slice(0, 200);
  return new Fault('engine-died', `${what} (${brief}). Choose a smaller build, or ${OTHER_ROUTE}.`);
}
