import { Fault, messageOf } from '../../../../src/reflection/fault.ts';
import type { Decoder, Sequence } from './decoder.ts';

/** One sequence's work: read its ids, look at logits, and perhaps add a token and go on. */
export interface Job {
  /** The job appends to these to go on, and ends when all have been read. */
  readonly ids: number[];
  /** It wants the logits that follow the id at this index, and each id after it. */
  readonly firstWanted: number;
  /** The most ids that it may come to hold. */
  readonly reach: number;
  readonly background: boolean;
  readonly signal?: AbortSignal;
  consume(logits: Float32Array): void;
}

export interface Usage {
  cachedTokens: number;
  /** Ids that are in the cache at the end, whether they were found there or computed. */
  readTokens: number;
  computeMs: number;
}

interface Row {
  job: Job;
  sequence: Sequence | null;
  usage: Usage;
  resolve(usage: Usage): void;
  reject(error: unknown): void;
}

// A lone token takes the decode kernel, which rounds differently. Without such chunks, a prompt
// gives the same bits however it is cut, and so whatever start of it the cache held.
const LEAST_CHUNK = 2;

/** Continuous batching: rows join as others leave, and all that are decoding share each pass. */
export class Scheduler {
  private rows: Row[] = [];
  private running = false;
  private backgroundHeld = false;
  private readonly decoder: Decoder;
  private readonly breathe: () => Promise<void>;

  /** `breathe` lets the event loop run between passes, so that a stop or a new job is heard. */
  constructor(decoder: Decoder, breathe: () => Promise<void>) {
    this.decoder = decoder;
    this.breathe = breathe;
  }

  run(job: Job): Promise<Usage> {
    const wake = (): void => void this.work();
    job.signal?.addEventListener('abort', wake);
    return new Promise<Usage>((resolve, reject) => {
      const usage = { cachedTokens: 0, readTokens: 0, computeMs: 0 };
      this.rows.push({ job, sequence: null, usage, resolve, reject });
      wake();
    }).finally(() => job.signal?.removeEventListener('abort', wake));
  }

  /** While held, background jobs keep their place and wait. */
  holdBackground(held: boolean): void {
    this.backgroundHeld = held;
    void this.work();
  }

  private async work(): Promise<void> {
    if (this.running) return;
    this.running = true;
    for (;;) {
      await this.breathe();
      for (const row of this.rows.filter(({ job }) => job.signal?.aborted)) this.retire(row);
      const batch = this.admit();
      if (batch.length === 0) break;
      const prefilling = batch.find((row) => !row.sequence || unread(row) > 1);
      await this.pass(prefilling ? [prefilling] : batch);
    }
    this.running = false;
  }

  /** The longest start of the queue that fits one batch. A person's jobs go before all others. */
  private admit(): Row[] {
    const urgent = this.rows.filter(({ job }) => !job.background);
    const queue = urgent.length > 0 || this.backgroundHeld ? urgent : this.rows;
    const { limits, bytesPerToken } = this.decoder;
    let reach = 0;
    const unfit = queue.findIndex(({ job }, index) => {
      reach = Math.max(reach, job.reach);
      const bytes = (index + 1) * reach * bytesPerToken;
      return index > 0 && (index >= limits.rows || bytes > limits.cacheBytes);
    });
    // Always a copy, because jobs join the queue while a pass runs.
    return queue.slice(0, unfit < 0 ? undefined : unfit);
  }

  private async pass(rows: Row[]): Promise<void> {
    const began = performance.now();
    const failures = new Map<Row, unknown>();
    try {
      const logits = await this.forward(rows);
      rows.forEach((row, index) => {
        try {
          for (const position of logits[index]) row.job.consume(position);
        } catch (error) {
          failures.set(row, error);
        }
      });
    } catch (error) {
      for (const row of rows) failures.set(row, runtimeFailed(error));
    }
    const share = (performance.now() - began) / rows.length;
    for (const row of rows) {
      row.usage.computeMs += share;
      if (failures.has(row)) row.reject(failures.get(row));
      if (failures.has(row) || unread(row) === 0) this.retire(row);
    }
  }

  /** Returns, for each row, the logits that it wants from this pass. */
  private async forward(rows: Row[]): Promise<Float32Array[][]> {
    for (const row of rows) {
      if (row.sequence) continue;
      const reusable = Math.max(0, row.job.firstWanted + 1 - LEAST_CHUNK);
      row.sequence = await this.decoder.open(row.job.ids.slice(0, reusable));
      row.usage.cachedTokens = row.sequence.ids.length;
    }
    const sequences = rows.map((row) => row.sequence!);
    const ids = rows.map(({ job }, index) => {
      const read = sequences[index].ids.length;
      const end = read + this.decoder.limits.chunk;
      return job.ids.slice(read, job.ids.length - end < LEAST_CHUNK ? undefined : end);
    });
    const wanted = rows.map(({ job }, index) =>
      Math.min(
        ids[index].length,
        sequences[index].ids.length + ids[index].length - job.firstWanted,
      ),
    );
    const logits = await this.decoder.forward(sequences, ids, Math.max(1, ...wanted));
    return logits.map((positions, index) => (wanted[index] > 0 ? positions : []));
  }

  private retire(row: Row): void {
    this.rows = this.rows.filter((other) => other !== row);
    row.usage.readTokens = row.sequence?.ids.length ?? 0;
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
    `The model stopped running (${messageOf(error).split('\n')[0].slice(0, 200)}). Try again, or choose a smaller model.`,
    { cause: error },
  );
}
