// The sentences that describe a trace: its cost, its gate decision and what a revision changed.
import { diffArrays } from 'diff';
import type { GatedReply } from '../../../reflection/gate/budget.ts';
import { percentWrong } from '../../../reflection/gate/score.ts';
import { tokensThought } from '../../../reflection/strategies/wait.ts';
import { plural } from '../../../reflection/text/words.ts';
import { timeOf, type GateDecision, type Stage, type Trace } from '../../../reflection/trace.ts';
import { formatAmount, formatDuration } from '../../format.ts';

const sum = <T>(items: readonly T[], of: (item: T) => number): number =>
  items.reduce((total, item) => total + of(item), 0);

function costOf(stages: readonly Stage[]): { written: number; ms: number } {
  return { written: sum(stages, ({ tokens }) => tokens.length), ms: sum(stages, timeOf) };
}

/** Tokens generated, wall-clock time and speed. */
export function describeCost(stages: readonly Stage[]): string {
  const { written, ms } = costOf(stages);
  const tokens = plural(written, 'token');
  // A stage's time is known only when it ends.
  if (ms === 0 || stages.some(({ endReason }) => !endReason)) return tokens;
  return `${tokens} · ${formatDuration(ms)} · ${formatAmount((written * 1000) / ms)} tokens/s`;
}

/** The cost of the stages after the draft, or null if none of them called a model. */
export function describeExtraCost(stages: readonly Stage[]): string | null {
  const draftAt = stages.findIndex(({ stage }) => stage === 'draft');
  const later = stages.slice(draftAt + 1);
  if (draftAt < 0 || !later.some(({ model }) => model)) return null;
  const { written, ms } = costOf(later);
  return `Reflecting added ${plural(written, 'token')} and ${formatDuration(ms)}.`;
}

export function describeThinking(thoughts: readonly Stage[]): string {
  const { written, ms } = costOf(thoughts);
  // A branch reuses earlier thinking, and so spends no time on it.
  const time = written > 0 && ms > 0 ? ` · ${formatDuration(ms)}` : '';
  return `Thought for ${plural(tokensThought(thoughts), 'token')}${time}`;
}

/** The sampling parameters that affected a stage. It is empty for plain greedy decoding. */
export function describeSampling({ sampling }: Stage): string {
  if (!sampling) return '';
  const { temperature, topK, topP, minP = 0, repetitionPenalty = 1 } = sampling;
  const drawn = [
    `temperature ${temperature}`,
    topK > 0 && `top-k ${topK}`,
    topP < 1 && `top-p ${topP}`,
    minP > 0 && `min-p ${minP}`,
  ];
  const penalty = repetitionPenalty !== 1 && `repetition penalty ${repetitionPenalty}`;
  return [...(temperature > 0 ? drawn : []), penalty].filter(Boolean).join(', ');
}

/** Rounds to at most two decimals. */
export function formatBits(bits: number): string {
  return String(Number(bits.toFixed(2)));
}

/** What the score of a draft means. */
export function describeScore(gate: GateDecision, signal: string = 'doubt'): string {
  const score = formatBits(gate.score);
  if (signal !== 'doubt') return `The ${signal} gate, a control, scored this draft ${score}.`;
  if (gate.kind === 'open') return 'This is open prose, where doubt is only a choice of words.';
  const doubt = `The draft scores ${score} bits of doubt`;
  if (!gate.kind) return `${doubt}: the entropy of its numbers, signs and names, added up.`;
  if (gate.basis === 'learning') {
    return `${doubt}. This model is not calibrated, so the gate is still learning what is usual.`;
  }
  if (gate.basis === 'rate') return `${doubt}, weighed against this model’s other drafts.`;
  return `${doubt}: about a ${percentWrong(gate.score)}% chance of being wrong, on questions as hard as those that calibrated this model.`;
}

/** What the gate decided. */
export function describeDecision({ gate, stages, outcome }: Trace): string {
  if (!gate) return outcome ? 'The draft did not reach the gate.' : '';
  if (!stages.some(({ stage }) => stage === 'gate')) return 'This strategy does not ask the gate.';
  if (gate.cause === 'check') return 'A failed check fired the gate, whatever the doubt.';
  return gate.fired ? 'The gate fired.' : 'The gate did not fire.';
}

/** Words that were kept, or that were replaced; one side of a replacement may be empty. */
type Edit = { kept: string } | { removed: string[]; added: string[] };

/** A number, a word, or a lone sign or ideograph, with the white space before it. */
const WORD = /\s*(?:\d+(?:[.,]\d+)*|(?:(?![\p{sc=Han}\p{sc=Hiragana}])[\p{L}\p{M}'’])+|\S)/gu;

/** The diff is quadratic, so texts that differ by more edits count as one replacement. */
const MAX_EDITS = 1000;

export function diffWords(before: string, after: string): Edit[] {
  const [old, fresh] = [before, after].map((text): string[] => text.trim().match(WORD) ?? []);
  const bare = (words: string[]): string[] => words.map((word) => word.trim());
  const changes = diffArrays(bare(old), bare(fresh), { maxEditLength: MAX_EDITS });
  if (!changes) return [{ removed: old, added: fresh }];

  const edits: Edit[] = [];
  let [oldAt, freshAt] = [0, 0];
  for (const { added, removed, count } of changes) {
    const oldWords = added ? [] : old.slice(oldAt, (oldAt += count));
    const newWords = removed ? [] : fresh.slice(freshAt, (freshAt += count));
    const last = edits.at(-1);
    if (!added && !removed) edits.push({ kept: newWords.join('') });
    else if (last && 'added' in last)
      last[added ? 'added' : 'removed'] = added ? newWords : oldWords;
    else edits.push({ removed: oldWords, added: newWords });
  }
  return edits;
}

const MAX_QUOTED_WORDS = 3;
const MAX_QUOTED_EDITS = 2;

export function describeEdits(edits: readonly Edit[]): string {
  const changes = edits.filter((edit) => 'added' in edit);
  if (changes.length === 0) return 'No word changed.';

  const isShort = (words: string[]): boolean =>
    words.length > 0 && words.length <= MAX_QUOTED_WORDS && words.join('').length < 40;
  const quote = (words: string[]): string => `“${words.join('').trim()}”`;
  const swaps = new Set(
    changes.map((edit) => `${quote(edit.removed)} became ${quote(edit.added)}`),
  );
  const allShort = changes.every(({ removed, added }) => isShort(removed) && isShort(added));
  if (allShort && swaps.size <= MAX_QUOTED_EDITS) return `${[...swaps].join(' and ')}.`;

  const count = (side: 'added' | 'removed'): number =>
    changes.flatMap((edit) => edit[side]).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
  const sides = (['added', 'removed'] as const).filter((side) => count(side) > 0);
  const tally = sides.map((side) => `${plural(count(side), 'word')} ${side}`).join(', ');
  return tally ? `${tally}.` : 'Only signs and punctuation changed.';
}

/** How the reflection budget has been spent lately. It is empty before the first reply. */
export function describeUses(uses: readonly GatedReply[]): string {
  if (uses.length === 0) return '';
  const percent = (part: number, whole: number): number => Math.round((100 * part) / whole);
  const fired = uses.filter((use) => use.fired).length;
  const draftCost = sum(uses, (use) => use.draftCost);
  const extraCost = sum(uses, (use) => use.extraCost);
  const extraTime = draftCost > 0 ? percent(extraCost, draftCost) : 0;
  const share = `${fired} of ${plural(uses.length, 'draft')} (${percent(fired, uses.length)}%)`;
  return `Lately it reflected on ${share}, which took ${extraTime}% extra time.`;
}
