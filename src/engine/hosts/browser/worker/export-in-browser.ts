import { startExport } from '../../../external/onnx/load.ts';
import type { Installation } from '../../../files/install.ts';
import type { ExportedModel, Started } from '../../../load.ts';
import type { ModelSpec } from '../../../spec.ts';
import { configureRuntime } from './configure-runtime.ts';
import { onGpu } from './gpu-residence.ts';
import type { PrivateFolder } from './private-folder.ts';

export function startInBrowser(
  spec: ModelSpec,
  installation: Installation,
  model: ExportedModel,
  gpu: GPUDevice | null,
): Promise<Started> {
  configureRuntime(installation.folder as PrivateFolder, { hasGpu: gpu !== null });
  // Unasked, it sums a 16-bit export's products in 16 bits, which blurs the entropy.
  const provider = { name: 'webgpu', device: gpu, enableMatmulFp32Accumulation: true };
  return startExport(spec, installation, model, {
    sessionOptions: gpu ? { executionProviders: [provider] } : {},
    residence: gpu ? (shape) => onGpu(gpu, shape) : undefined,
  });
}
