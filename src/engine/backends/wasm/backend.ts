import { inputsOf, lastUses, type Op, type OpOf, type Value } from '../../architectures/ops.ts';
import {
  ALTERNATIVES,
  choose,
  distributionOf,
  MAX_SELECTED,
  type Choice,
  type LogitScans,
} from '../../runtime/sampler.ts';
import { readInOrder, tensorBytes, type Tensor } from '../../weights/tensor.ts';
import { tokensOf, type Backend, type BackendPlan, type PassRow } from '../backend.ts';
import { Arena, padded, PANEL_ROWS, type CpuPlatform } from './arena.ts';
import { Segment, type Pass, type Step } from './segment.ts';

/** Makes SIMD scans for rows of logits that lie in the arena, padded as its rows are. */
export function simdScans(arena: Arena): LogitScans {
  const { kernels } = arena;
  const results = arena.allocate(4 * MAX_SELECTED);

  function likeliest({ byteOffset, length }: Float32Array, count: number): number[] {
    arena.floats(byteOffset + 4 * length, padded(length) - length).fill(-Infinity);
    return Array.from(arena.words(results, kernels.likeliest(byteOffset, length, count, results)));
  }

  return {
    likeliest,
    summarise(logits) {
      const top = likeliest(logits, ALTERNATIVES);
      kernels.moments(logits.byteOffset, logits.length, logits[top[0]], results);
      const sums = new Float64Array(arena.memory.buffer, results, 2);
      return distributionOf(logits, top, { mass: sums[0], weightedGaps: sums[1] });
    },
  };
}

// A row of logits is half a megabyte.
const MAX_DRAWS = 32;
// A memory has 4 GB at most. This leaves room for the activations of a pass.
const MAX_ARENA_BYTES = 3.7 * 2 ** 30;
const WORKING_BYTES = 0.3 * 2 ** 30;
// Panels are up to 3% larger than the file's own blocks.
const PACKING_GROWTH = 1.03;

/** Runs a graph in WebAssembly SIMD. A model that one memory cannot hold is split by layers. */
export async function createWasmBackend(
  platform: CpuPlatform,
  plan: BackendPlan,
  maxArenaBytes = MAX_ARENA_BYTES,
): Promise<Backend> {
  const { graph, contextLength, vocabulary, onRead } = plan;
  const { homes, sizes } = partition(plan, maxArenaBytes);
  const widest = Math.max(...graph.ops.flatMap(inputsOf).map(({ width }) => width));
  const scratchBytes = 1024 + Math.max(32 * widest, 16 * (contextLength + 2 * graph.headSize));
  const segments: Segment[] = [];
  const dispose = (): void => segments.forEach(({ arena }) => arena.dispose());
  try {
    for (const bytes of sizes) {
      const arena = new Arena(platform, bytes + WORKING_BYTES, scratchBytes);
      segments.push(new Segment(arena, plan, MAX_DRAWS));
    }
    const steps = compile(
      graph.ops,
      homes.map((home) => segments[home]),
    );
    const arenas = segments.map(({ arena }) => arena);
    const tensors = new Set(arenas.flatMap((arena) => arena.tensors));
    for await (const piece of readInOrder([...tensors], PANEL_ROWS)) {
      for (const arena of arenas) if (arena.tensors.includes(piece.tensor)) arena.fill(piece);
      onRead?.(piece.bytes.length);
    }

    const last = segments[homes.at(-1)!];
    const [logitsAt, scans] = [last.rowsOf(graph.logits), simdScans(last.arena)];
    async function run(rows: PassRow[]): Promise<Choice[][]> {
      const tokens = tokensOf(rows);
      const draws = tokens.filter(({ draw }) => draw);
      const pass: Pass = { tokens, draws, tapped: draws.map(() => []) };
      for (const segment of segments) segment.enter(rows, pass);
      for (const step of steps) step(pass);
      const choices = draws.map(({ draw, row }, at) => ({
        ...choose(logitsAt(at).subarray(0, vocabulary), draw!, scans),
        ...(row.taps && { hiddenStates: row.taps.map((layer) => pass.tapped[at][layer]) }),
      }));
      return rows.map((row) => choices.splice(0, row.draws.length));
    }
    return {
      maxDraws: MAX_DRAWS,
      run,
      reserve: (count) => segments.forEach((segment) => segment.reserve(count)),
      copyPage: (from, to) => segments.forEach((segment) => segment.copyPage(from, to)),
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** Gives each op an arena. The head goes with the embeddings, which may be the same matrix. */
function partition(
  { graph, cacheBytes }: BackendPlan,
  maxBytes: number,
): { homes: number[]; sizes: number[] } {
  // A tap ends each layer, so the head is what follows the last.
  const parts: Op[][] = [[]];
  for (const op of graph.ops) {
    parts.at(-1)!.push(op);
    if (op.kind === 'tap') parts.push([]);
  }
  const counted = new Set<Tensor>();
  const bytesOf = (op: Op): number => {
    // A batch in the background keeps its pages while a person's own is at work.
    if (op.kind === 'attention') return (2 * cacheBytes) / graph.layers;
    const matrix = op.kind === 'matmul' ? op.weight : op.kind === 'embed' ? op.table : null;
    if (!matrix || counted.has(matrix)) return 0;
    counted.add(matrix);
    return PACKING_GROWTH * tensorBytes(matrix);
  };
  const head = parts.pop()!;
  const [homes, sizes] = [[] as number[], [head.reduce((sum, op) => sum + bytesOf(op), 0)]];
  for (const part of parts) {
    const bytes = part.reduce((sum, op) => sum + bytesOf(op), 0);
    if (homes.length > 0 && sizes.at(-1)! + bytes > maxBytes) sizes.push(0);
    sizes[sizes.length - 1] += bytes;
    homes.push(...part.map(() => sizes.length - 1));
  }
  return { homes: [...homes, ...head.map(() => 0)], sizes };
}

function compile(ops: Op[], homes: Segment[]): Step[] {
  const steps: Step[] = [];
  const lastUse = lastUses(ops);
  const segments = new Set(homes);
  for (let index = 0; index < ops.length;) {
    const [op, home] = [ops[index], homes[index]];
    for (const input of inputsOf(op).filter((value) => !home.holds(value))) {
      steps.push(
        transfer(
          input,
          [...segments].find((other) => other.holds(input))!,
          home,
        ),
      );
    }
    const together = op.kind === 'matmul' ? siblingsAt(ops, index) : [];
    steps.push(...(op.kind === 'matmul' ? home.products(together) : home.steps(op)));
    index += Math.max(1, together.length);
    for (const input of inputsOf(op).filter((value) => lastUse.get(value)! < index)) {
      for (const segment of segments) segment.release(input);
    }
  }
  return steps;
}

/** The products of one input that follow each other from `start` on. */
function siblingsAt(ops: Op[], start: number): OpOf<'matmul'>[] {
  const [input] = inputsOf(ops[start]);
  const siblings: OpOf<'matmul'>[] = [];
  for (let op = ops[start]; op?.kind === 'matmul' && op.inputs[0] === input;) {
    op = ops[start + siblings.push(op)];
  }
  return siblings;
}

function transfer(value: Value, from: Segment, to: Segment): Step {
  const [source, target] = [from.rowsOf(value), to.rowsOf(value)];
  return (pass) => pass[value.rows].forEach((_, row) => target(row).set(source(row)));
}
