import { Tensor } from 'onnxruntime-web/webgpu';
import { Gpu } from '../../../backends/webgpu/device.ts';
import { samplerAlone } from '../../../backends/webgpu/sampler.ts';
import { onCpu, type LogitsShape, type TensorPlacement } from '../../../external/onnx/decoder.ts';
import { startExport } from '../../../external/onnx/load.ts';
import type { OrtTensor } from '../../../external/onnx/session.ts';
import type { Installation } from '../../../files/install.ts';
import type { ExportedModel, Started } from '../../../load.ts';
import type { ModelSpec } from '../../../spec.ts';
import { configureRuntime } from './onnx-runtime.ts';
import type { OpfsFolder } from './opfs-folder.ts';

// A session silently ignores an output tensor of any class but this one.

/** Keeps an export's logits and cache on the device that ONNX Runtime was given. */
async function onGpu(device: GPUDevice, shape: LogitsShape): Promise<TensorPlacement> {
  const gpu = new Gpu(device);
  const { type, rowLength, vocabulary } = shape;
  const rowBytes = rowLength * bytesPerValue(type);
  const maxPositions = Math.min(shape.positions, Math.floor(gpu.maxBytes / rowBytes));
  const logits = await gpu.checked(() => gpu.buffer(maxPositions * rowBytes));
  const draw = await samplerAlone(gpu, {
    type,
    vocabulary,
    rowLength,
    logits,
    draws: maxPositions,
  });

  return {
    maxPositions,
    logitsFor: (positions) => wrap(logits, type, [1, positions, rowLength]),
    choose: ({ dims }, draws) => draw(draws, dims[1] - draws.length),
    fork(past, positions) {
      // Transformers.js leaves the cache on the GPU only for the architectures that it knows.
      if (past.some(({ location }) => location !== 'gpu-buffer')) {
        return onCpu(shape).fork(past, positions);
      }
      return gpu.checked(() => {
        const copies: OrtTensor[] = [];
        gpu.submit((encoder) => {
          for (const whole of past) copies.push(copyFirst(gpu, encoder, whole, positions));
        });
        return copies;
      });
    },
  };
}

function copyFirst(
  gpu: Gpu,
  encoder: GPUCommandEncoder,
  { type, dims, gpuBuffer }: OrtTensor,
  positions: number,
): OrtTensor {
  const [, heads, held, headSize] = dims;
  const [stride, bytes] = [held, positions].map((count) => count * headSize * bytesPerValue(type));
  const copy = gpu.buffer(heads * bytes);
  for (let head = 0; head < heads; head++) {
    encoder.copyBufferToBuffer(gpuBuffer as GPUBuffer, head * stride, copy, head * bytes, bytes);
  }
  return wrap(copy, type, [1, heads, positions, headSize], () => gpu.free(copy));
}

function wrap(
  buffer: GPUBuffer,
  type: OrtTensor.Type,
  dims: number[],
  dispose?: () => void,
): OrtTensor {
  return Tensor.fromGpuBuffer(buffer, { dataType: type as 'float32', dims, dispose });
}

function bytesPerValue(type: OrtTensor.Type): number {
  return type === 'float16' ? 2 : 4;
}

export function startInBrowser(
  spec: ModelSpec,
  installation: Installation,
  model: ExportedModel,
  gpu: GPUDevice | null,
): Promise<Started> {
  configureRuntime(installation.folder as OpfsFolder, { hasGpu: gpu !== null });
  // Unasked, it sums a 16-bit export's products in 16 bits, which blurs the entropy.
  const provider = { name: 'webgpu', device: gpu, enableMatmulFp32Accumulation: true };
  return startExport(spec, installation, model, {
    sessionOptions: gpu ? { executionProviders: [provider] } : {},
    residence: gpu ? (shape) => onGpu(gpu, shape) : undefined,
  });
}
