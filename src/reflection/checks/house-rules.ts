import { NO_HOUSE_RULES } from '../settings.ts';
import { VERBATIM } from '../text/markup.ts';
import { capitalised, phraseSpans, spansOf, type Span } from '../text/words.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

/**
 * Finds each wording that the glossary replaces and each forbidden term, in the order of the text.
 */
export function checkHouseRules({
  answer,
  house = NO_HOUSE_RULES,
}: Pick<Subject, 'answer' | 'house'>): Finding[] {
  const findings: Finding[] = [];
  const wordsAt = ({ start, end }: Span): string => answer.slice(start, end);
  const settled = new Uint8Array(answer.length);
  const settle = ({ start, end }: Span): void => void settled.fill(1, start, end);
  const isOpen = ({ start, end }: Span): boolean => !settled.subarray(start, end).includes(1);
  const report = (span: Span, fault: Pick<Finding, 'message' | 'replacement'>): void => {
    findings.push({ check: 'house-rules', ...span, ...fault });
  };

  spansOf(VERBATIM, answer).forEach(settle);
  // Longest first, so that "York" is no fault inside the term "New York". At equal length the
  // wording goes before the term, from which it may differ only in case.
  const wordings = [
    ...house.glossary.flatMap(({ term, avoid }) => avoid.map((text) => ({ text, term }))),
    ...house.glossary.map(({ term }) => ({ text: term, term: null })),
  ].sort((a, b) => b.text.length - a.text.length);
  for (const { text, term } of wordings) {
    for (const span of phraseSpans(text, answer).filter(isOpen)) {
      settle(span);
      const found = wordsAt(span);
      const replacement = term === null ? found : inCaseOf(found, text, term);
      if (replacement === found) continue;
      const message = `The glossary has "${term}" for "${found}".`;
      const before = answer.slice(Math.max(0, span.start - 20), span.start);
      const after = answer.slice(span.end, span.end + 2);
      const isSafe =
        !isInName(found, text + term, before, after) && !isOtherVerb(found, term!, before);
      report(span, { message, ...(isSafe && { replacement }) });
    }
  }

  const replaced = new Set(findings.map(({ start, end }) => `${start} ${end}`));
  for (const span of house.forbidden.flatMap((term) => phraseSpans(term, answer))) {
    if (replaced.has(`${span.start} ${span.end}`)) continue;
    report(span, { message: `The house rules forbid "${wordsAt(span)}".` });
  }
  return findings.sort((a, b) => a.start - b.start);
}

/** "Apple Support" is a name, whatever the glossary says of "support". */
function isInName(found: string, entry: string, before: string, after: string): boolean {
  const hasOwnCapital = /^\p{Lu}\p{Ll}/u.test(found) && !/\p{Lu}/u.test(entry);
  return hasOwnCapital && (/[\p{L},] $/u.test(before) || /^ \p{Lu}/u.test(after));
}

/** "We support it" cannot become "We help desk it". Terms of the same shape are taken for verbs. */
function isOtherVerb(found: string, term: string, before: string): boolean {
  const leadsToVerb =
    /\b(?:i|we|you|they|to|can|will|would|should|must|may|not|please)\b $|n['’]t $/i;
  return leadsToVerb.test(before) && found.split(/\s+/).length !== term.split(/\s+/).length;
}

/** The term, with any capitals that the reply added to the glossary's wording. */
function inCaseOf(found: string, wording: string, term: string): string {
  if (found === wording || /\p{Lu}/u.test(term)) return term;
  if (/\p{Lu}{2}/u.test(found) && !/\p{Ll}/u.test(found)) return term.toUpperCase();
  return /^\p{Lu}/u.test(found) ? capitalised(term) : term;
}
