import { briefly, Fault, messageOf } from '../fault.ts';
import { sharedLength } from '../prefix.ts';
import type { Choice, Draw } from './sampler.ts';
import {
  MIN_CHUNK,
  range,
  type Decoder,
  type Feed,
  type Sequence,
  type SequenceInputs,
} from './decoder.ts';

/**
 * The work on one sequence: the scheduler prefills its ids, and hands it each choice, which it may
 * append.
 */
interface Job {
  /** The job appends to these to go on, and ends when all have been read. */
  readonly ids: number[];
  /** It wants a choice after the id at this index, and after each later one. */
  readonly firstWanted: number;
  /** The most ids that it may come to hold. */
  readonly maxLength: number;
  readonly background: boolean;
  readonly inputs: SequenceInputs;
  readonly signal?: AbortSignal;
  /**
   * This must give the same draw for an index every time, or speculation would change a sample. The
   * index may lie past the ids, where a decoder works ahead.
   */
  drawAfter(index: number, ids: readonly number[]): Draw;
  consume(choice: Choice): void;
  /** Drafts ids that may come next, which one pass can verify together. */
  guess?(max: number): number[];
}

export interface Usage {
  cachedTokens: number;
  /** Ids that have been read, whether they were found in the cache or computed. */
  readTokens: number;
  computeMs: number;
}

interface Row {
  job: Job;
  sequence: Sequence | null;
  /** The index of the first id after which the job still wants a choice. */
  nextWanted: number;
  /** How many of its passes the decoder may have queued already. */
  queued: number;
  usage: Usage;
  resolve(usage: Usage): void;
  reject(error: unknown): void;
}

/** Continuous batching: rows join as others leave, and all that are decoding share each pass. */
export class Scheduler {
  private rows: Row[] = [];
  private running = false;
  private backgroundHeld = false;
  private readonly decoder: Decoder;
  private readonly yieldToEventLoop: () => Promise<void>;

  /**
   * `yieldToEventLoop` lets the event loop run between passes, so that an abort or a new job is
   * noticed.
   */
  constructor(decoder: Decoder, yieldToEventLoop: () => Promise<void>) {
    this.decoder = decoder;
    this.yieldToEventLoop = yieldToEventLoop;
  }

  run(job: Job): Promise<Usage> {
    const wake = (): void => void this.work();
    job.signal?.addEventListener('abort', wake);
    return new Promise<Usage>((resolve, reject) => {
      const usage = { cachedTokens: 0, readTokens: 0, computeMs: 0 };
      const state = { sequence: null, nextWanted: job.firstWanted, queued: 0, usage };
      this.rows.push({ job, ...state, resolve, reject });
      wake();
    }).finally(() => job.signal?.removeEventListener('abort', wake));
  }

  /** While held, background jobs keep their place and wait. */
  holdBackground(held: boolean): void {
    this.backgroundHeld = held;
    void this.work();
  }

  get takes(): Decoder['takes'] {
    return this.decoder.takes;
  }

  forget(): void {
    this.decoder.forget();
  }

  private async work(): Promise<void> {
    if (this.running) return;
    this.running = true;
    for (;;) {
      await this.yieldToEventLoop();
      for (const row of this.rows.filter(({ job }) => job.signal?.aborted)) this.retire(row);
      const batch = this.admit();
      if (batch.length === 0) break;
      const prefilling = batch.find((row) => !row.sequence || unread(row) > 1);
      // Prompts are read one at a time, so that each finds those before it in the cache.
      const decoding = batch.filter((row) => row.sequence && unread(row) === 1);
      const rows = prefilling ? [prefilling, ...decoding] : decoding;
      await this.pass(rows, rows.length === batch.length);
    }
    this.running = false;
  }

  /**
   * Admits as many jobs from the front of the queue as fit one batch. Foreground jobs exclude
   * background ones.
   */
  private admit(): Row[] {
    const foreground = this.rows.filter(({ job }) => !job.background);
    const queue = foreground.length > 0 || this.backgroundHeld ? foreground : this.rows;
    const { limits, bytesPerToken } = this.decoder;
    let tokens = 0;
    const unfit = queue.findIndex(({ job }, index) => {
      // Rows with a common start share its pages. Comparing neighbours finds most of that cheaply.
      tokens += job.maxLength - (index > 0 ? sharedLength(job.ids, queue[index - 1].job.ids) : 0);
      return index > 0 && (index >= limits.rows || tokens * bytesPerToken > limits.cacheBytes);
    });
    // This is always a copy, because jobs join the queue while a pass runs.
    return queue.slice(0, unfit < 0 ? undefined : unfit);
  }

