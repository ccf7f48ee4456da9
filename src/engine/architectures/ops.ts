// What a back end must be able to do. A model is a list of these, in the order in which they run.
import type { Tensor } from '../weights/tensor.ts';

/** Activations, [rows, width]. Each is written by one op, and never changed. */
export interface Value {
  width: number;
  /** A row for each token of the pass, or only for those after which a token is drawn. */
  rows: 'tokens' | 'draws';
}

export interface Rotary {
  /** [pairs]. Dimension i of a head turns with dimension i + pairs, and those beyond stay still. */
  frequencies: Tensor;
  /** Multiplies the cosines and sines. */
  scale: number;
}

export interface Heads {
  heads: number;
  kvHeads: number;
  headSize: number;
}

export type Op =
  /**
   * Each token's row of `table`, times `scale`. A token that brings its own embedding gets that,
   * unscaled, from the op that `isInput`, and zeros from any other.
   */
  | { kind: 'embed'; table: Tensor; scale: number; isInput: boolean; output: Value }
  /** Normalises each run of values as long as `gain`: a whole row, or a head. */
  | { kind: 'rmsNorm'; inputs: [Value]; gain: Tensor; epsilon: number; output: Value }
  | { kind: 'matmul'; inputs: [Value]; weight: Tensor; bias?: Tensor; output: Value }
  | { kind: 'rope'; inputs: [Value]; rotary: Rotary; headSize: number; output: Value }
  /**
   * Writes the keys and values to the cache of `layer`. Each query then attends to its own position
   * and those before it, `window` of them at most.
   */
  | {
      kind: 'attention';
      inputs: [query: Value, key: Value, value: Value];
      layer: number;
      scale: number;
      window: number | null;
      output: Value;
    }
  /** activation(gate) * up. `gelu` is the approximation by tanh. */
  | { kind: 'glu'; inputs: [gate: Value, up: Value]; activation: 'silu' | 'gelu'; output: Value }
  /** residual + scale * branch */
  | { kind: 'add'; inputs: [residual: Value, branch: Value]; scale: number; output: Value }
  /** gain * base + update for a token whose row has the adapter on, and else base. */
  | { kind: 'lora'; inputs: [base: Value, update: Value]; gain?: Tensor; output: Value }
  /** Keeps the rows of the tokens after which one is drawn. */
  | { kind: 'select'; inputs: [Value]; output: Value }
  /** The hidden state after `layer`, which is handed out with each draw of a row that asks for it. */
  | { kind: 'tap'; inputs: [Value]; layer: number };

export type OpOf<Kind extends Op['kind']> = Extract<Op, { kind: Kind }>;

export interface Graph extends Heads {
  ops: Op[];
  /** [draws, vocabulary], the output of the last op. */
  logits: Value;
  /** Each has one attention op. */
  layers: number;
  hidden: number;
}

export function inputsOf(op: Op): Value[] {
  return 'inputs' in op ? op.inputs : [];
}

/** The index of the last op that reads each value, after which its memory may hold another. */
export function lastUses(ops: Op[]): Map<Value, number> {
  return new Map(ops.flatMap((op, index) => inputsOf(op).map((value) => [value, index] as const)));
}

/** The cosines of one position's angles, then their sines. */
export function rotaryWaves(frequencies: Float32Array, scale: number, position: number): number[] {
  // Rounded as PyTorch rounds them, since the error grows with the position.
  const angles = Array.from(frequencies, (frequency) => Math.fround(position * frequency));
  return [Math.cos, Math.sin].flatMap((wave) => angles.map((angle) => scale * wave(angle)));
}
