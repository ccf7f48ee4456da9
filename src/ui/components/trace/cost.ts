import { tokensThought } from '../../../reflection/strategies/wait.ts';
import { timeOf, type Stage } from '../../../reflection/trace.ts';
import { formatAmount, formatCount, formatDuration } from '../../format.ts';

interface Cost {
  written: number;
  ms: number;
}

function costOf(stages: readonly Stage[]): Cost {
  const sum = (of: (stage: Stage) => number): number =>
    stages.reduce((total, stage) => total + of(stage), 0);
  return {
    written: sum(({ tokens }) => tokens.length),
    ms: sum(timeOf),
  };
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Tokens written, time on the clock, and the one over the other. */
export function describeCost(stages: readonly Stage[]): string {
  const { written, ms } = costOf(stages);
  const tokens = counted(written, 'token');
  // A stage's time is known only when it ends.
  if (ms === 0 || stages.some(({ endReason }) => !endReason)) return tokens;
  return `${tokens} · ${formatDuration(ms)} · ${formatAmount((written * 1000) / ms)} tokens/s`;
}

/** What the stages after the draft added, or null where no model ran again. */
export function describeExtraCost(stages: readonly Stage[]): string | null {
  const draftAt = stages.findIndex(({ stage }) => stage === 'draft');
  const later = stages.slice(draftAt + 1);
  if (draftAt < 0 || !later.some(({ model }) => model)) return null;
  const { written, ms } = costOf(later);
  return `Reflecting added ${counted(written, 'token')} and ${formatDuration(ms)}.`;
}

export function describeThinking(thoughts: readonly Stage[]): string {
  const { written, ms } = costOf(thoughts);
  // A branch takes over thinking that was done before, and spends no time on it.
  const time = written > 0 && ms > 0 ? ` · ${formatDuration(ms)}` : '';
  return `Thought for ${counted(tokensThought(thoughts), 'token')}${time}`;
}
