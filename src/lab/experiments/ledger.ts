import { Fault } from '../../engine/fault.ts';
import { isAlways, type Budget } from '../../reflection/gate/budget.ts';
import { DEFAULT_SETTINGS } from '../../reflection/settings.ts';
import type { Arm } from './arms.ts';
import { blocksOf, planBlock, type Block, type Entry } from './block-plan.ts';
import type { Experiment, ItemResult } from './experiment.ts';

/**
 * Keeps one arm of one model to its budget. An item waits until its whole block is weighed, and
 * its threshold rests only on what must be known by then, so that it is the same whatever the
 * batch size, the order of finishing, or a pause.
 */
export class Ledger {
  readonly budget: Budget;
  private readonly blocks: Block[];
  private readonly entries: Entry[];
  private readonly thresholds: number[] = [];
  private readonly signal: AbortSignal;
  private readonly waiting: (() => void)[] = [];
  private planned = 0;

  constructor(budget: Budget, total: number, signal: AbortSignal) {
    this.budget = budget;
    this.blocks = blocksOf(budget, total);
    this.entries = new Array<Entry>(total);
    this.signal = signal;
    signal.addEventListener('abort', () => this.wake());
  }

  /** The most items that may have to wait for one another. */
  get widestBlock(): number {
    return this.blocks.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  }

  /** Every item must be entered, even one whose draft failed: its block waits for it. */
  enter(at: number, entry: Entry): void {
    this.entries[at] = entry;
    this.advance();
  }

  /** Records what the arm spent on an item beyond its draft. */
  settle(at: number, extraCost: number): void {
    this.entries[at].extraCost = extraCost;
    this.advance();
  }

  async thresholdFor(at: number): Promise<number> {
    while (this.thresholds[at] === undefined) {
      if (this.signal.aborted) throw new Fault('cancelled', 'The experiment was paused.');
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    return this.thresholds[at];
  }

  private advance(): void {
    while (this.planned < this.blocks.length && this.isReady(this.planned)) {
      const block = this.blocks[this.planned++];
      const own = this.entries.slice(block.start, block.end);
      if (own.every(({ fired }) => fired !== undefined)) continue;
      planBlock(this.budget, this.entries, block).forEach((threshold, offset) => {
        const entry = own[offset];
        this.thresholds[block.start + offset] = threshold;
        entry.fired ??= entry.faulty || (entry.score ?? 0) > threshold;
      });
      this.wake();
    }
  }

  private isReady(index: number): boolean {
    const { start, end, settled } = this.blocks[index];
    const unseen = this.entries.slice(this.blocks[index - 1]?.settled ?? 0, settled);
    return (
      [...this.entries.slice(start, end)].every(Boolean) &&
      unseen.every(({ extraCost }) => extraCost !== undefined)
    );
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}

/** By arm, for those whose threshold follows a budget, with the saved items of one model entered. */
export function openLedgers(
  { arms, items }: Experiment,
  saved: ItemResult[],
  signal: AbortSignal,
): Map<number, Ledger> {
  const byItem = new Map(saved.map((result) => [result.itemId, result]));
  const ledgers = new Map<number, Ledger>();
  for (const [index, arm] of arms.entries()) {
    const budget = budgetOf(arm);
    if (!budget) continue;
    // A signal for each, since Node warns of a leak when many listen to one.
    const ledger = new Ledger(budget, items.length, AbortSignal.any([signal]));
    for (const [at, { id }] of items.entries()) {
      const result = byItem.get(id);
      if (result) ledger.enter(at, entryOf(result, index));
    }
    ledgers.set(index, ledger);
  }
  return ledgers;
}

function budgetOf({ settings }: Arm): Budget | null {
  const budget = { ...DEFAULT_SETTINGS, ...settings };
  return 'budget' in settings && budget.threshold === null && !isAlways(budget) ? budget : null;
}

function entryOf({ arms, faulty = false }: ItemResult, arm: number): Entry {
  const { gate, compute } = arms[arm];
  const draftCost = arms[0].compute;
  const fired = Boolean(gate?.cause);
  return { score: gate?.score ?? null, faulty, draftCost, fired, extraCost: compute - draftCost };
}
