// The gate's watch over a draft that is still being written.
import type { Token } from '../engine/model.ts';
import { checkArithmetic } from './checks/arithmetic/check.ts';
import type { Subject } from './checks/check.ts';
import { checkLoop } from './checks/loop.ts';

/** Given the text so far and the next token, it says whether to stop before that token. */
export type Watch = (text: string, next: Token) => boolean;

const LOOP_INTERVAL = 32;
const SENTENCE_END = /(?:\n|[.!?][*"]*)$/;

/**
 * Stops a draft at a wrong calculation or a loop, since the repair discards all that follows.
 * Entropy stops nothing, because doubt alone does not show that the draft will be replaced.
 */
export function watchForFaults(request: Pick<Subject, 'question' | 'system'>): Watch {
  let [tokens, checked] = [0, 0];
  return (answer, next) => {
    const subject = { ...request, answer };
    if (++tokens % LOOP_INTERVAL === 0 && checkLoop(subject).length > 0) return true;
    const fresh = answer.slice(checked);
    // "3." may still become "3.5", and a draft that is about to end is best left whole.
    const isBetween =
      SENTENCE_END.test(fresh) && (fresh.endsWith('\n') ? next.text !== '' : /^\s/.test(next.text));
    if (!isBetween) return false;
    checked = answer.length;
    // A sum that is carried over several lines is not finished yet.
    if (!fresh.includes('=') || /^\s*[-+=]/.test(next.text)) return false;
    return checkArithmetic(subject).length > 0;
  };
}
