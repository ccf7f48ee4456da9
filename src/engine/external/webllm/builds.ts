import { Fault } from '../../fault.ts';
import type { Precision } from '../../model.ts';

/** Where WebLLM's makers publish the model libraries of the version that we use. */
export const MLC_LIBRARY_PREFIX =
  'https://raw.githubusercontent.com/mlc-ai/binary-mlc-llm-libs/main/web-llm-models/v0_2_86/base/';

/** Under a mirror's address, followed by a build's `libraryFile`. */
export const MLC_LIBRARY_ROUTE = 'mlc-libraries/';

/** The window for which the builds' memory is declared. */
export const MLC_CONTEXT_LENGTH = 4096;

export interface MlcBuild {
  /** Such as mlc-ai/Qwen3-0.6B-q4f16_1-MLC. */
  id: string;
  /** The model's name, which its builds share. */
  name: string;
  precision: Precision;
  /** The compiled code that runs it. */
  libraryFile: string;
  libraryUrl: string;
  /** The GPU memory that WebLLM declares for it. */
  vramBytes: number;
  /** An estimate, from the parameters and their bits. */
  downloadBytes: number;
  needsF16: boolean;
  parameters: number;
  licence: string;
}

// A 4-bit weight also has its share of a scale. Unquantised weights are sent in 16 bits.
const QUANTISATIONS = {
  q4f16_1: { precision: 'q4f16', bits: 4.5 },
  q4f32_1: { precision: 'q4', bits: 4.5 },
  q0f16: { precision: 'f16', bits: 16 },
  q0f32: { precision: 'f32', bits: 16 },
} as const;
type Quantisation = keyof typeof QUANTISATIONS;

type Family = [
  model: string,
  billions: number,
  vramMegabytes: Partial<Record<Quantisation, number>>,
  differences?: { licence?: string; library?: string },
];

const LLAMA = { licence: 'Llama 3.2 Community License' };

// Text models with a plain key-value cache, whose tokenizer_config.json holds their chat template.
const FAMILIES: Family[] = [
  ['SmolLM2-135M-Instruct', 0.135, { q0f16: 360, q0f32: 719 }],
  ['SmolLM2-360M-Instruct', 0.362, { q4f16_1: 376, q4f32_1: 580, q0f16: 872, q0f32: 1744 }],
  ['SmolLM2-1.7B-Instruct', 1.71, { q4f16_1: 1774, q4f32_1: 2692 }],
  ['Qwen3-0.6B', 0.596, { q4f16_1: 1403, q4f32_1: 1925, q0f16: 2220, q0f32: 3843 }],
  ['Qwen3-1.7B', 1.72, { q4f16_1: 2037, q4f32_1: 2635 }],
  ['Qwen3-4B', 4.02, { q4f16_1: 3432, q4f32_1: 4328 }],
  ['Qwen3-8B', 8.19, { q4f16_1: 5696, q4f32_1: 6853 }],
  [
    'Qwen2.5-0.5B-Instruct',
    0.494,
    { q4f16_1: 945, q4f32_1: 1060 },
    { library: 'Qwen2-0.5B-Instruct' },
  ],
  [
    'Qwen2.5-1.5B-Instruct',
    1.54,
    { q4f16_1: 1630, q4f32_1: 1889 },
    { library: 'Qwen2-1.5B-Instruct' },
  ],
  ['Llama-3.2-1B-Instruct', 1.24, { q4f16_1: 879, q4f32_1: 1129 }, LLAMA],
  ['Llama-3.2-3B-Instruct', 3.21, { q4f16_1: 2264, q4f32_1: 2952 }, LLAMA],
  ['Phi-4-mini-instruct', 3.84, { q4f16_1: 3438, q4f32_1: 4221 }, { licence: 'MIT' }],
];

/** The only builds that the app loads, and so the only libraries that a mirror need serve. */
export const MLC_BUILDS: MlcBuild[] = FAMILIES.flatMap(([model, billions, vram, differences]) =>
  Object.entries(vram).map(([quantisation, megabytes]) => {
    const { precision, bits } = QUANTISATIONS[quantisation as Quantisation];
    const libraryFile = `${differences?.library ?? model}-${quantisation}_cs1k-webgpu.wasm`;
    const parameters = Math.round(billions * 1e9);
    return {
      id: `mlc-ai/${model}-${quantisation}-MLC`,
      name: model.replace(/-instruct$/i, '').replaceAll('-', ' '),
      precision,
      libraryFile,
      libraryUrl: MLC_LIBRARY_PREFIX + libraryFile,
      vramBytes: megabytes * 2 ** 20,
      downloadBytes: Math.round((parameters * bits) / 8),
      // Most of WebLLM's own records leave this out, and would fail only after the download.
      needsF16: precision.endsWith('f16'),
      parameters,
      licence: differences?.licence ?? 'Apache-2.0',
    };
  }),
);

/** Throws for a build that is not listed. */
export function mlcBuildOf(id: string): MlcBuild {
  const listed = MLC_BUILDS.find((build) => build.id === id);
  if (listed) return listed;
  const names = [...new Set(MLC_BUILDS.map(({ name }) => name))].join(', ');
  throw new Fault(
    'unsupported-model',
    `${id} is not among the WebLLM builds that this app loads, such as ${MLC_BUILDS[0].id}. Choose a build of ${names}, or give the id of the model's ONNX export or checkpoint.`,
  );
}
