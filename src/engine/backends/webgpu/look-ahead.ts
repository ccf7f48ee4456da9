import type { Choice } from '../../runtime/sampler.ts';
import { PAGE_TOKENS, type PassRow } from '../backend.ts';
import type { PendingId, QueuedRow } from './batch-metadata.ts';

export interface QueuedPass {
  choices: Promise<Choice[][]>;
  /** For each row that draws, the last id that it will have drawn. */
  lastIds: (PendingId | undefined)[];
}

interface Queued extends QueuedPass {
  /** A sequence is known by its list of pages. */
  rows: { sequence: number[]; start: number; page: number }[];
}

/**
 * Keeps the GPU busy while a token travels to the CPU. It queues the passes that follow a row's
 * `ahead` before it reads the current one, and answers the next call from those. Where the next call
 * is another, they are dropped: all that they wrote lies past the ends of their sequences.
 */
export class LookAhead {
  private readonly submit: (rows: QueuedRow[]) => Promise<QueuedPass>;
  private queue: Queued[] = [];
  /** The id that each sequence drew in the last pass that was answered. */
  private drawn = new Map<number[], number | undefined>();

  constructor(submit: LookAhead['submit']) {
    this.submit = submit;
  }

  async run(rows: PassRow[]): Promise<Choice[][]> {
    // The queue is put back only after a success, so that no call builds on a failed pass.
    const queue = rows.every((row) => this.isQueued(row)) ? this.queue : [];
    this.queue = [];
    if (queue.length === 0) queue.push(await this.enqueue(rows));
    for (let going = rows; ;) {
      const step = queue.length;
      going = going.filter(
        (row) => row.ahead?.[step - 1] && queue.every((pass) => placeIn(pass, row) >= 0),
      );
      if (going.length === 0) break;
      const next = going.map((row) => ({
        ...row,
        ids: [0],
        start: row.start + row.ids.length + step - 1,
        draws: [row.ahead![step - 1]],
        pending: queue.map((pass) => pass.lastIds[placeIn(pass, row)]!),
      }));
      queue.push(await this.enqueue(next));
    }
    const current = queue.shift()!;
    const all = await current.choices;
    const choices = rows.map((row) => all[placeIn(current, row)]);
    this.drawn = new Map(rows.map(({ pages }, at) => [pages, choices[at].at(-1)?.id]));
    this.queue = queue;
    return choices;
  }

  private isQueued(row: PassRow): boolean {
    const [next] = this.queue;
    const queued = next?.rows[placeIn(next, row)];
    return (
      queued?.start === row.start &&
      queued.page === pageOf(row) &&
      row.ids.length === 1 &&
      row.draws.length === 1 &&
      row.ids[0] === this.drawn.get(row.pages)
    );
  }

  private async enqueue(rows: QueuedRow[]): Promise<Queued> {
    const pass = await this.submit(rows);
    // Nothing waits for a pass that is dropped.
    pass.choices.catch(() => {});
    return {
      ...pass,
      rows: rows.map((row) => ({ sequence: row.pages, start: row.start, page: pageOf(row) })),
    };
  }
}

function placeIn({ rows }: Queued, { pages }: PassRow): number {
  return rows.findIndex(({ sequence }) => sequence === pages);
}

function pageOf({ pages, start }: PassRow): number {
  return pages[Math.floor(start / PAGE_TOKENS)];
}
