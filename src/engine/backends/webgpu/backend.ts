import type { Choice } from '../../runtime/sampler.ts';
import { readFloats } from '../../weights/tensor.ts';
import {
  tokensOf,
  type Backend,
  type BackendPlan,
  type PassRow,
  type PassToken,
} from '../backend.ts';
import { encodeBatchMetadata, maxMetadataBytes, type Rotation } from './batch-metadata.ts';
import { Gpu } from './device.ts';
import { KvCache } from './kv-cache.ts';
import { Program } from './program.ts';
import { Reducer } from './reducer.ts';
import { STRIPE_BYTES, STRIPES } from './shaders/reducer.ts';
import { strideOf } from './shaders/rows.ts';
import { compile, type Step, type Work } from './step.ts';

/** Rows of logits that are held at once. */
const [MIN_DRAWS, MAX_DRAWS] = [16, 64];
// A driver resets a GPU that spends seconds on one submit, as a slow one would on a chunk of a prompt.
const MAX_SUBMIT_PRODUCTS = 2 ** 32;

/** Runs a graph in WGSL. docs/architecture.md has the design. */
export async function createGpuBackend(
  device: GPUDevice,
  plan: BackendPlan,
  maxProducts = MAX_SUBMIT_PRODUCTS,
): Promise<Backend> {
  const gpu = new Gpu(device);
  try {
    return await load(gpu, plan, maxProducts);
  } catch (error) {
    gpu.dispose();
    throw error;
  }
}

async function load(gpu: Gpu, plan: BackendPlan, maxProducts: number): Promise<Backend> {
  const { graph } = plan;
  const rowLength = strideOf(graph.logits.width);
  const fitting = Math.floor(gpu.maxBytes / Math.max(4 * rowLength, STRIPES * STRIPE_BYTES));
  const maxDraws = Math.max(MIN_DRAWS, Math.min(MAX_DRAWS, plan.passTokens, fitting));
  const program = await gpu.checked(() => new Program(gpu, plan, maxDraws));
  const [batch, vectors] = await gpu.checked(() => [
    gpu.buffer(maxMetadataBytes(maxDraws, plan, program.waveCount)),
    gpu.buffer(program.weights.vectorBytes),
  ]);
  const logits = program.bufferOf(graph.logits);
  const vocabulary = Math.min(plan.vocabulary, graph.logits.width);
  // Shaders compile while the weights are read. All must end before a failure frees their buffers.
  const jobs = [
    compile(gpu, program.dispatches, { batch, vectors }),
    Reducer.create(gpu, { type: 'float32', vocabulary, draws: maxDraws, batch, logits }),
    program.weights.load(vectors, plan.onRead),
  ] as const;
  await Promise.allSettled(jobs);
  const [steps, reducer] = await Promise.all(jobs);
  const cache = await gpu.checked(() => new KvCache(gpu, plan, steps));
  const rotations: Rotation[] = [];
  for (const { frequencies, scale } of program.rotaries.keys()) {
    rotations.push({ frequencies: await readFloats(frequencies), scale });
  }

  /** One layer's hidden state at each draw. */
  async function readTap(layer: number, draws: number): Promise<Float32Array[]> {
    const value = program.taps.get(layer);
    if (!value) throw new Error(`This model has no layer ${layer} to tap.`);
    const stride = strideOf(value.width);
    const states = new Float32Array(
      await gpu.download(program.bufferOf(value), 4 * draws * stride),
    );
    return Array.from({ length: draws }, (_, at) =>
      states.slice(at * stride, at * stride + value.width),
    );
  }

  async function run(rows: PassRow[]): Promise<Choice[][]> {
    const tokens = tokensOf(rows);
    const drawn = tokens.flatMap(({ draw, row }, token) =>
      draw ? { draw, token, taps: row.taps } : [],
    );
    if (tokens.length > plan.passTokens || drawn.length > maxDraws) {
      throw new Error(`A pass of ${tokens.length} tokens and ${drawn.length} draws is too large.`);
    }
    const layers = [...new Set(drawn.flatMap(({ taps }) => taps ?? []))];
    const needed = steps.filter(
      ({ dispatch: { tapLayer } }) => tapLayer === undefined || layers.includes(tapLayer),
    );
    const choices = await reducer.choose(
      drawn.map(({ draw, token }, at) => ({ draw, token, row: at * rowLength })),
      (requests) => encodeBatchMetadata(requests, rows, rotations),
      cutIntoSubmits(needed, tokens, maxProducts),
    );
    const states = await Promise.all(layers.map((layer) => readTap(layer, drawn.length)));
    drawn.forEach(({ taps }, at) => {
      if (taps) choices[at].hiddenStates = taps.map((layer) => states[layers.indexOf(layer)][at]);
    });
    return rows.map(({ draws }) => choices.splice(0, draws.length));
  }

  return {
    maxDraws,
    run,
    reserve: (count) => cache.reserve(count),
    copyPage: (from, to) => cache.copy(from, to),
    dispose: () => gpu.dispose(),
  };
}

function cutIntoSubmits(steps: Step[], tokens: PassToken[], maxProducts: number): Work[][] {
  const counts = { tokens: tokens.length, draws: tokens.filter(({ draw }) => draw).length };
  const context = tokens.reduce((sum, { position }) => sum + position, 0) / tokens.length;
  const submits: Work[][] = [[]];
  let total = 0;
  for (const step of steps) {
    const count = counts[step.dispatch.rows];
    const products = count * (step.dispatch.products?.(context) ?? 0);
    if (products > 0 && total > 0 && total + products > maxProducts) {
      submits.push([]);
      total = 0;
    }
    total += products;
    submits.at(-1)!.push([step, count]);
  }
  return submits;
}
