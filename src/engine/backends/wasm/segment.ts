import {
  inputsOf,
  rotaryWaves,
  type Op,
  type OpOf,
  type Rotary,
  type Value,
} from '../../architectures/ops.ts';
import { FORMATS, isQuantised } from '../../weights/formats.ts';
import {
  cacheBytesPerToken,
  PAGE_TOKENS,
  pagesFor,
  type BackendPlan,
  type PassRow,
  type PassToken,
} from '../backend.ts';
import { floatBits, padded, TASK_OUTPUTS, type Arena } from './arena.ts';
import type { Kernel } from './kernels.ts';

export interface Pass extends Record<Value['rows'], PassToken[]> {
  /** For each draw, the hidden states that it asked for, by layer. */
  tapped: Float32Array[][];
}

export type Step = (pass: Pass) => void;

/** A tile takes this many rows or queries, however many are in use. */
const TILE = 4;
const TOKEN_WORDS = 5;
// As in assembly/formats.ts.
const CACHED_HALF = 99;

export function strideOf({ width }: Value): number {
  return 4 * padded(width);
}

/** The part of a model that one arena holds. It turns ops into steps, and keeps its layers' cache. */
export class Segment {
  readonly arena: Arena;
  private readonly plan: BackendPlan;
  private readonly maxRows: Record<Value['rows'], number>;
  private readonly tokens: Record<Value['rows'], number>;
  private readonly tiles: number;
  private readonly pageLists: number;
  /** The rounded input of the products at hand, for each format of their weights. */
  private readonly quantised = new Map<number, number>();
  private readonly buffers = new Map<Value, number>();
  private readonly spare: [Value, number][] = [];
  private readonly waves = new Map<Rotary, number>();
  private readonly pages: number[] = [];
  private pageBytes = 0;

  constructor(arena: Arena, plan: BackendPlan, maxDraws: number) {
    const { passTokens, contextLength, graph } = plan;
    this.arena = arena;
    this.plan = plan;
    this.maxRows = { tokens: passTokens + TILE, draws: maxDraws + TILE };
    const tokenTable = (): number => arena.allocate(4 * TOKEN_WORDS * passTokens);
    this.tokens = { tokens: tokenTable(), draws: tokenTable() };
    this.tiles = arena.allocate(4 + 8 * passTokens * graph.heads);
    this.pageLists = arena.allocate(4 * passTokens * pagesFor(contextLength));
  }

  holds(value: Value): boolean {
    return this.buffers.has(value);
  }

  /** Where a value lies. The first call finds it a buffer. */
  addressOf(value: Value): number {
    if (!this.holds(value)) {
      const fit = this.spare.findIndex(
        ([{ width, rows }]) => width === value.width && rows === value.rows,
      );
      const bytes = strideOf(value) * this.maxRows[value.rows];
      this.buffers.set(
        value,
        fit < 0 ? this.arena.allocate(bytes) : this.spare.splice(fit, 1)[0][1],
      );
    }
    return this.buffers.get(value)!;
  }

  release(value: Value): void {
    if (this.holds(value)) this.spare.push([value, this.addressOf(value)]);
    this.buffers.delete(value);
  }

  reserve(count: number): void {
    while (this.pages.length < count) this.pages.push(this.arena.allocate(this.pageBytes));
  }

  copyPage(from: number, to: number): void {
    const [source, target] = [from, to].map((page) =>
      this.arena.words(this.pages[page], this.pageBytes / 4),
    );
    target.set(source);
  }

  /** Writes what the kernels need to know of a pass: its tokens, pages, tiles and angles. */
  enter(rows: PassRow[], pass: Pass): void {
    const { arena } = this;
    const write = (address: number, words: number[]): void =>
      arena.words(address, words.length).set(words);
    const lists = new Map<PassRow, number>();
    const tiles: number[] = [];
    const group = this.plan.graph.heads / this.plan.graph.kvHeads;
    let [list, query] = [this.pageLists, 0];
    for (const row of rows) {
      const pages = row.pages.slice(0, pagesFor(row.start + row.ids.length));
      write(
        list,
        pages.map((page) => this.pages[page]),
      );
      lists.set(row, list);
      list += 4 * pages.length;
      const end = query + group * row.ids.length;
      for (; query < end; query += tiles.at(-1)!) tiles.push(query, Math.min(TILE, end - query));
    }
    write(this.tiles, [tiles.length / 2, ...tiles]);
    for (const kind of ['tokens', 'draws'] as const) {
      const words = pass[kind].flatMap((token) => {
        const { id, position, row } = token;
        const index = pass.tokens.indexOf(token);
        return [Math.max(id, -1), position, lists.get(row)!, Number(row.adapter ?? false), index];
      });
      write(this.tokens[kind], words);
    }
    for (const [{ frequencies, scale }, address] of this.waves) {
      const values = arena.floats(arena.place(frequencies), frequencies.shape[0]);
      const waves = pass.tokens.flatMap(({ position }) => rotaryWaves(values, scale, position));
      arena.floats(address, waves.length).set(waves);
    }
  }

