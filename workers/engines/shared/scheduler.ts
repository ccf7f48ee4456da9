import { Fault, messageOf } from '../../../src/reflection/fault.ts';
import { LEAST_CHUNK, type Decoder, type Sequence } from './decoder.ts';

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
  /** Ids that have been read, whether they were found in the cache or computed. */
  readTokens: number;
  computeMs: number;
}

interface Row {
  job: Job;
  sequence: Sequence | null;
  /** The index of the first id whose logits the job still wants. */
  nextWanted: number;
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
      this.rows.push({ job, sequence: null, nextWanted: job.firstWanted, usage, resolve, reject });
      wake();
    }).finally(() => job.signal?.removeEventListener('abort', wake));
  }

  /** While held, background jobs keep their place and wait. */
  holdBackground(held: boolean): void {
    this.backgroundHeld = held;
    void this.work();
  }

  forget(): void {
    this.decoder.forget();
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
      // A row whose cache went to a more urgent one is opened again, and reads its ids once more.
      if (row.sequence?.ids.length) continue;
      const isNew = !row.sequence;
      row.sequence = await this.decoder.open(row.job.ids.slice(0, row.nextWanted + 1));
      if (isNew) row.usage.cachedTokens = row.usage.readTokens = row.sequence.ids.length;
    }
    const sequences = rows.map((row) => row.sequence!);
    const ends = rows.map((row) => this.endOfPass(row));
    const ids = rows.map(({ job }, index) =>
      job.ids.slice(sequences[index].ids.length, ends[index]),
    );
    const wanted = rows.map((row, index) => Math.max(0, ends[index] - row.nextWanted));
    const logits = await this.decoder.forward(sequences, ids, Math.max(1, ...wanted));
    return rows.map((row, index) => {
      row.nextWanted += wanted[index];
      row.usage.readTokens = Math.max(row.usage.readTokens, ends[index]);
      return wanted[index] > 0 ? logits[index] : [];
    });
  }

  /** How many of its ids the row will have read after its next pass. */
  private endOfPass({ job, sequence, nextWanted }: Row): number {
    const { chunk, lastLogitsOnly } = this.decoder.limits;
    const last = lastLogitsOnly ? nextWanted + 1 : job.ids.length;
    const end = sequence!.ids.length + chunk;
    return last - end < LEAST_CHUNK ? last : end;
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
    `The model stopped running (${messageOf(error).split('\n')[0].slice(0, 200)}). Try again, or choose a smaller model.`,
    { cause: error },
  );
}
