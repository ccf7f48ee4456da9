// These run in a page, for e2e/kernels-gpu.spec.ts.
import { expect } from 'chai';
import type { Config } from '../../../architectures/config.ts';
import type { Graph, Op, Value } from '../../../architectures/ops.ts';
import type { Fault } from '../../../fault.ts';
import { GREEDY } from '../../../model.ts';
import { createRandom } from '../../../random.ts';
import type { Choice, Draw } from '../../../runtime/sampler.ts';
import { range, type SequenceInputs } from '../../../runtime/decoder.ts';
import { seededGraph, seededTensor, type SeededOptions } from '../../../testing/seeded-graph.ts';
import { FORMATS, type FormatName } from '../../../weights/formats.ts';
import { tensorBytes, type Tensor } from '../../../weights/tensor.ts';
import { pagesFor, type Backend, type BackendPlan, type PassRow } from '../../backend.ts';
import { ReferenceBackend } from '../../reference.ts';
import { createGpuBackend } from '../backend.ts';
import { expectAlike, openDevice, type Cost } from './harness.ts';

export interface BackendCase extends SeededOptions {
  /** Laid over a config in which no side is a multiple of four that need not be. */
  config: Config;
  isExact?: boolean;
  /** The device's largest buffer. */
  maxBytes?: number;
  /** Every value gets a second reader, so that each op runs in a kernel of its own. */
  tapsEverything?: boolean;
  /** Unless given, past the first block of attention. */
  tokens?: number;
}

const AWKWARD = {
  model_type: 'llama',
  num_hidden_layers: 2,
  hidden_size: 70,
  intermediate_size: 141,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  head_dim: 24,
  vocab_size: 1301,
};
const GREEDY_DRAW: Draw = { sampling: GREEDY, point: 0 };
const USUAL = { temperature: 0.7, topK: 40, topP: 0.95 };

function planFor(graph: Graph, isExact = true): BackendPlan {
  const sizes = { passTokens: 112, contextLength: 200, cacheBytes: 2 ** 26 };
  return { graph, vocabulary: graph.logits.width - 7, isExact, ...sizes };
}

/** Runs one pass on `backend` and on the reference, and returns the first's choices. */
async function compare(backend: Backend, plan: BackendPlan, rows: PassRow[]): Promise<Choice[][]> {
  const reference = new ReferenceBackend(plan);
  const pages = 1 + Math.max(...rows.flatMap((row) => row.pages));
  for (const each of [backend, reference]) each.reserve(pages);
  const [found, expected] = await Promise.all([backend.run(rows), reference.run(rows)]);
  const tolerance = plan.isExact ? 1e-4 : 1e-2;
  expected.forEach((choices, row) =>
    choices.forEach((choice, at) =>
      expectAlike(found[row][at], choice, tolerance, `row ${row}, draw ${at}`, plan.isExact),
    ),
  );
  return found;
}

function withEverythingTapped(graph: Graph): Graph {
  let layer = graph.layers;
  const ops = graph.ops.flatMap((op): Op[] =>
    'output' in op ? [op, { kind: 'tap', inputs: [op.output], layer: layer++ }] : [op],
  );
  return { ...graph, ops };
}

/** The list that it returns grows by the position of each matrix that is read. */
function watchReads({ ops }: Graph): number[] {
  const positions: number[] = [];
  for (const matrix of new Set(ops.flatMap((op) => (op.kind === 'matmul' ? op.weight : [])))) {
    const { read, position } = matrix;
    matrix.read = (first, count) => {
      positions.push(position + first);
      return read(first, count);
    };
  }
  return positions;
}

/** Returns what one decoded token costs. */
export async function checkBackend(given: BackendCase): Promise<Cost> {
  const { device, buffers, costOf } = await openDevice(given.maxBytes);
  const seeded = seededGraph({ ...AWKWARD, ...given.config }, given);
  const graph = given.tapsEverything ? withEverythingTapped(seeded) : seeded;
  const plan = planFor(graph, given.isExact);
  const reads = watchReads(graph);
  // So little work in a submit that a prompt takes several.
  const backend = await createGpuBackend(device, plan, 2 ** 22);
  expect(reads).to.eql([...new Set(reads)].sort((a, b) => a - b));

  const { tokens = 107 } = given;
  const random = createRandom(3);
  const ids = range(0, tokens).map((at) => (at === 5 ? -9 : random.int(0, plan.vocabulary - 1)));
  const embeddings = new Map([[-9, Float32Array.from(range(0, graph.hidden), random.float)]]);
  const taps = graph.ops.flatMap((op) => (op.kind === 'tap' ? op.layer : [])).reverse();
  const draws = ids.map((id, at): Draw => {
    const sampled = plan.isExact ? { sampling: USUAL, point: random.float() } : GREEDY_DRAW;
    return [GREEDY_DRAW, { id: Math.abs(id) }, sampled][at % 3];
  });
  const part = (
    [start, end, drawn = end - start]: number[],
    pages: number[],
    inputs: SequenceInputs = { adapter: true, taps },
  ): PassRow => ({
    ids: ids.slice(start, end),
    start,
    pages,
    draws: draws.slice(end - drawn, end),
    embeddings,
    ...inputs,
  });

  const pages = [5, 0, 3, 6, 1, 4, 2].slice(0, pagesFor(tokens));
  const [last, [plain]] = await compare(backend, plan, [
    part([0, tokens, 14], pages),
    part([0, 3, 1], [7], {}),
  ]);
  const [first] = await compare(backend, plan, [part([0, 16], [8])]);

  // The same bits from a cache that has grown, a fork, a lone token, a chunk, and a mixed batch.
  backend.reserve(20);
  const at = tokens - 6;
  backend.copyPage(pages.at(-1)!, 19);
  const fork = [...pages.slice(0, -1), 19];
  expect(await backend.run([part([at, at + 1], fork)])).to.eql([last.slice(-6, -5)]);
  expect(await backend.run([part([0, 4, 0], [17])])).to.eql([[]]);
  expect(
    await backend.run([
      part([tokens - 1, tokens], pages),
      part([4, 15, 3], [17]),
      part([2, 3], [7], {}),
      part([at + 1, at + 3], fork),
    ]),
  ).to.eql([last.slice(-1), first.slice(12, 15), [plain], last.slice(-5, -3)]);

  const prefill = await costOf(() => backend.run([part([0, tokens, 0], pages)]));
  expect(prefill.bytesRead).to.equal(0);
  if (graph.layers > 1 && tokens > 100) expect(prefill.submits).to.be.above(1);
  const cost = await costOf(() => backend.run([part([3, 4], [8], {})]));
  backend.dispose();
  expect(buffers.size).to.equal(0);
  device.destroy();
  return cost;
}

