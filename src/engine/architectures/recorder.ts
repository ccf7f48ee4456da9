import { Fault } from '../fault.ts';
import {
  computedTensor,
  mapValues,
  readFloats,
  sliceRows,
  type Tensor,
  type Tensors,
} from '../weights/tensor.ts';
import type { Op, OpOf, Rotary, Value } from './ops.ts';

/** A GGUF file brings its rotary scaling as a tensor, which is given this name. */
export const ROTARY_DIVISORS = 'rotary.divisors';

const UNUSED_BY_DESIGN = /\.rotary_emb\.inv_freq$|^lm_head\.weight$/;

/** A LoRA update. A module with one gives gain * (its own output) + up · down · input + bias. */
export interface LowRankUpdate {
  /** [rank, inputs]; for the embeddings, a table [vocabulary, rank]. */
  down: Tensor;
  /** [outputs, rank], multiplied by the adapter's scale. */
  up: Tensor;
  /** Only DoRA sets `gain` and `bias`. */
  gain?: Tensor;
  bias?: Tensor;
}

/** An adapter's updates by module name. Base weights are never changed, so they may be in any format. */
export type Adapter = Map<string, LowRankUpdate>;

/** Records an architecture's calls as ops, finds their weights, and puts in an adapter's ops. */
export class Recorder {
  private readonly ops: Op[] = [];
  private readonly unused: Set<string>;
  private readonly tensors: Tensors;
  private readonly adapter?: Adapter;

  constructor(tensors: Tensors, adapter?: Adapter) {
    this.tensors = tensors;
    this.adapter = adapter;
    this.unused = new Set(tensors.keys());
  }

  embed(module: string, shape: [vocabulary: number, width: number], scale: number): Value {
    const lookUp = (table: Tensor, isInput: boolean): Value => {
      const output: Value = { width: table.shape[1], rows: 'tokens' };
      this.ops.push({ kind: 'embed', table, scale, isInput, output });
      return output;
    };
    const base = lookUp(this.tensor(`${module}.weight`, shape), true);
    const update = this.adapter?.get(module);
    if (!update) return base;
    const change = this.matmul(lookUp(update.down, false), update.up);
    return this.record({ kind: 'lora', inputs: [base, change] });
  }

  /** `adjust` turns each stored weight into the gain. */
  rmsNorm(
    input: Value,
    module: string,
    { size, epsilon }: { size: number; epsilon: number },
    adjust: (weight: number) => number,
  ): Value {
    const gain = mapValues(this.tensor(`${module}.weight`, [size]), adjust);
    return this.record({ kind: 'rmsNorm', inputs: [input], gain, epsilon });
  }

  /** One output for each of `widths`, where a module holds several projections one after another. */
  linear(
    input: Value,
    module: string,
    widths: number[],
    { hasBias = false, tiedTo = module } = {},
  ): Value[] {
    const outputs = widths.reduce((sum, width) => sum + width);
    const weight = this.tensor(`${tiedTo}.weight`, [outputs, input.width]);
    const bias = hasBias ? this.tensor(`${module}.bias`, [outputs]) : undefined;
    const update = this.adapter?.get(module);
    const lowRank = update && this.matmul(input, update.down);
    let start = 0;
    return widths.map((width) => {
      const first = (start += width) - width;
      const part = <T extends Tensor | undefined>(whole: T): T =>
        whole && width < outputs ? (sliceRows(whole, first, width) as T) : whole;
      const base = this.matmul(input, part(weight), part(bias));
      if (!update) return base;
      const change = this.matmul(lowRank!, part(update.up), part(update.bias));
      return this.record({ kind: 'lora', inputs: [base, change], gain: part(update.gain) });
    });
  }

  /** Makes the RoPE frequencies, with any scaling that a GGUF file brings. */
  rotary({ frequencies, scale }: { frequencies: number[]; scale: number }): Rotary {
    const shape = [frequencies.length];
    const divisors = this.tensors.has(ROTARY_DIVISORS) && this.tensor(ROTARY_DIVISORS, shape);
    const compute = async (): Promise<Float32Array> => {
      const by = divisors ? await readFloats(divisors) : [];
      return Float32Array.from(frequencies, (frequency, pair) => frequency / (by[pair] ?? 1));
    };
    return { frequencies: computedTensor(shape, compute, 0), scale };
  }

  rope(input: Value, rotary: Rotary, headSize: number): Value {
    return this.record({ kind: 'rope', inputs: [input], rotary, headSize });
  }

  attention(options: Omit<OpOf<'attention'>, 'kind' | 'output'>): Value {
    return this.record({ kind: 'attention', ...options });
  }

  glu(gate: Value, up: Value, activation: OpOf<'glu'>['activation']): Value {
    return this.record({ kind: 'glu', inputs: [gate, up], activation });
  }

  add(residual: Value, branch: Value, scale: number): Value {
    return this.record({ kind: 'add', inputs: [residual, branch], scale });
  }

  select(input: Value): Value {
    return this.record({ kind: 'select', inputs: [input] }, { rows: 'draws' });
  }

  tap(input: Value, layer: number): void {
    this.ops.push({ kind: 'tap', inputs: [input], layer });
  }

  /** A tensor that no op reads belongs to something that is not implemented. */
  finish(): Op[] {
    const stray = [...this.unused].find((name) => !UNUSED_BY_DESIGN.test(name));
    if (!stray) return this.ops;
    throw mismatch(`it has a tensor ${stray.slice(0, 200)}, which its settings do not call for`);
  }

  private matmul(input: Value, weight: Tensor, bias?: Tensor): Value {
    const width = weight.shape[0];
    return this.record({ kind: 'matmul', inputs: [input], weight, bias }, { width });
  }

  /** The output is shaped as the first input, but for `differences`. */
  private record(op: Unrecorded<Op>, differences: Partial<Value> = {}): Value {
    const output = { ...op.inputs[0], ...differences };
    this.ops.push({ ...op, output });
    return output;
  }

  private tensor(name: string, shape: number[]): Tensor {
    const tensor = this.tensors.get(name);
    if (!tensor) throw mismatch(`it has no tensor ${name}`);
    if (tensor.shape.join() !== shape.join()) {
      throw mismatch(`${name} is [${tensor.shape}] where its settings call for [${shape}]`);
    }
    this.unused.delete(name);
    return tensor;
  }
}

type Unrecorded<O> = O extends { inputs: Value[]; output: Value } ? Omit<O, 'output'> : never;

function mismatch(cause: string): Fault {
  return new Fault(
    'unsupported-model',
    `This model cannot be run: ${cause}. Check that its files belong together, or choose another.`,
  );
}
