import type { Token } from '../../engine/model.ts';
import type { Stage } from '../trace.ts';

const FAULT_WORD = '(?:mistakes?|errors?|issues?|problems?|faults?|inaccurac(?:y|ies))';
const NO_FAULT = new RegExp(
  `\\b(?:no|without|not? (?:\\w+ ){0,2}any|\\w+n't (?:\\w+ )?any) (?:\\w+ )?${FAULT_WORD}\\b` +
    '|\\bnothing (?:is )?wrong\\b',
  'gi',
);
const PRAISE = /\b(?:is|are|was|looks|seems) (?:\w+ly )?(?:correct|right|accurate)\b|^correct\b/i;
const OBJECTION =
  /\b(?:incorrect|wrong|mistakes?|errors?|inaccurate|false|however|but|although|though|except|yet|actually|instead|apologi[sz]e|should (?:be|have)|(?:not|n't) (?:\w+ )?(?:correct|right|accurate|sure|certain)|correct(?:ed)? (?:answer|version|value))\b|n't (?:correct|right)/i;

/** Whether a critique found nothing: it says so, and raises no objection anywhere. */
export function approves({
  text: critique,
  endReason,
}: Pick<Stage, 'text' | 'endReason'>): boolean {
  // A critique that was cut off may have praised the first step and never reached the wrong one.
  const isFinished = endReason === 'end' || endReason === 'stop-string';
  const text = critique.trim();
  const rest = text.replace(NO_FAULT, '');
  return (rest !== text || (isFinished && PRAISE.test(text))) && !OBJECTION.test(rest);
}

/** The "yes" or "no" that opens a text, as written. "No problems here" has neither. */
export function yesOrNo(text: string): string | undefined {
  return /^\W*(yes|no)\b(?! \p{L})/iu.exec(text)?.[1];
}

/** Reads a judge's answer to "Does the reply follow the guideline?". Null if it is unclear. */
export function followsGuideline(judgement: string): boolean | null {
  const opening = judgement.trim().replace(/^\W*(?:(?:answer|verdict)\W+)?/i, '');
  if (/^yes\b|^the reply (?:does follow|follows)\b/i.test(opening)) return true;
  const objects = /^(?:no )?(?:it|the reply) (?:does not|doesn't|breaks|violates)\b/i;
  return yesOrNo(opening) || objects.test(opening) ? false : null;
}

/** The probability of "yes" against "no" at a token, or 0.5 if its top alternatives have neither. */
export function chanceOfYes(token: Token | undefined): number {
  const alternatives = token?.alternatives ?? [];
  const [yes, no] = ['yes', 'no'].map((word) => {
    const spellings = alternatives.filter(({ text }) => text.trim().toLowerCase() === word);
    return probabilityOf(spellings);
  });
  if (yes + no === 0) return 0.5;
  // A word that is not listed is no likelier than the last that is, or than all that is left.
  const listed = alternatives.map(({ logprob }) => Math.exp(logprob));
  const unlisted = Math.max(0, Math.min(...listed, 1 - probabilityOf(alternatives)));
  return (yes || unlisted) / ((yes || unlisted) + (no || unlisted));
}

function probabilityOf(alternatives: Token['alternatives']): number {
  return alternatives.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);
}
