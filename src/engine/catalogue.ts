import { isServerReference, serverModelName } from './external/openai/reference.ts';
import { MLC_BUILDS, type MlcBuild } from './external/webllm/builds.ts';
import { BYTES_PER_WEIGHT, type Precision, type Quantisation } from './model.ts';
import { FOLDER_PREFIX, isFolderId, specKey, splitTag, type ModelSpec } from './spec.ts';

/** How far a variant has been tried, most first. Of a `family`, tests run tiny checkpoints. */
export type Evidence = 'matched' | 'run' | 'family' | 'none';

/** One way to run a model: an engine, a processor and a precision, with what that takes. */
export interface Variant {
  spec: ModelSpec;
  /** Our own engine runs the first two. */
  source: 'gguf' | 'checkpoint' | 'export' | 'webllm';
  /** A GGUF file's spec leaves this out, since its tag decides. */
  precision: Precision;
  downloadBytes: number;
  storedBytes: number;
  memoryBytes: number;
  /** The embedding table, which a GPU must take as one buffer. 0 where our kernels split it. */
  tableBytes: number;
  evidence: Evidence;
}

/** What a model comes as. */
interface Sources {
  /** A repository with a Q4_K_M file, and that file's size. */
  gguf?: [repository: string, bytes: number];
  /** A 16-bit checkpoint, the size of its download, and the precisions to offer, best first. */
  checkpoint?: [id: string, bytes: number, precisions: ('f32' | Quantisation)[]];
  /** A ready ONNX export, for a GPU. */
  export?: [id: string, bytes: Partial<Record<Precision, number>>];
  /** The 16-bit KV cache's bytes for one token. */
  cache?: number;
  /** The vocabulary times the hidden size. */
  table?: number;
  /** At best, on our own engine. */
  evidence?: Evidence;
}

// Our engine's tokenizer, activations and runtime.
const RUNTIME_BYTES = 0.4e9;
// The cache grows as it is used, and this is a long chat.
const CHAT_TOKENS = 4096;
// That of a usual model of a few billion parameters.
const USUAL_CACHE_BYTES = 100_000;

/** What our engine takes with these weights. `cache` is the KV cache's bytes for one token. */
export function memoryFor(weightBytes: number, cache = USUAL_CACHE_BYTES): number {
  return weightBytes + CHAT_TOKENS * cache + RUNTIME_BYTES;
}

/** While an export starts, the library, ONNX Runtime's heap and its session each hold the file. */
export function memoryForExport(bytes: number, cache?: number): number {
  return Math.max(3 * bytes + RUNTIME_BYTES, memoryFor(bytes, cache));
}

/** The preferred one first: our own engine, a GPU, and the smallest download. */
function variantsOf(sources: Sources, parameters: number, builds: MlcBuild[]): Variant[] {
  return [
    ...ownVariants(sources, parameters, 'webgpu'),
    ...ownVariants(sources, parameters, 'wasm'),
    ...foreignVariants(sources, builds),
  ];
}

function ownVariants(
  { gguf, checkpoint, cache = USUAL_CACHE_BYTES, evidence = 'family' }: Sources,
  parameters: number,
  device: ModelSpec['device'],
): Variant[] {
  function variant(
    source: Variant['source'],
    id: string,
    precision: Precision,
    [downloadBytes, storedBytes]: number[],
  ): Variant {
    const isExact = precision === 'f32';
    return {
      spec: { id, revision: 'main', device, precision: source === 'gguf' ? null : precision },
      source,
      precision,
      downloadBytes,
      storedBytes,
      memoryBytes: memoryFor(storedBytes, isExact ? 2 * cache : cache),
      tableBytes: 0,
      evidence: evidence === 'matched' && !isExact ? 'run' : evidence,
    };
  }
  const variants = gguf ? [variant('gguf', `${gguf[0]}:Q4_K_M`, 'q4', [gguf[1], gguf[1]])] : [];
  if (!checkpoint) return variants;
  const [id, bytes, precisions] = checkpoint;
  for (const precision of precisions) {
    const stored = precision === 'f32' ? bytes : parameters * BYTES_PER_WEIGHT[precision];
    variants.push(variant('checkpoint', id, precision, [bytes, stored]));
  }
  return variants;
}

function foreignVariants(
  { export: onnx, cache, table = 0 }: Sources,
  builds: MlcBuild[],
): Variant[] {
  const common = (
    id: string,
    precision: Precision,
    bytes: number,
  ): Omit<Variant, 'source' | 'memoryBytes' | 'tableBytes'> => ({
    spec: { id, revision: 'main', device: 'webgpu', precision },
    precision,
    downloadBytes: bytes,
    storedBytes: bytes,
    evidence: 'none',
  });
  const floatBytes = (precision: string): number => (precision.endsWith('f16') ? 2 : 4);
  // Exports leave the table unquantised, and WebLLM's builds do not.
  return [
    ...Object.entries(onnx?.[1] ?? {}).map(([precision, bytes]): Variant => ({
      ...common(onnx![0], precision as Precision, bytes),
      source: 'export',
      memoryBytes: memoryForExport(bytes, cache),
      tableBytes: table * floatBytes(precision),
    })),
    ...builds.map(({ id, precision, downloadBytes, vramBytes }): Variant => ({
      ...common(id, precision, downloadBytes),
      source: 'webllm',
      memoryBytes: vramBytes,
      tableBytes: table * (precision.startsWith('q4') ? 0.5 : floatBytes(precision)),
    })),
  ];
}

