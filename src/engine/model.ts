import type { Tuning } from './backends/webgpu/tiles.ts';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Alternative {
  id: number;
  text: string;
  logprob: number;
}

/**
 * One generated or scored token. All numbers describe the model's raw distribution, before any
 * sampling setting. The texts of a run of tokens add up to its decoded text: a token that ends
 * inside a character has empty text, and so does the end-of-turn token.
 */
export interface Token {
  id: number;
  text: string;
  /** Natural logarithm. */
  logprob: number;
  entropyBits: number;
  /** The likeliest tokens at this position, best first; usually includes the token itself. */
  alternatives: Alternative[];
}

export const DEVICES = ['webgpu', 'wasm', 'cpu', 'server'] as const;
export type Device = (typeof DEVICES)[number];
/** `loadModel` sends a server's spec elsewhere, so the engine's loaders meet only these. */
export type LocalDevice = Exclude<Device, 'server'>;

/** Those that can be asked for. */
export const PRECISION_CHOICES = ['f32', 'f16', 'q8', 'q4', 'q4f16'] as const;
/** A GGUF file has a precision of its own, which may lie between them. A server's is unknown. */
export const PRECISIONS = [...PRECISION_CHOICES, 'q5', 'q6', 'unknown'] as const;
export type Precision = (typeof PRECISIONS)[number];

export const SERVER_KINDS = [
  'llama.cpp',
  'vllm',
  'ollama',
  'lm-studio',
  'second-thought',
  'other',
] as const;
export type ServerKind = (typeof SERVER_KINDS)[number];

/** `prefill` continues an assistant's turn, `completion` raw text, and `scoring` is `score`. */
export const SERVER_FEATURES = [
  'logprobs',
  'prefill',
  'completion',
  'scoring',
  'tokenizer',
] as const;
export type ServerFeature = (typeof SERVER_FEATURES)[number];

/** The precisions that a checkpoint can be quantised to on the device. */
export type Quantisation = 'q8' | 'q4';
/** About what each takes, in bytes for a weight. */
export const BYTES_PER_WEIGHT: Record<Quantisation, number> = { q8: 1.07, q4: 0.63 };

export interface ModelInfo {
  id: string;
  revision: string;
  /** Of samples of the weight files: it tells when a revision such as `main` has moved. */
  weightsChecksum?: string;
  precision: Precision;
  device: Device;
  contextLength: number;
  parameters: number;
  /** Whether the chat template has a thinking mode. */
  thinking: boolean;
  /** How the model's makers say to sample, where its files say so. */
  sampling?: Sampling;
  /** How many concurrent requests the engine computes in one pass. */
  batchSize: number;
  /** Strings that end a reply, for a base model, which has no end-of-turn token. */
  chatStops?: string[];
  /** Present for an OpenAI-compatible server. `entropy` says what its tokens' `entropyBits` are. */
  server?: { kind: ServerKind; entropy: 'lower-bound' | 'unmeasured'; lacks: ServerFeature[] };
}

export interface Sampling {
  /** 0 is greedy. */
  temperature: number;
  /** 0 is off. */
  topK: number;
  /** 1 is off. */
  topP: number;
  /** Leaves out tokens that are less than this share as likely as the best. 0 or absent is off. */
  minP?: number;
  /** Divides the positive logits of the last 64 tokens, and multiplies the negative. 1 or absent is off. */
  repetitionPenalty?: number;
}

export const GREEDY: Sampling = { temperature: 0, topK: 0, topP: 1 };

/** Raw text or token ids. Nothing is added, but the start token of a model that needs one. */
export type Prompt = string | number[];

export interface GenerateRequest {
  prompt: Prompt;
  maxTokens: number;
  sampling?: Sampling;
  seed?: number;
  /** The output ends before the first of these. */
  stop?: string[];
  /** Ends the output once it keeps repeating itself, as small models do. `sustained` spares restatements. */
  stopOnLoop?: boolean | 'sustained';
  /** Ends the output after the first token that meets one of these, so that a strategy can step in. */
  stopWhen?: { entropyAbove?: number; sentenceEnds?: boolean };
  /** Rows [count, hidden] that the model reads in place of the prompt's tokens from `at` on. */
  embeddings?: { at: number; values: Float32Array }[];
  /** The layers, counted from 0, whose hidden states are wanted for each token. */
  taps?: number[];
  /** False runs the base of a model that has an adapter. */
  adapter?: boolean;
  /** How many samples to draw; 1 unless given. */
  n?: number;
  /** Gives way to every request without this. */
  background?: boolean;
  /**
   * A draft that the output may repeat. The engine guesses from it and from the prompt, which
   * changes the speed and never the output. False turns guessing off.
   */
  guess?: Prompt | false;
  /** False leaves entropy, log-probabilities and alternatives out, to measure what they cost. */
  records?: boolean;
}

export const FINISH_REASONS = [
  'end',
  'stop-string',
  'loop',
  'condition',
  'token-limit',
  'context-full',
  'stopped',
] as const;
export type FinishReason = (typeof FINISH_REASONS)[number];

export interface Scored {
  tokens: Token[];
  /** Prompt tokens that were computed for this call. */
  promptTokens: number;
  /** Prompt tokens that came from the cache. */
  cachedTokens: number;
  /** The engine's time on this call. A pass shared by several calls is split between them. */
  computeMs: number;
}

export interface Generation extends Scored {
  text: string;
  finishReason: FinishReason;
  /** [token][tap]: the states from which each token was drawn. */
  hiddenStates?: Float32Array[][];
}

export type TokenListener = (token: Token, sample: number) => void;

/** The day that `fixedDate` gives. Llama 3's templates fall back on it. */
export const FIXED_DAY = '2024-07-26';

export interface RenderOptions {
  /** Lets a model with a thinking mode use it. Off unless given. */
  thinking?: boolean;
  /** A template that prints today's date gets the same one every day. */
  fixedDate?: boolean;
}

/** Calls may overlap: caching and batching are the engine's own business. */
export interface LanguageModel {
  readonly info: ModelInfo;
  /** The chat template's text, open for the assistant's reply. The caller may extend it. */
  render(messages: Message[], options?: RenderOptions): Promise<string>;
  tokenize(text: string): Promise<number[]>;
  /** An aborted call resolves with what it has, and the reason `stopped`. */
  generate(
    request: GenerateRequest,
    onToken?: TokenListener,
    signal?: AbortSignal,
  ): Promise<Generation[]>;
  /** Teacher forcing: the records that `continuation` would have had. Aborting cuts it short. */
  score(prefix: Prompt, continuation: Prompt, signal?: AbortSignal): Promise<Scored>;
}

/** How a model runs on our own GPU kernels. */
export interface GpuProfile {
  /** This is absent on a software adapter, whose times say nothing. */
  tuning?: Tuning;
  /** The bytes of weights that each token is multiplied by. */
  weightBytes: number;
}

/** What the owner of an engine can do with it, beyond what a strategy may. */
export interface LoadedModel extends LanguageModel {
  readonly gpu?: GpuProfile;
  /** While held, background requests keep their place and wait. */
  holdBackground(held: boolean): void;
  /** Empties the cache, so that the next prompt is computed from its start. */
  forget(): Promise<void>;
}

/** What `loadModel` returns. */
export interface Model extends LoadedModel {
  /** Frees the model's memory. In a browser, calls that are under way fail with `reason`. */
  dispose(reason?: string): Promise<void>;
}

/** Turns texts into vectors of length 1, so that texts which mean the same lie close together. */
export interface Embedder {
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
}

export function textOf(tokens: readonly Token[]): string {
  return tokens.map((token) => token.text).join('');
}
