import { sum } from 'simple-statistics';
import { cuesIn } from './cues.ts';
import type { Reflecting } from './own-words.ts';
import shipped from './weights.json' with { type: 'json' };

export type { Reflecting };

/** For the log-odds of explicit reflection: `bias`, and one for each cue. */
export type CueWeights = Record<string, number>;

/** Whether the continuation reflects in so many words, whatever answer it comes to. */
export function classifyExplicit(subject: Reflecting, weights: CueWeights = shipped): boolean {
  return sum(featuresOf(subject).map((name) => weights[name] ?? 0)) > 0;
}

/** Why it got its label, in sentences. They quote the model, so show them as text. */
export function explainExplicit(subject: Reflecting): string[] {
  const reasons = cuesIn(subject).map(({ meaning, words }) => `It ${meaning}: “${words}”.`);
  if (classifyExplicit(subject)) return reasons;
  if (reasons.length > 0) return [...reasons, 'That alone is too weak a sign.'];
  if (!subject.continuation.trim()) return ['It wrote nothing.'];
  return ['It does not fault, check, correct or remark on the chain in words of its own.'];
}

/** A cue is there or not, so a loop that says it often gains nothing. */
export function featuresOf(subject: Reflecting): string[] {
  return ['bias', ...cuesIn(subject).map(({ name }) => name)];
}
