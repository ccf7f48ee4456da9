// Groups a graph's ops into the patterns that one kernel runs.
import { inputsOf, type Graph, type Op, type OpOf, type Value } from '../../architectures/ops.ts';
import type { Tensor } from '../../weights/tensor.ts';
import { MAX_SIBLINGS } from './shaders/product.ts';

/** Products of one input, with the norm before them and the op that joins them, if any. */
export interface Product {
  kind: 'product';
  source: Value;
  norm?: OpOf<'rmsNorm'>;
  matmuls: OpOf<'matmul'>[];
  ending?: OpOf<'add' | 'glu'>;
}

/** What happens to queries or keys between their projection and attention. */
export interface HeadPath {
  source: Value;
  norm?: OpOf<'rmsNorm'>;
  rope?: OpOf<'rope'>;
}

export interface Attention {
  kind: 'attention';
  paths: [query: HeadPath, key: HeadPath];
  op: OpOf<'attention'>;
}

export interface Norm {
  kind: 'norm';
  op: OpOf<'rmsNorm'>;
  add?: OpOf<'add'>;
}

export interface Lone {
  kind: 'lone';
  op: Exclude<Op, OpOf<'matmul' | 'attention' | 'rmsNorm'>>;
}

export type Fused = Product | Attention | Norm | Lone;

/** The ops are in the order in which they are computed. A norm is listed in each product that computes it. */
export function opsOf(fused: Fused): Op[] {
  const present = (...ops: (Op | undefined)[]): Op[] => ops.filter((op) => op !== undefined);
  switch (fused.kind) {
    case 'product':
      return present(fused.norm, ...fused.matmuls, fused.ending);
    case 'attention':
      return present(...fused.paths.flatMap(({ norm, rope }) => [norm, rope]), fused.op);
    case 'norm':
      return present(fused.op, fused.add);
    case 'lone':
      return [fused.op];
  }
}

/** `fitTogether` says whether one buffer and one dispatch can take all of some matrices. */
export function fuse(graph: Graph, fitTogether: (matrices: Tensor[]) => boolean): Fused[] {
  const { ops, headSize } = graph;
  const writers = new Map<Value, Op>();
  const readers = new Map<Value, Op[]>();
  const uses = new Map<Tensor, number>();
  const claimed = new Set<Op>();
  for (const op of ops) {
    if ('output' in op) writers.set(op.output, op);
    for (const input of inputsOf(op)) readers.set(input, [...(readers.get(input) ?? []), op]);
    const matrix = op.kind === 'embed' ? op.table : op.kind === 'matmul' && op.weight;
    if (matrix) uses.set(matrix, (uses.get(matrix) ?? 0) + 1);
  }

  function writerOf<Kind extends Op['kind']>(value: Value, kind: Kind): OpOf<Kind> | undefined {
    const op = writers.get(value);
    return op?.kind === kind ? (op as OpOf<Kind>) : undefined;
  }

  /** The writer of a value that has one reader, and so need not be stored. */
  function feeder<Kind extends Op['kind']>(value: Value, kind: Kind): OpOf<Kind> | undefined {
    const op = writerOf(value, kind);
    return op && !claimed.has(op) && readers.get(value)!.length === 1 ? op : undefined;
  }

  /** A matrix that several ops read, such as a tied head, keeps a buffer of its own. */
  function canJoin(matmuls: OpOf<'matmul'>[]): boolean {
    const matrices = matmuls.map(({ weight }) => weight);
    return matrices.every((matrix) => uses.get(matrix) === 1) && fitTogether(matrices);
  }

  function product(matmuls: OpOf<'matmul'>[], ending?: Product['ending']): Product {
    const [input] = matmuls[0].inputs;
    const norm = writerOf(input, 'rmsNorm');
    const isFolded = norm?.gain.shape[0] === input.width && readers.get(input)!.every(isMatmul);
    return isFolded
      ? { kind: 'product', source: norm.inputs[0], norm, matmuls, ending }
      : { kind: 'product', source: input, matmuls, ending };
  }

  function headPath(input: Value): HeadPath {
    const rotation = feeder(input, 'rope');
    const rope = rotation?.headSize === headSize ? rotation : undefined;
    const unrotated = rope?.inputs[0] ?? input;
    const norm = feeder(unrotated, 'rmsNorm');
    return norm?.gain.shape[0] === headSize
      ? { source: norm.inputs[0], norm, rope }
      : { source: unrotated, rope };
  }

  /** The largest pattern that ends with `op`. */
  function endingWith(op: Exclude<Op, OpOf<'matmul'>>): Fused {
    if (op.kind === 'rmsNorm') return { kind: 'norm', op };
    if (op.kind === 'attention') {
      return { kind: 'attention', op, paths: [headPath(op.inputs[0]), headPath(op.inputs[1])] };
    }
    if (op.kind === 'add') {
      const [matmul, norm] = [feeder(op.inputs[1], 'matmul'), feeder(op.inputs[1], 'rmsNorm')];
      if (matmul) return product([matmul], op);
      if (norm) return { kind: 'norm', op: norm, add: op };
    }
    if (op.kind === 'glu') {
      const [gate, up] = op.inputs.map((input) => feeder(input, 'matmul'));
      const areAlike =
        gate && up && gate.inputs[0] === up.inputs[0] && gate.weight.format === up.weight.format;
      if (areAlike && canJoin([gate, up])) return product([gate, up], op);
    }
    return { kind: 'lone', op };
  }

  // The ops are walked backwards, so that an op is claimed by its reader before it is met.
  const placed = new Map<Op, Fused>();
  const place = (at: Op, fused: Fused): void => {
    placed.set(at, fused);
    for (const op of opsOf(fused)) claimed.add(op);
  };
  for (const op of ops.toReversed()) {
    if (claimed.has(op)) continue;
    if (op.kind !== 'matmul') {
      place(op, endingWith(op));
      continue;
    }
    const siblings = [op];
    for (const other of readers.get(op.inputs[0])!.filter(isMatmul).reverse()) {
      const isFree = other !== op && !claimed.has(other) && siblings.length < MAX_SIBLINGS;
      if (isFree && canJoin([other, ...siblings])) siblings.unshift(other);
    }
    // The group goes where its earliest op was, since that output may be read before the others' turn.
    place(siblings[0], product(siblings));
  }
  return ops.flatMap((op) => placed.get(op) ?? []);
}

function isMatmul(op: Op): op is OpOf<'matmul'> {
  return op.kind === 'matmul';
}
