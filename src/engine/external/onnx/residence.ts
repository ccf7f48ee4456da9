import { chooseEach, type Choice, type Draw } from '../../runtime/choice.ts';
import { dequantise } from '../../weights/formats.ts';
import { split, tensor, type OrtTensor } from './session.ts';

/** Where an export's logits and cache are held, and the two things that are done with them there. */
export interface Residence {
  /** The most positions whose logits it can hold. */
  readonly mostPositions: number;
  /** A tensor for a pass to write its logits to, or null where the runtime is to make one. */
  logitsFor(positions: number): OrtTensor | null;
  /** The draws are for the last positions. */
  choose(logits: OrtTensor, draws: Draw[]): Promise<Choice[]>;
  /** A copy of the first positions of a cache, whose tensors are [1, head, position, headSize]. */
  fork(past: OrtTensor[], positions: number): Promise<OrtTensor[]>;
}

export interface LogitsShape {
  type: 'float32' | 'float16';
  rowLength: number;
  /** Logits from here on are padding. */
  vocabulary: number;
  /** The most in one pass. */
  positions: number;
}

export function onCpu({ vocabulary }: Pick<LogitsShape, 'vocabulary'>): Residence {
  return {
    mostPositions: Infinity,
    logitsFor: () => null,
    async choose(logits, draws) {
      if (draws.length === 0) return [];
      const bytes = bytesOf(logits.data);
      const { buffer } = bytes.slice(-draws.length * (bytes.length / logits.dims[1]));
      const values =
        logits.type === 'float16'
          ? dequantise('F16', new Uint8Array(buffer))
          : new Float32Array(buffer);
      return chooseEach(split(values, draws.length), draws, vocabulary);
    },
    fork: async (past, positions) => past.map((whole) => firstOf(whole, positions)),
  };
}

export function zeros(type: OrtTensor.Type, dims: number[]): OrtTensor {
  const length = dims.reduce((product, side) => product * side);
  return tensor(type, new (type === 'float16' ? Uint16Array : Float32Array)(length), dims);
}

function firstOf(whole: OrtTensor, positions: number): OrtTensor {
  const [, heads, , headSize] = whole.dims;
  const cut = zeros(whole.type, [1, heads, positions, headSize]);
  const [source, target] = [bytesOf(whole.data), bytesOf(cut.data)];
  for (let head = 0; head < heads; head++) {
    const from = head * (source.length / heads);
    target.set(source.subarray(from, from + target.length / heads), head * (target.length / heads));
  }
  return cut;
}

function bytesOf(data: OrtTensor.DataType): Uint8Array {
  const { buffer, byteOffset, byteLength } = data as ArrayBufferView;
  return new Uint8Array(buffer, byteOffset, byteLength);
}
