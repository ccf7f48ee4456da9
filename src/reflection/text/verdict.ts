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
  // One that was cut off may have praised the first step and never reached the wrong one.
  const isFinished = endReason === 'end' || endReason === 'stop-string';
  const text = critique.trim();
  const rest = text.replace(NO_FAULT, '');
  return (rest !== text || (isFinished && PRAISE.test(text))) && !OBJECTION.test(rest);
}