  /** Products of one input round it once, and are shared out together. */
  products(ops: OpOf<'matmul'>[]): Step[] {
    const { arena } = this;
    const [input] = ops[0].inputs;
    const formats = new Set<number>();
    let [next, allTasks] = [0, 0];
    for (const op of ops.toReversed()) {
      const { weight, bias, output } = op;
      const tasks = padded(output.width) / TASK_OUTPUTS;
      allTasks += tasks;
      const format = FORMATS[weight.format].ggmlType;
      const isInteger = isQuantised(weight.format) && !this.plan.isExact;
      if (isInteger) formats.add(format);
      next = arena.job({
        format,
        panels: arena.place(weight),
        inputs: input.width,
        bias: bias ? arena.place(bias) : 0,
        input: isInteger ? this.quantisedAt(format) : this.addressOf(input),
        inputStride: isInteger ? 0 : strideOf(input),
        output: this.addressOf(output),
        outputStride: strideOf(output),
        tasks,
        next,
      });
    }
    const multiply: Step = ({ [input.rows]: { length } }) => {
      if (length > 0) arena.run('multiply', next, allTasks, length);
    };
    const rounding = [...formats].map((size) =>
      this.eachRow('quantise', input, [input], { output: this.quantisedAt(size), size }),
    );
    return [...rounding, multiply];
  }

  steps(op: Exclude<Op, OpOf<'matmul'>>): Step[] {
    if (op.kind === 'tap') return [this.tap(op)];
    if (op.kind === 'attention') return [this.attention(op)];
    const { arena } = this;
    const step = (kernel: Kernel, fields: Record<string, number> = {}): Step =>
      this.eachRow(kernel, op.output, inputsOf(op), {
        output: this.addressOf(op.output),
        ...fields,
      });
    switch (op.kind) {
      case 'embed': {
        const { table, scale: factor } = op;
        const size = FORMATS[table.format].ggmlType;
        const lookUp = step('embed', { weights: arena.place(table), size, factor });
        return op.isInput ? [lookUp, this.ownEmbeddings(op.output)] : [lookUp];
      }
      case 'rmsNorm': {
        const [size] = op.gain.shape;
        return [step('rmsNorm', { weights: arena.place(op.gain), size, factor: op.epsilon })];
      }
      case 'rope': {
        const { rotary, headSize: size } = op;
        const [pairs] = rotary.frequencies.shape;
        const weights = this.waves.get(rotary) ?? arena.allocate(8 * pairs * this.plan.passTokens);
        this.waves.set(rotary, weights);
        arena.place(rotary.frequencies);
        return [step('rope', { weights, size, pairs })];
      }
      case 'glu':
        return [step(op.activation)];
      case 'add':
        return [step('add', { factor: op.scale })];
      case 'lora':
        return [step('lora', { weights: op.gain ? arena.place(op.gain) : 0, factor: 1 })];
      case 'select':
        return [step('select')];
    }
  }

  private quantisedAt(format: number): number {
    const { arena, quantised, maxRows } = this;
    const bytes = maxRows.tokens * arena.kernels.TOKEN_STRIDE.value;
    if (!quantised.has(format)) quantised.set(format, arena.allocate(bytes));
    return quantised.get(format)!;
  }

  private eachRow(
    kernel: Kernel,
    shape: Value,
    inputs: Value[],
    { output, weights = 0, size = 0, pairs = 0, factor = 0 }: Record<string, number>,
  ): Step {
    const [first = 0, second = 0] = inputs.map((input) => this.addressOf(input));
    const job = this.arena.job({
      tokens: this.tokens[shape.rows],
      width: shape.width,
      stride: strideOf(shape),
      first,
      second,
      output,
      weights,
      size,
      pairs,
      factor: floatBits(factor),
    });
    return (pass) => this.arena.run(kernel, job, pass[shape.rows].length);
  }

  private attention({
    inputs: [query, key, value],
    scale,
    window,
    output,
  }: OpOf<'attention'>): Step {
    const { arena, plan } = this;
    const { heads, kvHeads, headSize, layers } = plan.graph;
    const job = arena.job({
      format: plan.isExact ? FORMATS.F32.ggmlType : CACHED_HALF,
      heads,
      kvHeads,
      headSize,
      layerOffset: this.pageBytes,
      scale: floatBits(scale),
      window: Math.min(window ?? Infinity, plan.contextLength),
      tokens: this.tokens.tokens,
      tiles: this.tiles,
      query: this.addressOf(query),
      queryStride: strideOf(query),
      key: this.addressOf(key),
      value: this.addressOf(value),
      keyStride: strideOf(key),
      output: this.addressOf(output),
    });
    this.pageBytes += (PAGE_TOKENS * cacheBytesPerToken(plan)) / layers;
    return ({ tokens }) => {
      arena.run('writeKv', job, kvHeads, tokens.length);
      arena.run('attend', job, arena.words(this.tiles, 1)[0] * kvHeads);
    };
  }

  private ownEmbeddings(output: Value): Step {
    const rowAt = this.rowsOf(output);
    return ({ tokens }) =>
      tokens.forEach(({ id, row }, index) => id < 0 && rowAt(index).set(row.embeddings!.get(id)!));
  }

  private tap({ inputs: [input], layer }: OpOf<'tap'>): Step {
    const rowAt = this.rowsOf(input);
    return (pass) =>
      pass.draws.forEach((token, draw) => {
        if (!token.row.taps?.includes(layer)) return;
        pass.tapped[draw][layer] = rowAt(pass[input.rows].indexOf(token)).slice();
      });
  }

  /** Gives views of the rows of a value, in the buffer that it has now. */
  rowsOf(value: Value): (row: number) => Float32Array {
    const address = this.addressOf(value);
    return (row) => this.arena.floats(address + row * strideOf(value), value.width);
  }
}
