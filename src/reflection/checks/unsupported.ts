import { kindOf, wantsOverview } from '../gate/kind.ts';
import { namesIn } from '../retrieval/entities.ts';
import type { MemoryEntry } from '../retrieval/memory.ts';
import { comparableTerms, type Evidence, type Support } from '../retrieval/support.ts';
import type { Finding } from '../trace.ts';

const UNSUPPORTED_CHECK = 'unsupported';
const SAME_WORDS = 0.9;
const MAX_QUOTE_LENGTH = 100;

export const isUnsupported = ({ check }: Finding): boolean => check === UNSUPPORTED_CHECK;

/** Marks the names, numbers and sentences of an answer that its passages do not support. */
export function unsupportedIn(question: string, answer: string, claims: Support[]): Finding[] {
  const kind = kindOf(question, answer);
  // A letter is meant to say more than its sources, and a calculation or a summary joins them.
  const mayGoBeyond = kind === 'working' || kind === 'open' || wantsOverview(question);
  return claims.flatMap(({ unknown, verdict, closest, share, text, start, end }) => {
    const check = UNSUPPORTED_CHECK;
    const entities = unknown.filter(({ isElsewhere }) => !isElsewhere || !mayGoBeyond);
    if (entities.length > 0) {
      return entities.map(({ kind, text, isElsewhere, start, end }) => {
        const place = isElsewhere ? 'the sentence or row that this rests on' : 'the passages';
        return { check, message: `The ${kind} “${text}” is not in ${place}.`, start, end };
      });
    }
    // A judge also says no to a true sentence that joins passages, of which it has seen only some.
    if (verdict === 'contradicted' && (!mayGoBeyond || share >= SAME_WORDS)) {
      const [{ passage, ...quote }] = closest;
      const message = `${passage.file} says “${shortened(passage.text.slice(quote.start, quote.end))}”.`;
      return { check, message, start, end };
    }
    if (verdict !== 'unsupported' || mayGoBeyond) return [];
    return { check, message: `No passage says “${shortened(text)}”.`, start, end };
  });
}

/** Marks an answer that keeps to a file, where the user's correction has another name or number. */
export function ignoredCorrection(
  answer: string,
  { text }: MemoryEntry,
  { question, passages }: Evidence,
): Finding[] {
  const names = namesIn({ text, start: 0, end: text.length }).map(({ sure }) => sure);
  const figures = comparableTerms(text).filter((term) => /^\d/.test(term));
  const known = comparableTerms([question, ...passages.map((each) => each.text)].join('\n'));
  const fresh = [...figures, ...comparableTerms(names.join(' '))].filter(
    (term) => !known.includes(term),
  );
  const said = comparableTerms(answer);
  if (fresh.length === 0 || fresh.some((term) => said.includes(term))) return [];
  const message = `The correction, which outranks the file, says “${shortened(text)}”.`;
  return [{ check: UNSUPPORTED_CHECK, message, start: 0, end: answer.length }];
}

function shortened(sentence: string): string {
  const letters = [...sentence.replace(/\.$/, '')];
  if (letters.length <= MAX_QUOTE_LENGTH) return letters.join('');
  return `${letters
    .slice(0, MAX_QUOTE_LENGTH)
    .join('')
    .replace(/\s\S*$/, '')}…`;
}
