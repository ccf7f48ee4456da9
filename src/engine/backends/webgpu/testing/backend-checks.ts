import { expect } from 'chai';
import type { Config } from '../../../architectures/config.ts';
import type { Graph, Op, Value } from '../../../architectures/ops.ts';
import { GREEDY } from '../../../model.ts';
import { createRandom } from '../../../random.ts';
import type { Choice, Draw } from '../../../runtime/sampler.ts';
import { range, type SequenceInputs } from '../../../runtime/decoder.ts';
import { seededGraph, seededTensor, type SeededOptions } from '../../../testing/seeded-graph.ts';
import { FORMATS, type FormatName } from '../../../weights/formats.ts';
import { tensorBytes, type Tensor } from '../../../weights/tensor.ts';
import { pagesFor, type Backend, type BackendPlan, type PassRow } from '../../backend.ts';
import { ReferenceBackend } from '../../reference.ts';
import { backendOver, createGpuBackend, loadPasses } from '../backend.ts';
import { Gpu } from '../device.ts';
import { packedRowBytes } from '../shaders/formats.ts';
import { RECORD_WORDS } from '../shaders/sampler.ts';
import { PLAIN_TILES } from '../tiles.ts';
import { expectAlike, openWatched, type FindAdapter } from './harness.ts';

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

export const AWKWARD = {
  model_type: 'llama',
  num_hidden_layers: 2,
  hidden_size: 70,
  intermediate_size: 141,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  head_dim: 24,
  vocab_size: 1301,
};
export const WIDE = { hidden_size: 256, intermediate_size: 768, head_dim: 64, vocab_size: 301 };
const GREEDY_DRAW: Draw = { sampling: GREEDY, point: 0 };
const USUAL = { temperature: 0.7, topK: 40, topP: 0.95 };

export function planFor(graph: Graph, isExact = true): BackendPlan {
  const sizes = { passTokens: 112, contextLength: 200, cacheBytes: 2 ** 26 };
  return { graph, vocabulary: graph.logits.width - 7, isExact, ...sizes };
}

/** Runs one pass on `backend` and on the reference, and returns the first's choices. */
async function compare(backend: Backend, plan: BackendPlan, rows: PassRow[]): Promise<Choice[][]> {
  const reference = new ReferenceBackend(plan);
  const pages = 1 + Math.max(...rows.flatMap((row) => row.pages));
  for (const each of [backend, reference]) each.reserve(pages);
  const [found, expected] = await Promise.all([backend.run(rows), reference.run(rows)]);
  expected.forEach((choices, row) => expectAllAlike(found[row], choices, plan, `row ${row}`));
  return found;
}

export function expectAllAlike(
  found: Choice[],
  expected: Choice[],
  { isExact }: BackendPlan,
  label: string,
): void {
  expect(found, label).to.have.length(expected.length);
  expected.forEach((choice, at) =>
    expectAlike(found[at], choice, isExact ? 1e-4 : 2e-2, `${label}, draw ${at}`, isExact),
  );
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

export async function checkBackend(findAdapter: FindAdapter, given: BackendCase): Promise<void> {
  const { device, buffers, costOf } = await openWatched(findAdapter, given);
  const seeded = seededGraph({ ...AWKWARD, ...given.config }, given);
  const graph = given.tapsEverything ? withEverythingTapped(seeded) : seeded;
  const plan = planFor(graph, given.isExact);
  const reads = watchReads(graph);
  const passes = await loadPasses(new Gpu(device), plan);
  // So little work in a submit that a prompt takes several.
  passes.maxSubmitProducts = 2 ** 22;
  const backend = backendOver(passes, PLAIN_TILES);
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
    part([0, tokens, 17], pages),
    part([0, 3, 1], [7], {}),
  ]);

  // A cache that has grown and a fork give what the long pass gave, token by token or in a batch.
  backend.reserve(20);
  const at = tokens - 6;
  backend.copyPage(pages.at(-1)!, 19);
  const fork = [...pages.slice(0, -1), 19];
  const [[lone]] = await backend.run([part([at, at + 1], fork)]);
  const [[early], [batched]] = await backend.run([part([2, 3], [7], {}), part([at, at + 1], fork)]);
  expectAllAlike([early, batched], [plain, last.at(-6)!], plan, 'a batch');
  // Among short passes, even the bits are the same.
  expect(batched).to.eql(lone);

  const prefill = await costOf(() => backend.run([part([0, tokens, 0], pages)]));
  expect(prefill.bytesRead).to.equal(0);
  if (graph.layers > 1 && tokens > 100) expect(prefill.submits).to.be.above(1);
  const cost = await costOf(() => backend.run([part([3, 4], [7], {})]));
  expect(cost).to.eql({ uploads: 1, submits: 1, bindGroups: 0, bytesRead: 4 * RECORD_WORDS });
  backend.dispose();
  expect(buffers.size).to.equal(0);
  device.destroy();
}

