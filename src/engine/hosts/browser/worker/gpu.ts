import { requestAdapter } from '../../../backends/webgpu/adapter.ts';
import { Fault } from '../../../fault.ts';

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

// With subgroups of 4 lanes, ONNX Runtime's attention is silently wrong from 32 tokens on.
// Sizes between that and this have not been checked.
const MIN_TRUSTED_SUBGROUP = 16;

/** Our own device, so that we choose its features and hear of its errors. */
export async function openGpu(onFault: (fault: Fault) => void): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  if (!adapter) {
    throw new Fault('unsupported-model', 'This browser offers no GPU. Run the model on the CPU.');
  }
  const wanted: GPUFeatureName[] = ['shader-f16'];
  if ((adapter.info.subgroupMinSize ?? 0) >= MIN_TRUSTED_SUBGROUP) wanted.push('subgroups');
  const device = await adapter.requestDevice({
    requiredFeatures: wanted.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  const fail = (cause: string): void =>
    onFault(
      new Fault(
        'engine-died',
        `The GPU failed (${cause.split('\n')[0].slice(0, 200)}). Choose a smaller model, or run on the CPU.`,
      ),
    );
  void device.lost.then(({ message }) => fail(message || 'the device was lost'));
  device.addEventListener('uncapturederror', ({ error }) => fail(error.message));
  return device;
}
