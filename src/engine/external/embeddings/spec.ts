import type { ModelName } from '../../spec.ts';

export const EMBEDDER: ModelName = { id: 'Xenova/all-MiniLM-L6-v2', revision: 'main' };
/** The 8-bit export: a quarter of the size of the exact one. */
export const EMBEDDER_GRAPH = 'onnx/model_quantized.onnx';
export const EMBEDDER_FILES = [
  'config.json',
  'tokenizer_config.json',
  'tokenizer.json',
  EMBEDDER_GRAPH,
];
/** The rounded size, which is shown before the download. */
export const EMBEDDER_MEGABYTES = 24;
/**
 * The embedder's folder among a browser's models. Its name is not a spec, so no list offers it for
 * chat.
 */
export const EMBEDDER_FOLDER = 'embedder';

export function isEmbedder({ id }: ModelName): boolean {
  return id === EMBEDDER.id;
}

/** What the embedder's worker serves. It also emits its progress. */
export interface EmbedderWorkerApi {
  load(hubUrl: string): Promise<void>;
  embed(texts: string[]): Promise<Float32Array[]>;
}
