import { Fault } from '../../fault.ts';
import {
  MIN_CHUNK,
  range,
  type Decoder,
  type DecoderLimits,
  type Feed,
} from '../../runtime/decoder.ts';
import { PrefixCache } from '../../runtime/prefix-cache.ts';
import { chooseEach, type Choice, type Draw } from '../../runtime/sampler.ts';
import { dequantise } from '../../weights/formats.ts';
import {
  int64,
  logitsOf,
  pastNames,
  split,
  tensor,
  type InferenceSession,
  type OrtTensor,
} from './session.ts';

/** Where an export's logits and cache are held, and the two things that are done with them there. */
export interface TensorPlacement {
  /** The most positions whose logits it can hold. */
  readonly maxPositions: number;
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

export function onCpu({ vocabulary }: Pick<LogitsShape, 'vocabulary'>): TensorPlacement {
  return {
    maxPositions: Infinity,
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

export interface CacheShape {
  /** There are two tensors for each layer: keys, then values. */
  tensors: number;
  heads: number;
  headSize: number;
}

interface TensorSequence {
  ids: number[];
  /** [1, head, position, headSize] for each past input; on the GPU where the session is. */
  past: OrtTensor[];
}

type Input = (ids: number[], before: number, keep: number) => OrtTensor;

const INPUTS: Record<string, Input> = {
  input_ids: (ids) => int64(ids, [1, ids.length]),
  attention_mask: (ids, before) =>
    tensor('int64', new BigInt64Array(before + ids.length).fill(1n), [1, before + ids.length]),
  position_ids: (ids, before) => int64(range(before, ids.length), [1, ids.length]),
  num_logits_to_keep: (_ids, _before, keep) => int64([keep], []),
  logits_to_keep: (_ids, _before, keep) => int64([keep], []),
  use_cache_branch: (_ids, before) => tensor('bool', Uint8Array.of(Number(before > 0)), [1]),
};

/** Runs graphs that take the whole past and return the whole present, as exports do. */
export class WholeCacheDecoder implements Decoder<TensorSequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  private readonly session: InferenceSession;
  private readonly shape: CacheShape;
  private readonly residence: TensorPlacement;
  private readonly pastInputs: string[];
  private readonly otherInputs: string[];
  private readonly isHalf: boolean;
  /** It gives logits for the positions that are wanted, and not for all. */
  private readonly cutsLogits: boolean;
  private readonly cache: PrefixCache<TensorSequence>;

  constructor(
    session: InferenceSession,
    shape: CacheShape,
    limits: DecoderLimits,
    residence: TensorPlacement,
  ) {
    this.residence = residence;
    this.session = session;
    this.shape = shape;
    this.pastInputs = pastNames(session);
    this.otherInputs = session.inputNames.filter((name) => !this.pastInputs.includes(name));
    const unknown = this.otherInputs.find((name) => !Object.hasOwn(INPUTS, name));
    if (unknown) {
      throw new Fault(
        'unsupported-model',
        `This export takes an input "${unknown}", which is not supported. Choose a decoder with a plain key-value cache.`,
      );
    }
    const lastLogitsOnly = logitsOf(session)?.shape[1] === 1;
    this.cutsLogits = lastLogitsOnly || this.otherInputs.some((name) => name.endsWith('_to_keep'));
    const chunk = Math.min(limits.chunk, residence.maxPositions - MIN_CHUNK + 1);
    this.limits = { ...limits, rows: 1, chunk, lastLogitsOnly };
    const past = session.inputMetadata.find(({ name }) => name === this.pastInputs[0]);
    this.isHalf = past?.isTensor === true && past.type === 'float16';
    this.bytesPerToken = (this.isHalf ? 2 : 4) * shape.tensors * shape.heads * shape.headSize;
    this.cache = new PrefixCache(limits.cacheBytes / this.bytesPerToken, dispose);
  }

  async open(prompt: number[]): Promise<TensorSequence> {
    const ids = prompt.slice(0, -MIN_CHUNK);
    const found = this.cache.find({ ids });
    if (!found) {
      const dims = [1, this.shape.heads, 0, this.shape.headSize];
      const type = this.isHalf ? 'float16' : 'float32';
      return { ids: [], past: this.pastInputs.map(() => zeros(type, dims)) };
    }
    const { sequence, length } = found;
    if (length === sequence.ids.length) {
      this.cache.take(sequence);
      return sequence;
    }
    return { ids: ids.slice(0, length), past: await this.residence.fork(sequence.past, length) };
  }

  async forward([{ sequence: row, ids, draws }]: Feed<TensorSequence>[]): Promise<Choice[][]> {
    const keep = Math.max(1, draws.length);
    const presents = this.pastInputs.map((name) => name.replace('past_key_values', 'present'));
    const outputs = await this.session.run(
      Object.fromEntries([
        ...this.otherInputs.map((name) => [name, INPUTS[name](ids, row.ids.length, keep)]),
        ...this.pastInputs.map((name, index) => [name, row.past[index]]),
      ]),
      {
        logits: this.residence.logitsFor(this.cutsLogits ? keep : ids.length),
        ...Object.fromEntries(presents.map((name) => [name, null])),
      },
    );
    dispose(row);
    row.past = presents.map((name) => outputs[name]);
    row.ids.push(...ids);
    return [await this.residence.choose(outputs.logits, draws)];
  }

  close(sequence: TensorSequence): void {
    this.cache.add(sequence);
  }

  forget(): void {
    this.cache.clear();
  }
}

function dispose({ past }: TensorSequence): void {
  for (const held of past) held.dispose();
}