/** A tied table and head, whose rows are an odd number of blocks and so lie at every alignment. */
export async function checkFormat(format: FormatName): Promise<void> {
  const { device, buffers } = await openDevice();
  const block = FORMATS[format].weights;
  const [rows, width] = [301, block * Math.ceil(531 / block)];
  const table = seededTensor(format, [rows, width], { spread: width ** -0.5 });
  const embedded: Value = { width, rows: 'tokens' };
  const selected: Value = { width, rows: 'draws' };
  const logits: Value = { width: rows, rows: 'draws' };
  const ops: Op[] = [
    { kind: 'embed', table, scale: 9, isInput: true, output: embedded },
    { kind: 'tap', inputs: [embedded], layer: 0 },
    { kind: 'select', inputs: [embedded], output: selected },
    { kind: 'matmul', inputs: [selected], weight: table, output: logits },
    { kind: 'tap', inputs: [logits], layer: 1 },
  ];
  const plan = planFor({
    ops,
    logits,
    layers: 1,
    hidden: width,
    heads: 1,
    kvHeads: 1,
    headSize: 8,
  });
  let read = 0;
  const backend = await createGpuBackend(device, { ...plan, onRead: (bytes) => (read += bytes) });
  expect(read).to.equal(tensorBytes(table));
  expect(copiesOf(table, buffers)).to.equal(1);
  for (const ids of [[...range(0, 9), rows - 1], [77]]) {
    const draws = ids.map(() => GREEDY_DRAW);
    await compare(backend, plan, [{ ids, start: 0, pages: [0], draws, taps: [0, 1] }]);
  }
  device.destroy();
}

/** The buffers of about its stored size. */
function copiesOf(tensor: Tensor, buffers: Set<GPUBuffer>): number {
  return [...buffers].filter(({ size }) => Math.abs(size / tensorBytes(tensor) - 1.01) < 0.01)
    .length;
}

export async function loadInto(maxBytes: number, isOutOfMemory: boolean): Promise<object> {
  const { device, buffers } = await openDevice(maxBytes);
  if (isOutOfMemory) device.popErrorScope = async () => new GPUOutOfMemoryError('No room');
  const outcome = await createGpuBackend(device, planFor(seededGraph(AWKWARD))).catch(
    ({ code, message }: Fault) => ({ code, message }),
  );
  expect(buffers.size).to.equal(0);
  return outcome;
}

/** What a lone token reads back from a 16-bit cache, to which it has written `values` [8]. */
export async function throughCache(values: number[]): Promise<number[]> {
  const { device } = await openDevice();
  const [own, attended]: Value[] = range(0, 2).map(() => ({ width: 8, rows: 'tokens' }));
  const logits: Value = { width: 8, rows: 'draws' };
  const ops: Op[] = [
    { kind: 'embed', table: seededTensor('F32', [8, 8]), scale: 1, isInput: true, output: own },
    {
      kind: 'attention',
      inputs: [own, own, own],
      layer: 0,
      scale: 1,
      window: null,
      output: attended,
    },
    { kind: 'tap', inputs: [attended], layer: 0 },
    { kind: 'select', inputs: [attended], output: logits },
  ];
  const graph = { ops, logits, layers: 1, hidden: 8, heads: 1, kvHeads: 1, headSize: 8 };
  const backend = await createGpuBackend(device, planFor(graph, false));
  const embeddings = new Map([[-1, Float32Array.from(values)]]);
  const [[{ hiddenStates }]] = await backend.run([
    { ids: [-1], start: 0, pages: [0], draws: [GREEDY_DRAW], embeddings, taps: [0] },
  ]);
  device.destroy();
  return [...hiddenStates![0]];
}
