import { Fault } from '../../../../src/reflection/fault.ts';
import { widenFloat16 } from '../half-floats.ts';
import { chooseEach, type Choice } from '../../shared/choice.ts';
import {
  LEAST_CHUNK,
  range,
  type Decoder,
  type DecoderLimits,
  type Feed,
} from '../../shared/decoder.ts';
import { PrefixCache } from '../../shared/prefix-cache.ts';
import {
  int64,
  pastNames,
  split,
  tensor,
  type InferenceSession,
  type OrtTensor,
} from './session.ts';
import type { CacheShape } from './slots.ts';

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

/** Runs graphs that take the whole past and return the whole present: exports, and ours on a GPU. */
export class WholeCacheDecoder implements Decoder<TensorSequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  private readonly session: InferenceSession;
  private readonly shape: CacheShape;
  private readonly vocabulary: number;
  private readonly pastInputs: string[];
  private readonly otherInputs: string[];
  private readonly isHalf: boolean;
  private readonly cache: PrefixCache<TensorSequence>;

  constructor(
    session: InferenceSession,
    shape: CacheShape,
    limits: DecoderLimits,
    vocabulary: number,
  ) {
    this.vocabulary = vocabulary;
    this.session = session;
    this.shape = shape;
    this.limits = { ...limits, rows: 1 };
    this.pastInputs = pastNames(session);
    this.otherInputs = session.inputNames.filter((name) => !this.pastInputs.includes(name));
    const unknown = this.otherInputs.find((name) => !Object.hasOwn(INPUTS, name));
    if (unknown) {
      throw new Fault(
        'unsupported-model',
        `This export takes an input "${unknown}", which is not supported. Choose a decoder with a plain key-value cache.`,
      );
    }
    const past = session.inputMetadata.find(({ name }) => name === this.pastInputs[0]);
    this.isHalf = past?.isTensor === true && past.type === 'float16';
    this.bytesPerToken = (this.isHalf ? 2 : 4) * shape.tensors * shape.heads * shape.headSize;
    this.cache = new PrefixCache(limits.cacheBytes / this.bytesPerToken, dispose);
  }

  async open(prompt: number[]): Promise<TensorSequence> {
    const ids = prompt.slice(0, -LEAST_CHUNK);
    const found = this.cache.find(ids);
    if (!found) return { ids: [], past: this.pastInputs.map(() => this.allocate(0).tensor) };
    const { sequence, length } = found;
    if (length === sequence.ids.length) {
      this.cache.take(sequence);
      return sequence;
    }
    const past = await Promise.all(sequence.past.map((whole) => this.firstOf(whole, length)));
    return { ids: ids.slice(0, length), past };
  }

  async forward([{ sequence: row, ids, draws }]: Feed<TensorSequence>[]): Promise<Choice[][]> {
    const keep = Math.max(1, draws.length);
    const outputs = await this.session.run(
      Object.fromEntries([
        ...this.otherInputs.map((name) => [name, INPUTS[name](ids, row.ids.length, keep)]),
        ...this.pastInputs.map((name, index) => [name, row.past[index]]),
      ]),
    );
    dispose(row);
    row.past = this.pastInputs.map((name) => outputs[name.replace('past_key_values', 'present')]);
    row.ids.push(...ids);

    const { logits } = outputs;
    const kept = bytesOf(logits.data).slice(-keep * (bytesOf(logits.data).length / logits.dims[1]));
    const values =
      logits.type === 'float16'
        ? widenFloat16(new Uint16Array(kept.buffer))
        : new Float32Array(kept.buffer);
    return [chooseEach(split(values, keep), draws, this.vocabulary)];
  }

  close(sequence: TensorSequence): void {
    this.cache.add(sequence);
  }

  forget(): void {
    this.cache.clear();
  }

  /** Goes through the CPU, once for each branch; the next pass puts it back on the GPU. */
  private async firstOf(whole: OrtTensor, positions: number): Promise<OrtTensor> {
    const source = bytesOf(await whole.getData(true));
    const { tensor: cut, bytes } = this.allocate(positions);
    const { heads } = this.shape;
    for (let head = 0; head < heads; head++) {
      const from = head * (source.length / heads);
      bytes.set(source.subarray(from, from + bytes.length / heads), head * (bytes.length / heads));
    }
    return cut;
  }

  private allocate(positions: number): { tensor: OrtTensor; bytes: Uint8Array } {
    const { heads, headSize } = this.shape;
    const data = new (this.isHalf ? Uint16Array : Float32Array)(heads * positions * headSize);
    const type = this.isHalf ? 'float16' : 'float32';
    return { tensor: tensor(type, data, [1, heads, positions, headSize]), bytes: bytesOf(data) };
  }
}

function bytesOf(data: OrtTensor.DataType): Uint8Array {
  const { buffer, byteOffset, byteLength } = data as ArrayBufferView;
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function dispose({ past }: TensorSequence): void {
  for (const held of past) held.dispose();
}
