import type { Precision } from '../engine/model.ts';
import { agreementOf } from './agreement.ts';
import { MLC_BUILDS } from '../engine/external/webllm/builds.ts';
import {
  FOLDER_PREFIX,
  isFolderId,
  isMlcBuild,
  MAX_WASM_BYTES,
  specKey,
  type ModelSpec,
} from '../engine/spec.ts';
import { built, converted, exported, type Evidence, type Variant } from './variants.ts';

export interface CatalogueModel {
  name: string;
  /** What it is good for. */
  summary: string;
  licence: string;
  parameters: number;
  /** A `usual` model is listed and recommended ahead of others. A `base` one cannot chat. */
  kind: 'usual' | 'other' | 'base';
  /** The preferred one first. */
  variants: Variant[];
}

interface Entry {
  /** WebLLM's builds of the same name are its variants too, and give its size and licence. */
  name: string;
  summary: string;
  kind?: CatalogueModel['kind'];
  /** The vocabulary times the hidden size. */
  table: number;
  parameters?: number;
  export?: { id: string; megabytes: Partial<Record<Precision, number>> };
  checkpoint?: { id: string; tokensPerSecond: number; onCpu?: Evidence; onGpu?: Evidence };
}

const QWEN = 151_936;
const LLAMA = 128_256;
const SMOL_1700 = { parameters: 1711.4e6, table: 49_152 * 2048 };
const SMOL_360 = { parameters: 361.8e6, table: 49_152 * 960 };
const SMOL_135 = { parameters: 134.5e6, table: 49_152 * 576 };

const ENTRIES: Entry[] = [
  {
    name: 'Qwen3 8B',
    summary: 'The strongest here, for a GPU with plenty of memory.',
    table: QWEN * 4096,
  },
  {
    name: 'Qwen3 4B',
    summary: 'Sound at maths and code in many languages, and a strong critic for a smaller model.',
    table: QWEN * 2560,
  },
  {
    name: 'Phi 4 mini',
    summary: 'Made for maths and reasoning. Best in English.',
    table: 200_064 * 3072,
  },
  {
    name: 'Llama 3.2 3B',
    summary: 'Writing, rewriting and summaries, in eight languages.',
    table: LLAMA * 3072,
  },
  {
    name: 'Qwen3 1.7B',
    summary: 'Good answers in many languages on an ordinary GPU, and a useful critic.',
    kind: 'usual',
    table: QWEN * 2048,
    export: { id: 'onnx-community/Qwen3-1.7B-ONNX', megabytes: { q4f16: 1430 } },
  },
  {
    name: 'SmolLM2 1.7B',
    summary: 'The largest of its family, and a critic for the smaller two. English only.',
    ...SMOL_1700,
    checkpoint: {
      id: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
      tokensPerSecond: 7,
      onCpu: 'compared',
    },
  },
  {
    name: 'Qwen2.5 1.5B',
    summary: 'Follows instructions and formats well, in many languages.',
    table: QWEN * 1536,
  },
  {
    name: 'Llama 3.2 1B',
    summary: 'Rewriting and summaries in little GPU memory. Weak at sums.',
    table: LLAMA * 2048,
  },
  {
    name: 'Qwen3 0.6B',
    summary: 'Good at sums and quick on a small GPU.',
    kind: 'usual',
    table: QWEN * 1024,
    export: { id: 'onnx-community/Qwen3-0.6B-ONNX', megabytes: { q4f16: 600, q4: 950 } },
  },
  {
    name: 'Qwen2.5 0.5B',
    summary: 'A small download that knows many languages.',
    table: QWEN * 896,
  },
  {
    name: 'SmolLM2 360M',
    summary: 'The best that runs well without a GPU. English only.',
    kind: 'usual',
    ...SMOL_360,
    checkpoint: {
      id: 'HuggingFaceTB/SmolLM2-360M-Instruct',
      tokensPerSecond: 15,
      onCpu: 'browser',
    },
  },
  {
    name: 'SmolLM2 135M',
    summary: 'Tiny, quick and often wrong, so there is plenty of doubt to see. English only.',
    kind: 'usual',
    ...SMOL_135,
    checkpoint: {
      id: 'HuggingFaceTB/SmolLM2-135M-Instruct',
      tokensPerSecond: 50,
      onCpu: 'matched',
      onGpu: 'software-gpu',
    },
  },
  {
    name: 'SmolLM2 1.7B base',
    summary: 'The largest base model of the three, for probes. It only completes text.',
    kind: 'base',
    ...SMOL_1700,
    checkpoint: { id: 'HuggingFaceTB/SmolLM2-1.7B', tokensPerSecond: 7 },
  },
  {
    name: 'SmolLM2 360M base',
    summary: 'For probes that compare sizes. It only completes text.',
    kind: 'base',
    ...SMOL_360,
    checkpoint: { id: 'HuggingFaceTB/SmolLM2-360M', tokensPerSecond: 15 },
  },
  {
    name: 'SmolLM2 135M base',
    summary: 'For probes. It only completes text, and was never taught to chat.',
    kind: 'base',
    ...SMOL_135,
    checkpoint: { id: 'HuggingFaceTB/SmolLM2-135M', tokensPerSecond: 50, onCpu: 'browser' },
  },
];