/** A tied table and head, whose rows are an odd number of blocks. */
export function headOnly(format: FormatName): { graph: Graph; table: Tensor } {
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
  const graph = { ops, logits, layers: 1, hidden: width, heads: 1, kvHeads: 1, headSize: 8 };
  return { graph, table };
}

export async function checkFormat(findAdapter: FindAdapter, format: FormatName): Promise<void> {
  const { device, buffers } = await openWatched(findAdapter);
  const { graph, table } = headOnly(format);
  const plan = planFor(graph);
  let read = 0;
  const backend = await createGpuBackend(device, { ...plan, onRead: (bytes) => (read += bytes) });
  expect(read).to.equal(tensorBytes(table));
  const packed = table.shape[0] * packedRowBytes(format, table.shape[1]);
  expect([...buffers].filter(({ size }) => size === packed)).to.have.length(1);
  expect(packed / read).to.be.below(1.05);
  for (const ids of [[...range(0, 18), table.shape[0] - 1], [77]]) {
    const draws = ids.map(() => GREEDY_DRAW);
    await compare(backend, plan, [{ ids, start: 0, pages: [0, 1], draws, taps: [0, 1] }]);
  }
  device.destroy();
}

export async function checkRefusals(findAdapter: FindAdapter): Promise<void> {
  for (const [maxBytes, cause] of [
    [2 ** 14, 'the limit is 16384'],
    [2 ** 27, 'No room'],
  ] as const) {
    const { device, buffers } = await openWatched(findAdapter, { maxBytes });
    const value = async (): Promise<object> => ({ message: cause });
    if (cause === 'No room') Object.defineProperty(device, 'popErrorScope', { value });
    const fault = await createGpuBackend(device, planFor(seededGraph(AWKWARD))).catch((e) => e);
    expect(fault.code).to.equal('engine-died');
    expect(fault.message).to.match(RegExp(`not fit in the GPU's memory .*${cause}.*smaller model`));
    expect(buffers.size).to.equal(0);
    device.destroy();
  }
}

/** One head of eight dimensions, whose queries, keys and values are all a token's embedding. */
function attentionOnly(): Graph {
  const [own, attended]: Value[] = range(0, 2).map(() => ({ width: 8, rows: 'tokens' }));
  const logits: Value = { width: 8, rows: 'draws' };
  const table = seededTensor('F32', [997, 8]);
  const ops: Op[] = [
    { kind: 'embed', table, scale: 1, isInput: true, output: own },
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
  return { ops, logits, layers: 1, hidden: 8, heads: 1, kvHeads: 1, headSize: 8 };
}

export async function checkCache(findAdapter: FindAdapter): Promise<void> {
  const { device } = await openWatched(findAdapter);
  // So long that a split takes more than one block.
  const length = 2200;
  const sizes = { passTokens: length, contextLength: length, vocabulary: 8 };
  const plan = { ...planFor(attentionOnly(), false), ...sizes };
  const backend = await createGpuBackend(device, plan);
  const pages = range(0, pagesFor(length)).reverse();
  backend.reserve(pages.length);
  const ids = range(0, length).map((at) => (at * at) % 997);
  const common = { pages, draws: [GREEDY_DRAW, GREEDY_DRAW], taps: [0] };
  const [tiled] = await backend.run([{ ...common, ids, start: 0 }]);
  const [split] = await backend.run([{ ...common, ids: ids.slice(-2), start: length - 2 }]);
  expectAllAlike(split, tiled, { ...plan, isExact: true }, 'a long context');

  const embeddings = new Map([[-1, Float32Array.of(1e6, -1e6, 0.5, -2, 1, 2, 3, 4)]]);
  const [[{ hiddenStates }]] = await backend.run([
    { ...common, ids: [-1], start: 0, draws: [GREEDY_DRAW], embeddings },
  ]);
  expect([...hiddenStates![0]]).to.eql([65_504, -65_504, 0.5, -2, 1, 2, 3, 4]);
  device.destroy();
}
