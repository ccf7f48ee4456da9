import type { Precision } from '../reflection/model.ts';
import type { DeviceProfile } from './device.ts';
import type { ModelSpec } from './spec.ts';

interface CatalogueEntry {
  id: string;
  name: string;
  summary: string;
  parameters: number;
  /** Download size by precision. `f32` is a checkpoint that the device converts. */
  megabytes: Partial<Record<Precision, number>>;
  /** Roughly, on two threads; absent where the model needs a GPU. */
  wasmTokensPerSecond?: number;
}

/** A catalogue entry as this device would run it. */
export interface ModelOffer {
  name: string;
  summary: string;
  licence: string;
  spec: ModelSpec;
  downloadBytes: number;
  /** A rough figure in words, such as "about 20 tokens a second". */
  speed: string;
  /** Whether this very build has been compared with float32 PyTorch. */
  verified: boolean;
}

// Strongest first.
const CATALOGUE: CatalogueEntry[] = [
  {
    id: 'onnx-community/Qwen3-1.7B-ONNX',
    name: 'Qwen3 1.7B',
    summary: 'The best answers here, in many languages, and a strong critic.',
    parameters: 1.7e9,
    megabytes: { q4f16: 1430 },
  },
  {
    id: 'onnx-community/Qwen3-0.6B-ONNX',
    name: 'Qwen3 0.6B',
    summary: 'Good at sums and quick on a small GPU.',
    parameters: 0.6e9,
    megabytes: { q4f16: 600, q4: 950 },
  },
  {
    id: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    name: 'SmolLM2 360M',
    summary: 'The best that runs well without a GPU. English only.',
    parameters: 0.36e9,
    megabytes: { f32: 726 },
    wasmTokensPerSecond: 8,
  },
  {
    id: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    name: 'SmolLM2 135M',
    summary: 'Tiny, quick and often wrong, so there is plenty of doubt to see. English only.',
    parameters: 0.135e9,
    megabytes: { f32: 271 },
    wasmTokensPerSecond: 15,
  },
];

/** The models that this device can run, the recommended one first, then the ones to try next. */
export function offersFor(profile: DeviceProfile): ModelOffer[] {
  const runnable = CATALOGUE.flatMap((entry) => {
    const offer = offerOf(entry, profile);
    return offer ? [{ offer, fits: entry.parameters <= comfortableSize(profile) }] : [];
  });
  const fitting = runnable.filter(({ fits }) => fits);
  const demanding = runnable.filter(({ fits }) => !fits).reverse();
  return [...fitting, ...demanding].map(({ offer }) => offer);
}

/** The catalogue's name for a model, or else the last part of its id or path. */
export function displayName(id: string): string {
  const listed = CATALOGUE.find((entry) => entry.id === id);
  return listed?.name ?? id.split(/[\\/]/).findLast(Boolean) ?? id;
}

function comfortableSize({ gpu, threads, memoryGb, mobile }: DeviceProfile): number {
  const roomy = !mobile && (memoryGb ?? 8) >= 8;
  if (!gpu) return roomy && threads >= 4 ? 0.36e9 : 0.135e9;
  return roomy && gpu.maxBufferBytes >= 2 ** 31 - 4 ? 1.7e9 : 0.6e9;
}

function offerOf(entry: CatalogueEntry, { gpu, threads }: DeviceProfile): ModelOffer | null {
  const usable: Precision[] = gpu?.f16 ? ['q4f16', 'q4', 'f32'] : gpu ? ['q4', 'f32'] : ['f32'];
  const precision = usable.find((candidate) => candidate in entry.megabytes);
  if (!precision) return null;
  const cpuSpeed = Math.round((entry.wasmTokensPerSecond ?? 0) * (threads > 1 ? 1 : 0.55));
  return {
    name: entry.name,
    summary: entry.summary,
    licence: 'Apache-2.0',
    spec: { id: entry.id, revision: 'main', device: gpu ? 'webgpu' : 'wasm', precision },
    downloadBytes: entry.megabytes[precision]! * 1e6,
    speed: gpu ? 'as fast as your GPU allows' : `about ${cpuSpeed} tokens a second`,
    verified: precision === 'f32',
  };
}
