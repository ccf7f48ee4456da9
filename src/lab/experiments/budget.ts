import { Fault } from '../../engine/fault.ts';
import {
  costModelOf,
  isAlways,
  justBelow,
  minThresholdOf,
  type Budget,
  type GatedReply,
} from '../../reflection/gate/budget.ts';
import { DEFAULT_SETTINGS } from '../../reflection/settings.ts';
import type { Arm } from './arms.ts';
import type { Experiment, ItemResult } from './experiment.ts';

/** What an arm's budget knows about one item. A draft that failed has no score. */
interface Entry extends Pick<GatedReply, 'faulty' | 'draftCost'> {
  score: number | null;
  /** These two are absent until they are known. */
  fired?: boolean;
  extraCost?: number;
}

/** Items from `start` up to `end`, whose thresholds are set together. */
interface Block {
  start: number;
  end: number;
  /** The items before this must have finished, since their costs count. */
  settled: number;
}

const BLOCK_SIZE = { replies: 16, time: 8 };

/**
 * Up to this item, a time budget waits for the previous block, to learn early what reflection
 * costs.
 */
const WARM_UP_ITEMS = 64;

const MAX_RANKED_SCORES = 1000;

/**
 * Keeps one arm of one model within its budget. An item waits until its whole block is scored, and
 * its threshold depends only on what must be known by then. Thresholds are therefore the same for
 * any batch size, finishing order or pause.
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

/**
 * Creates a ledger for each budgeted arm, keyed by arm index, and enters one model's saved items.
 */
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
    // Each ledger gets its own signal, because Node warns of a leak when many listen to one.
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

/** Splits the items into blocks. A short last block joins the one before it. */
function blocksOf({ budgetOf }: Budget, total: number): Block[] {
  const size = BLOCK_SIZE[budgetOf];
  const count = Math.max(1, Math.round(total / size));
  return Array.from({ length: count }, (_, at) => {
    const start = at * size;
    const isLast = at === count - 1;
    const lag = isLast || start < WARM_UP_ITEMS ? 0 : 2 * size;
    const settled = budgetOf === 'time' ? start - lag : 0;
    return { start, end: isLast ? total : start + size, settled };
  });
}

/**
 * Returns a threshold for each item of the block. The remaining budget is spread over the remaining
 * items by the rank of the scores so far, and the last block spends what is left.
 */
function planBlock(budget: Budget, entries: readonly Entry[], block: Block): number[] {
  const { start, end, settled } = block;
  const uses = entries.slice(0, start).map((entry) => ({ fired: false, extraCost: 0, ...entry }));
  const tariff = costModelOf(budget, uses.slice(0, settled));
  const spent = uses.reduce((sum, use, at) => {
    const likely = use.fired ? tariff[use.faulty ? 'check' : 'doubt'] : 0;
    return sum + (at < settled ? tariff.charge(use) : likely);
  }, 0);
  const own = entries.slice(start, end);
  const failed = (some: readonly Entry[]): number => some.filter(({ faulty }) => faulty).length;
  const left = budget.budget * entries.length - spent - failed(own) * tariff.check;

  // Checks fire whatever is left, so keep enough for an unlucky number of them in later blocks.
  const later = entries.length - end;
  const faultRate = failed(entries.slice(0, end)) / end;
  const expectedChecks = faultRate * later;
  const reserve =
    expectedChecks + 2 * Math.sqrt(expectedChecks * (1 - faultRate) * (1 + later / end));
  const affordable = Math.floor((left - reserve * tariff.check) / tariff.doubt + 1e-9);

  const ranked = rank(entries, later > 0 ? Math.max(0, end - MAX_RANKED_SCORES) : start, block);
  const candidates = ranked.filter(({ at }) => at >= start);
  const wanted = (left - expectedChecks * tariff.check) / tariff.doubt;
  const rate = Math.max(0, wanted) / (candidates.length + later - expectedChecks || 1);
  const places = Math.round(rate * ranked.length);
  const floor = minThresholdOf(budget);
  const eligible = ranked.slice(0, places).filter(({ at, score }) => at >= start && score > floor);

  // Saved items keep their decision, even if the run has since been extended.
  const alreadyFired = candidates.filter(({ at }) => entries[at].fired).length;
  const open = eligible.filter(({ at }) => entries[at].fired === undefined);
  const chosen = new Set(open.slice(0, Math.max(0, affordable - alreadyFired)).map(({ at }) => at));
  const bestSkipped = candidates.find(({ at }) => !chosen.has(at) && !entries[at].fired);
  const threshold = Math.max(floor, ranked.at(places)?.score ?? 0, bestSkipped?.score ?? 0);
  return own.map(({ score }, offset) =>
    chosen.has(start + offset) ? Math.min(threshold, justBelow(score!)) : threshold,
  );
}

/**
 * Ranks the drafts that passed their checks, highest score first. Ties alternate between blocks.
 */
function rank(
  entries: readonly Entry[],
  from: number,
  { start, end }: Block,
): { at: number; score: number }[] {
  const offsetInBlock = (at: number): number => (at >= start ? at - start : at % (end - start));
  return entries
    .slice(from, end)
    .flatMap(({ score, faulty }, offset) =>
      score === null || faulty ? [] : [{ at: from + offset, score }],
    )
    .sort((a, b) => b.score - a.score || offsetInBlock(a.at) - offsetInBlock(b.at));
}
