import type { Token } from '../../engine/model.ts';
import { rolesOf } from './roles.ts';

// Not after an initial or a title, as in "J. K. Rowling" or "Dr. Who".
const SENTENCE_END = /(?<!\b\p{Lu}|\b(?:Mrs?|Ms|Dr|St|Jr|Sr|No|vs))[.!?]["”')]?$/u;
const MOST_SENTENCES = 2;

/**
 * Where a reply gives its answer: the first sentence, or the first two if that one names nothing.
 * What follows is elaboration, whose doubt would grow with its length.
 */
export function openingOf(tokens: readonly Token[], question: string): Token[] {
  const roles = rolesOf(tokens, question);
  let [tail, sentences, carries] = ['', 0, false];
  const last = tokens.findIndex(({ text }, at) => {
    tail = (tail + text).slice(-8);
    carries ||= roles[at] !== 'wording';
    if (!text || !SENTENCE_END.test(tail) || !/^\s/.test(tokens[at + 1]?.text ?? '')) return false;
    return carries || ++sentences >= MOST_SENTENCES;
  });
  return tokens.slice(0, last < 0 ? undefined : last + 1);
}
