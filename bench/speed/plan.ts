import type { Size } from '../../src/lab/experiments/speed/timing.ts';

export const THREADS = 2;

/** For the rows that compare our engine with itself. */
export const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
export const SIZE: Size = { context: 512, tokens: 32 };

/** The longer a row's round, the fewer it gets. Even numbers let each side go first as often. */
export const OWN_ROWS = {
  entropy: { target: 0.98, rounds: 20 },
  prefix: { target: 6, rounds: 4 },
  batch: { target: 3, rounds: 4 },
  revise: { target: 2, rounds: 4 },
  auto: { target: 0.8, rounds: 2 },
  probe: { target: 3, rounds: 2 },
};

/** For the rows that compare it with other runtimes, on one file. */
export const GGUF_MODELS = [
  {
    repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF',
    checkpoint: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  },
  { repository: 'ggml-org/SmolLM3-3B-GGUF', checkpoint: 'HuggingFaceTB/SmolLM3-3B' },
];
export const GGUF_SIZE: Size = { context: 128, tokens: 32 };
export const GGUF_ROUNDS = 4;
export const GGUF_PATH = '/model.gguf';

/** llama.cpp allocates its whole window as it loads, so it gets wllama's small default. Ours grows. */
export const RIVAL_WINDOW = 1024;

export type RuntimeName = 'wllama' | 'chromium' | 'native' | 'node';

export interface Comparison {
  ours: RuntimeName;
  baseline: RuntimeName;
  work: 'decode' | 'prefill' | 'load';
  /** Null for a row that is only shown beside another, and is not among the `ratios`. */
  target: number | null;
}

export const GGUF_ROWS = {
  peerDecode: { ours: 'chromium', baseline: 'wllama', work: 'decode', target: 3.2 },
  peerPrefill: { ours: 'chromium', baseline: 'wllama', work: 'prefill', target: 8 },
  nativeDecode: { ours: 'chromium', baseline: 'native', work: 'decode', target: 0.85 },
  nativePrefill: { ours: 'chromium', baseline: 'native', work: 'prefill', target: 0.85 },
  nodeDecode: { ours: 'node', baseline: 'native', work: 'decode', target: null },
  nodePrefill: { ours: 'node', baseline: 'native', work: 'prefill', target: null },
  load: { ours: 'chromium', baseline: 'wllama', work: 'load', target: 1 },
} satisfies Record<string, Comparison>;

/** What our peak memory may take beyond the file's size and the cache in use. */
export const MAX_OVERHEAD_BYTES = 400e6;

export type OwnRowName = keyof typeof OWN_ROWS;
export type GgufRowName = keyof typeof GGUF_ROWS;
export type RowName = OwnRowName | GgufRowName;
export const ROW_NAMES = Object.keys({ ...GGUF_ROWS, ...OWN_ROWS }) as RowName[];
