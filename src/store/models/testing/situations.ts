import { findListed } from '../../../engine/catalogue.ts';
import type { Situation } from '../fit.ts';

const GPU = {
  name: 'Test GPU',
  isSoftware: false,
  f16: true,
  maxBufferBytes: 2 ** 32,
  storageBuffers: 10,
  workgroupBytes: 32_768,
};

/** A desktop with 8 GB and eight threads. `gpu` is laid over a capable one; null is none. */
export function situation({ gpu = {}, profile = {}, ...rest } = {}): Situation {
  const adapter = gpu && { ...GPU, ...gpu };
  return {
    profile: {
      hasWebGpu: adapter !== null,
      adapter,
      gpu: adapter?.isSoftware ? null : adapter,
      threads: 8,
      isolated: true,
      memoryGb: 8,
      mobile: false,
      ...profile,
    },
    freeBytes: 100e9,
    stored: [],
    classroom: null,
    nonsense: [],
    used: [],
    ...rest,
  };
}

export const spec = (id: string, device: string, precision: string | null = null) => ({
  id,
  revision: 'main',
  device,
  precision,
});

export const smol = (size: string, device = 'wasm', precision = 'f32') =>
  spec(`HuggingFaceTB/SmolLM2-${size}-Instruct`, device, precision);

export const smol3 = (device = 'wasm') => spec('ggml-org/SmolLM3-3B-GGUF:Q4_K_M', device);

export const smol3Original = (device = 'wasm') => spec('HuggingFaceTB/SmolLM3-3B', device, 'q4');

export const smol2 = (device = 'wasm') =>
  spec('HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF:Q4_K_M', device);

export const qwen = (size: string, precision = 'q4f16') =>
  spec(`onnx-community/Qwen3-${size}-ONNX`, 'webgpu', precision);

export const mlc = (name: string, precision = 'q4f16') => {
  const build = { q4f16: 'q4f16_1', q4: 'q4f32_1', f16: 'q0f16', f32: 'q0f32' }[precision];
  return spec(`mlc-ai/${name}-${build}-MLC`, 'webgpu', precision);
};

export const stored = (given, changes = {}) => ({
  spec: given,
  name: given.id,
  bytes: findListed(given)?.variant.storedBytes ?? 1e6,
  state: 'ready',
  download: null,
  hashesChecked: true,
  route: null,
  precision: given.precision,
  base: null,
  ...changes,
});