/** In the order in which they are recommended. A `base` model cannot chat. */
export const KINDS = ['lead', 'study', 'other', 'base'] as const;

export interface CatalogueModel {
  name: string;
  /** What it is good for. */
  summary: string;
  licence: string;
  parameters: number;
  kind: (typeof KINDS)[number];
  /** The preferred one first. */
  variants: Variant[];
}

/** WebLLM's builds of the same name are its variants too, and give its size and licence. */
type Entry = Sources &
  Pick<CatalogueModel, 'name' | 'summary'> &
  Partial<Pick<CatalogueModel, 'kind' | 'licence' | 'parameters'>>;

const QWEN = 151_936;
const LLAMA = 128_256;
const SMOL_1700 = { parameters: 1711.4e6, cache: 196_608, table: 49_152 * 2048 };
const SMOL_360 = { parameters: 361.8e6, cache: 40_960, table: 49_152 * 960 };
const SMOL_135 = { parameters: 134.5e6, cache: 23_040, table: 49_152 * 576 };

const ENTRIES: Entry[] = [
  {
    name: 'SmolLM3 3B',
    summary: 'A capable all-rounder in six languages, which can think before it answers.',
    kind: 'lead',
    parameters: 3075.1e6,
    cache: 73_728,
    gguf: ['ggml-org/SmolLM3-3B-GGUF', 1_915_305_312],
    checkpoint: ['HuggingFaceTB/SmolLM3-3B', 6167.5e6, ['q4']],
    evidence: 'run',
  },
  {
    name: 'SmolLM2 1.7B',
    summary: 'Everyday questions and rewriting on a smaller device. English only.',
    kind: 'lead',
    ...SMOL_1700,
    gguf: ['HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF', 1056e6],
    checkpoint: ['HuggingFaceTB/SmolLM2-1.7B-Instruct', 3425e6, ['q4', 'q8', 'f32']],
    evidence: 'run',
  },
  {
    name: 'SmolLM2 360M',
    summary: 'A model to study, not to rely on: it is quick, and often wrong. English only.',
    kind: 'study',
    ...SMOL_360,
    checkpoint: ['HuggingFaceTB/SmolLM2-360M-Instruct', 726e6, ['f32', 'q8']],
    evidence: 'run',
  },
  {
    name: 'SmolLM2 135M',
    summary: 'A model to study: tiny and mostly wrong, so there is plenty of doubt to see.',
    kind: 'study',
    ...SMOL_135,
    checkpoint: ['HuggingFaceTB/SmolLM2-135M-Instruct', 271e6, ['f32', 'q8']],
    evidence: 'matched',
  },
  {
    name: 'Qwen3 8B',
    summary: 'The largest here, for a GPU with plenty of memory.',
    table: QWEN * 4096,
  },
  {
    name: 'Qwen3 4B',
    summary: 'Sound at maths and code in many languages. It can think before it answers.',
    cache: 147_456,
    table: QWEN * 2560,
    gguf: ['unsloth/Qwen3-4B-GGUF', 2_497_281_312],
    checkpoint: ['Qwen/Qwen3-4B', 8.06e9, ['q4']],
  },
  {
    name: 'Phi 4 mini',
    summary: 'Made for maths and reasoning. Best in English.',
    cache: 131_072,
    table: 200_064 * 3072,
    gguf: ['unsloth/Phi-4-mini-instruct-GGUF', 2_491_874_272],
    checkpoint: ['microsoft/Phi-4-mini-instruct', 7.69e9, ['q4']],
  },
  {
    name: 'Granite 4.1 3B',
    summary: 'Made for following instructions and answering from documents.',
    parameters: 3.4e9,
    cache: 81_920,
    gguf: ['ibm-granite/granite-4.1-3b-GGUF', 2.1e9],
    checkpoint: ['ibm-granite/granite-4.1-3b', 6.81e9, ['q4']],
  },
  {
    name: 'Llama 3.2 3B',
    summary: 'Writing, rewriting and summaries, in eight languages.',
    cache: 114_688,
    table: LLAMA * 3072,
    gguf: ['bartowski/Llama-3.2-3B-Instruct-GGUF', 2_019_377_696],
  },
  {
    name: 'Qwen3 1.7B',
    summary: 'Good answers in many languages for its size. It can think before it answers.',
    cache: 114_688,
    table: QWEN * 2048,
    gguf: ['unsloth/Qwen3-1.7B-GGUF', 1.11e9],
    checkpoint: ['Qwen/Qwen3-1.7B', 4.08e9, ['q4']],
  },
  {
    name: 'Qwen2.5 1.5B',
    summary: 'Follows instructions and formats well, in many languages.',
    table: QWEN * 1536,
  },
  {
    name: 'Llama 3.2 1B',
    summary: 'Rewriting and summaries in little memory. Weak at sums.',
    cache: 32_768,
    table: LLAMA * 2048,
    gguf: ['hugging-quants/Llama-3.2-1B-Instruct-Q4_K_M-GGUF', 808e6],
  },
  {
    name: 'MiniCPM5 1B',
    summary: 'Made for small devices, in English and Chinese. It can think before it answers.',
    parameters: 1.08e9,
    cache: 24_576,
    gguf: ['openbmb/MiniCPM5-1B-GGUF', 688e6],
    checkpoint: ['openbmb/MiniCPM5-1B', 2.17e9, ['q4']],
  },
  {
    name: 'Gemma 3 1B',
    summary: 'Fluent writing in little memory.',
    licence: 'Gemma Terms of Use',
    parameters: 1e9,
    cache: 26_624,
    gguf: ['ggml-org/gemma-3-1b-it-GGUF', 806_058_240],
  },
  {
    name: 'Qwen3 0.6B',
    summary: 'The smallest here that can think before it answers.',
    cache: 114_688,
    table: QWEN * 1024,
    gguf: ['unsloth/Qwen3-0.6B-GGUF', 396_705_472],
    checkpoint: ['Qwen/Qwen3-0.6B', 1.52e9, ['q4']],
    export: ['onnx-community/Qwen3-0.6B-ONNX', { q4f16: 600e6, q4: 950e6 }],
  },
  {
    name: 'Qwen2.5 0.5B',
    summary: 'A small download that knows many languages.',
    table: QWEN * 896,
  },
  {
    name: 'SmolLM2 1.7B base',
    summary: 'The largest base model of the three, for probes. It only completes text.',
    kind: 'base',
    ...SMOL_1700,
    checkpoint: ['HuggingFaceTB/SmolLM2-1.7B', 3425e6, ['f32', 'q8']],
  },
  {
    name: 'SmolLM2 360M base',
    summary: 'For probes that compare sizes. It only completes text.',
    kind: 'base',
    ...SMOL_360,
    checkpoint: ['HuggingFaceTB/SmolLM2-360M', 726e6, ['f32', 'q8']],
  },
  {
    name: 'SmolLM2 135M base',
    summary: 'For probes. It only completes text, and was never taught to chat.',
    kind: 'base',
    ...SMOL_135,
    checkpoint: ['HuggingFaceTB/SmolLM2-135M', 271e6, ['f32', 'q8']],
    evidence: 'run',
  },
];

