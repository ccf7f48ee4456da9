import { kindOf } from '../gate/kind.ts';
import { wantsOverview } from '../retrieval/retrieve.ts';
import { weighSupport } from '../retrieval/support.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

const UNSUPPORTED_CHECK = 'unsupported';
const LONGEST_QUOTE = 60;

export const isUnsupported = ({ check }: Finding): boolean => check === UNSUPPORTED_CHECK;

/** Names, numbers and sentences that the passages given to the model do not back. */
export function checkUnsupported({ question, answer, passages, given }: Subject): Finding[] {
  if (!passages) return [];
  const kind = kindOf(question, answer);
  // A letter or a poem is meant to say more than its sources, and so is a calculation.
  const mayGoBeyond = kind === 'working' || (kind === 'open' && !wantsOverview(question));
  return weighSupport(answer, { question, passages, given }).flatMap((support) => {
    const { strangers, isBacked, text, start, end } = support;
    if (strangers.length > 0) {
      return strangers.map((stranger) => ({
        check: UNSUPPORTED_CHECK,
        message: `The ${stranger.kind} “${stranger.text}” is not in the passages.`,
        start: stranger.start,
        end: stranger.end,
      }));
    }
    if (isBacked || mayGoBeyond) return [];
    const message = `No passage says “${shortened(text)}”.`;
    return { check: UNSUPPORTED_CHECK, message, start, end };
  });
}

function shortened(sentence: string): string {
  const letters = [...sentence.replace(/\.$/, '')];
  if (letters.length <= LONGEST_QUOTE) return letters.join('');
  return `${letters
    .slice(0, LONGEST_QUOTE)
    .join('')
    .replace(/\s\S*$/, '')}…`;
}