export const CATALOGUE: CatalogueModel[] = ENTRIES.map(modelOf);

/** Null for a spec that is not in the catalogue. */
export function findListed(spec: ModelSpec): { model: CatalogueModel; variant: Variant } | null {
  for (const model of CATALOGUE) {
    const variant = model.variants.find((each) => specKey(each.spec) === specKey(spec));
    if (variant) return { model, variant };
  }
  return null;
}

/** The catalogue's name for a model, or else the last part of its id or path. */
export function displayName(id: string): string {
  if (isFolderId(id)) return id.slice(FOLDER_PREFIX.length);
  for (const { name, variants } of CATALOGUE) {
    const spec = variants.find((variant) => variant.spec.id === id)?.spec;
    if (spec) return isMlcBuild(id) ? `${name} (WebLLM ${spec.precision})` : name;
  }
  return id.split(/[\\/]/).findLast(Boolean) ?? id;
}

function modelOf(entry: Entry): CatalogueModel {
  const { name, summary, kind = 'other', table } = entry;
  const builds = MLC_BUILDS.filter((build) => build.name === name);
  const shape = { table, parameters: entry.parameters ?? builds[0].parameters };
  const exports = Object.entries(entry.export?.megabytes ?? {}).map(([precision, megabytes]) =>
    exported(entry.export!.id, precision as Precision, megabytes * 1e6, shape),
  );
  const conversions = conversionsOf(entry, shape.parameters);
  return {
    name,
    summary,
    kind,
    licence: builds.at(0)?.licence ?? 'Apache-2.0',
    parameters: shape.parameters,
    // ONNX comes before WebLLM because it keeps its cache across branches, and scores text quickly.
    variants: [
      ...exports,
      ...conversions.filter(({ spec }) => spec.device === 'webgpu'),
      ...builds.map((build) => built(build, shape)),
      ...conversions.filter(({ spec }) => spec.device === 'wasm'),
    ],
  };
}

function conversionsOf({ checkpoint, table }: Entry, parameters: number): Variant[] {
  if (!checkpoint) return [];
  const { id, tokensPerSecond, onCpu = 'none', onGpu = 'none' } = checkpoint;
  const as = (device: 'webgpu' | 'wasm', precision: 'f32' | 'q8', evidence: Evidence): Variant =>
    converted(
      { id, revision: 'main', device, precision },
      { parameters, table },
      { evidence, tokensPerSecond: device === 'wasm' ? tokensPerSecond : null },
    );
  const fitsExactly = 4 * parameters <= MAX_WASM_BYTES;
  return (
    fitsExactly
      ? [as('webgpu', 'f32', onGpu), as('webgpu', 'q8', 'none'), as('wasm', 'f32', onCpu)]
      : [
          as('webgpu', 'q8', 'none'),
          as('webgpu', 'f32', 'none'),
          as('wasm', 'f32', 'none'),
          as('wasm', 'q8', onCpu),
        ]
  ).filter(({ spec }) => spec.precision === 'f32' || agreementOf(id, 'q8'));
}
