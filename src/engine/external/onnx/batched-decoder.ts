import { chooseEach, type Choice } from '../../runtime/choice.ts';
import {
  MIN_CHUNK,
  range,
  type Decoder,
  type DecoderLimits,
  type Feed,
} from '../../runtime/decoder.ts';
import { PrefixCache } from '../../runtime/prefix-cache.ts';
import {
  int64,
  pastNames,
  split,
  tensor,
  type InferenceSession,
  type OrtTensor,
} from './session.ts';
import { Slots, type CacheShape, type Entry } from './slots.ts';

interface EntrySequence {
  ids: number[];
  /** One for each id. Sequences with a common start share these objects, so a fork is a slice. */
  entries: Entry[];
}

/** Runs our own CPU graph, in which rows of different lengths share a pass. */
export class BatchedDecoder implements Decoder<EntrySequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  private readonly session: InferenceSession;
  private readonly shape: CacheShape;
  private readonly vocabulary: number;
  private readonly pastInputs: string[];
  private readonly cache: PrefixCache<EntrySequence>;
  private readonly live = new Set<EntrySequence>();
  // Apart, so that a prefill does not push a decoding row out of its slot.
  private readonly alone: Slots;
  private together: Slots;

  constructor(
    session: InferenceSession,
    shape: CacheShape,
    limits: DecoderLimits,
    vocabulary: number,
  ) {
    this.vocabulary = vocabulary;
    this.session = session;
    this.shape = shape;
    this.limits = limits;
    this.pastInputs = pastNames(session);
    this.bytesPerToken = 4 * shape.tensors * shape.heads * shape.headSize;
    this.cache = new PrefixCache(limits.cacheBytes / this.bytesPerToken);
    this.alone = new Slots(shape);
    this.together = new Slots(shape);
  }

  async open(prompt: number[]): Promise<EntrySequence> {
    const ids = prompt.slice(0, -MIN_CHUNK);
    const found = this.cache.find(ids, this.live);
    const sequence = {
      ids: ids.slice(0, found?.length ?? 0),
      entries: found?.sequence.entries.slice(0, found.length) ?? [],
    };
    this.live.add(sequence);
    return sequence;
  }

  async forward(feeds: Feed<EntrySequence>[]): Promise<Choice[][]> {
    const keep = Math.max(1, ...feeds.map(({ draws }) => draws.length));
    const logits = await this.logitsAfter(
      feeds.map(({ sequence }) => sequence),
      feeds.map(({ ids }) => ids),
      keep,
    );
    return feeds.map(({ draws }, row) => chooseEach(logits[row], draws, this.vocabulary));
  }

  /** Appends tokens, and returns each row's logits at its last `keep` positions. */
  async logitsAfter(
    rows: EntrySequence[],
    ids: number[][],
    keep: number,
  ): Promise<Float32Array[][]> {
    const count = ids[0].length;
    const longest = Math.max(...rows.map((row) => row.ids.length)) + count;
    const slots = rows.length === 1 ? this.alone : this.together;
    const { order, data } = slots.arrange(
      rows.map((row) => row.entries),
      longest,
    );
    const starts = order.map((row) => rows[row].ids.length);
    const lastPositions = Int32Array.from(starts, (start) => start + count - 1);
    const dims = [rows.length, count];
    const feeds: Record<string, OrtTensor> = {
      input_ids: int64(order.map((row) => ids[row]).flat(), dims),
      position_ids: int64(starts.map((start) => range(start, count)).flat(), dims),
      last_positions: tensor('int32', lastPositions, [rows.length]),
      longest_row: tensor('int32', Int32Array.of(longest), [1]),
      num_logits_to_keep: int64([keep], []),
    };
    const pastDims = [rows.length, this.shape.heads, slots.capacity, this.shape.headSize];
    this.pastInputs.forEach((name, at) => (feeds[name] = tensor('float32', data[at], pastDims)));

    const outputs = await this.session.run(feeds);
    const entries = split(outputs.new_entries.data as Float32Array, rows.length);
    const logits = split(outputs.logits.data as Float32Array, rows.length);
    return rows.map((row, index) => {
      const slot = order.indexOf(index);
      row.ids.push(...ids[index]);
      // Copied, or one cached row would keep its whole batch in memory.
      row.entries.push(...split(entries[slot].slice(), count));
      return split(logits[slot], keep);
    });
  }

  close(sequence: EntrySequence): void {
    this.live.delete(sequence);
    this.cache.add(sequence);
    if (this.live.size === 0) this.together = new Slots(this.shape);
  }

  forget(): void {
    this.cache.clear();
  }
}