  /** `isWholeBatch` says that no other row is waiting to join the next pass. */
  private async pass(rows: Row[], isWholeBatch: boolean): Promise<void> {
    const began = performance.now();
    const failures = new Map<Row, unknown>();
    let sizes = rows.map(() => 1);
    try {
      const isNew = !rows[0].sequence;
      for (const row of rows) await this.open(row);
      // With all but its last id cached, it can share even its first pass.
      if (isNew && rows[0].usage.cachedTokens > 0 && unread(rows[0]) === 1) return;
      const otherRows = rows.length - 1;
      const isSteady =
        isWholeBatch && this.endOfPass(rows[0], otherRows) === rows[0].job.ids.length;
      const feeds = rows.map((row) => this.feedOf(row, otherRows, isSteady));
      sizes = feeds.map(({ ids }) => ids.length);
      const choices = await this.decoder.forward(feeds);
      rows.forEach((row, index) => {
        try {
          this.deliver(row, choices[index]);
        } catch (error) {
          failures.set(row, error);
        }
      });
    } catch (error) {
      for (const row of rows) failures.set(row, runtimeFailed(error));
    }
    const msPerToken = (performance.now() - began) / sizes.reduce((sum, size) => sum + size);
    for (const [index, row] of rows.entries()) {
      row.usage.computeMs += msPerToken * sizes[index];
      if (failures.has(row)) row.reject(failures.get(row));
      if (failures.has(row) || unread(row) === 0) this.retire(row);
    }
  }

  private async open(row: Row): Promise<void> {
    // A row whose cache went to a more urgent one is opened again, and reads its ids once more.
    if (row.sequence?.ids.length) return;
    const isNew = !row.sequence;
    row.sequence = await this.decoder.open(
      row.job.ids.slice(0, row.nextWanted + 1),
      row.job.inputs,
    );
    if (isNew) row.usage.cachedTokens = row.usage.readTokens = row.sequence.ids.length;
  }

  /** `isSteady` says that every row of the batch will be decoding after this pass. */
  private feedOf(row: Row, otherRows: number, isSteady: boolean): Feed {
    const { job, nextWanted } = row;
    const { limits } = this.decoder;
    const sequence = row.sequence!;
    const end = this.endOfPass(row, otherRows);
    const left = job.maxLength - end - 1;
    // A batch already fills the arithmetic that guesses would use.
    const room = otherRows === 0 && unread(row) === 1 ? Math.min(limits.guesses ?? 0, left) : 0;
    const drafted = (room > 0 && job.guess?.(room)) || [];
    // A guess needs the last id, so the passes that are queued are used up first, and no more added.
    const guesses = row.queued > 0 ? [] : drafted;
    const depth = drafted.length > 0 ? row.queued - 1 : (limits.ahead ?? 0);
    row.queued = isSteady ? Math.max(0, Math.min(depth, left)) : 0;

    const wanted = range(nextWanted, Math.max(0, end + guesses.length - nextWanted));
    const all = guesses.length > 0 ? [...job.ids, ...guesses] : job.ids;
    return {
      ...job.inputs,
      sequence,
      ids: all.slice(sequence.ids.length, end + guesses.length),
      draws: wanted.map((at) => job.drawAfter(at, all)),
      ahead: range(end, row.queued).map((at) => job.drawAfter(at, all)),
    };
  }

  /** Hands the job its choices, up to the first that follows a wrong guess. */
  private deliver(row: Row, choices: Choice[]): void {
    const { job, usage } = row;
    const sequence = row.sequence!;
    for (const choice of choices) {
      if (sequence.ids[row.nextWanted] !== job.ids[row.nextWanted]) break;
      job.consume(choice);
      row.nextWanted++;
    }
    if (sequence.ids.length > row.nextWanted) this.decoder.rewind?.(sequence, row.nextWanted);
    usage.readTokens = Math.max(usage.readTokens, sequence.ids.length);
  }

  /** How many of its ids the row will have read after its next pass. */
  private endOfPass({ job, sequence, nextWanted }: Row, otherRows: number): number {
    const { chunk, lastLogitsOnly, draws = Infinity } = this.decoder.limits;
    const last = Math.min(job.ids.length, nextWanted + (lastLogitsOnly ? 1 : draws - otherRows));
    const end = sequence!.ids.length + chunk;
    return last - end < MIN_CHUNK ? last : end;
  }

  private retire(row: Row): void {
    this.rows = this.rows.filter((other) => other !== row);
    if (row.sequence) this.decoder.close(row.sequence);
    row.resolve(row.usage);
  }
}

function unread({ job, sequence }: Row): number {
  return job.ids.length - (sequence?.ids.length ?? 0);
}

function runtimeFailed(error: unknown): Fault {
  return new Fault(
    'engine-died',
    `The model stopped running (${briefly(messageOf(error))}). Try again, or choose a smaller model.`,
    { cause: error },
  );
}
