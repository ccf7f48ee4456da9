import type { ProgressListener } from '../spec.ts';
import type { Folder } from '../files/folder.ts';
import { countParameters, type Architecture } from './architecture.ts';
import { newEntriesOnly, wholeCache } from './attention.ts';
import { DecoderGraph, type ConvertedPrecision } from './decoder-graph.ts';
import type { Checkpoint } from '../weights/safetensors.ts';
import { dataFileName, WeightPlan } from './weights.ts';

/** Two small graphs over one set of data files. The first is a stock Transformers.js model. */
export const GRAPH_NAMES = { wholeCache: 'model', batched: 'batched' };

/** Writes `onnx/` in the target, holding one tensor in memory at a time. Returns the data files. */
export async function convertCheckpoint(
  checkpoint: Checkpoint,
  shape: Architecture,
  precision: ConvertedPrecision,
  target: Folder,
  onProgress: ProgressListener,
): Promise<string[]> {
  const weights = new WeightPlan(checkpoint);
  const graphs = {
    [GRAPH_NAMES.wholeCache]: new DecoderGraph(shape, weights, precision).build(wholeCache),
    [GRAPH_NAMES.batched]: new DecoderGraph(shape, weights, precision).build(newEntriesOnly),
  };
  weights.refuseUnused();

  let done = 0;
  async function* reporting(file: string): AsyncGenerator<Uint8Array> {
    for await (const bytes of weights.bytesOf(file)) {
      done += bytes.length;
      yield bytes;
      onProgress({ phase: 'converting', done, total: weights.totalBytes });
    }
  }
  onProgress({ phase: 'converting', done, total: weights.totalBytes });
  for (const file of weights.files) await target.write(`onnx/${file}`, reporting(file));
  for (const [name, bytes] of Object.entries(graphs)) {
    await target.write(`onnx/${name}.onnx`, [bytes]);
  }
  return weights.files;
}

/** About what `convertCheckpoint` will write. At 8 bits, the embeddings stay in float32. */
export function convertedBytes(shape: Architecture, precision: ConvertedPrecision): number {
  const parameters = countParameters(shape);
  return precision === 'f32'
    ? 4 * parameters
    : 1.125 * parameters + 4 * shape.vocabulary * shape.hidden;
}

/** Frees the room that an earlier or unfinished conversion takes. */
export async function removeConversion(target: Folder): Promise<void> {
  for (let index = 0; await target.open(`onnx/${dataFileName(index)}`); index++) {
    await target.remove(`onnx/${dataFileName(index)}`);
  }
}
