import { Fault } from '../../fault.ts';
import type { Choice } from '../../runtime/choice.ts';
import {
  MIN_CHUNK,
  range,
  type Decoder,
  type DecoderLimits,
  type Feed,
} from '../../runtime/decoder.ts';
import { PrefixCache } from '../../runtime/prefix-cache.ts';
import { zeros, type Residence } from './residence.ts';
import {
  int64,
  logitsOf,
  pastNames,
  tensor,
  type InferenceSession,
  type OrtTensor,
} from './session.ts';

export interface CacheShape {
  /** Two for each layer: keys, then values. */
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
  private readonly residence: Residence;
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
    residence: Residence,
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
    const chunk = Math.min(limits.chunk, residence.mostPositions - MIN_CHUNK + 1);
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
