import { kindOf, wantsOverview } from '../gate/kind.ts';
import { assessSupport } from '../retrieval/support.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

const UNSUPPORTED_CHECK = 'unsupported';
const MAX_QUOTE_LENGTH = 60;

export const isUnsupported = ({ check }: Finding): boolean => check === UNSUPPORTED_CHECK;

/** Finds names, numbers and sentences that the model's passages do not support. */
export function checkUnsupported({ question, answer, passages, userText }: Subject): Finding[] {
  if (!passages) return [];
  const kind = kindOf(question, answer);
  // A letter or a poem is meant to say more than its sources, and so is a calculation.
  const mayGoBeyond = kind === 'working' || (kind === 'open' && !wantsOverview(question));
  return assessSupport(answer, { question, passages, userText }).flatMap((support) => {
    const { unknown, isSupported, text, start, end } = support;
    if (unknown.length > 0) {
      return unknown.map((entity) => ({
        check: UNSUPPORTED_CHECK,
        message: `The ${entity.kind} “${entity.text}” is not in the passages.`,
        start: entity.start,
        end: entity.end,
      }));
    }
    if (isSupported || mayGoBeyond) return [];
    const message = `No passage says “${shortened(text)}”.`;
    return { check: UNSUPPORTED_CHECK, message, start, end };
  });
}

function shortened(sentence: string): string {
  const letters = [...sentence.replace(/\.$/, '')];
  if (letters.length <= MAX_QUOTE_LENGTH) return letters.join('');
  return `${letters
    .slice(0, MAX_QUOTE_LENGTH)
    .join('')
    .replace(/\s\S*$/, '')}…`;
}