export const CATALOGUE: CatalogueModel[] = ENTRIES.map(modelOf);

export interface Listing {
  model: CatalogueModel;
  variant: Variant;
}

export const LISTINGS: Listing[] = CATALOGUE.flatMap((model) =>
  model.variants.map((variant) => ({ model, variant })),
);

const BY_SPEC = new Map(LISTINGS.map((listing) => [specKey(listing.variant.spec), listing]));

/** Null for a spec that is not in the catalogue. */
export function findListed(spec: ModelSpec): Listing | null {
  return BY_SPEC.get(specKey(spec)) ?? null;
}

/** Any variant with this id. They all have one model and one source. */
export function listingOfId(id: string): Listing | undefined {
  return LISTINGS.find(({ variant }) => variant.spec.id === id);
}

/** The catalogue's name for a model, or else the last part of its id or path. */
export function displayName(id: string): string {
  if (isServerReference(id)) return serverModelName(id);
  if (isFolderId(id)) return id.slice(FOLDER_PREFIX.length);
  const listed = listingOfId(id);
  if (listed) {
    const { model, variant } = listed;
    if (variant.source === 'webllm') return `${model.name} (WebLLM ${variant.precision})`;
    return variant.source === 'export' ? `${model.name} (ONNX)` : model.name;
  }
  const [repository, tag] = splitTag(id);
  if (!tag || /\.gguf$/i.test(tag)) return lastPart(tag ?? id);
  return `${lastPart(repository)} ${tag}`;
}

function lastPart(path: string): string {
  const last = path.split(/[\\/]/).findLast(Boolean) ?? path;
  return last.replace(/(?<=.)(?:-\d{5}-of-\d{5})?[-_.]gguf$/i, '');
}

function modelOf(entry: Entry): CatalogueModel {
  const { name, summary, kind = 'other' } = entry;
  const builds = MLC_BUILDS.filter((build) => build.name === name);
  const parameters = entry.parameters ?? builds[0].parameters;
  const licence = entry.licence ?? builds.at(0)?.licence ?? 'Apache-2.0';
  const variants = variantsOf(entry, parameters, builds);
  return { name, summary, kind, licence, parameters, variants };
}
