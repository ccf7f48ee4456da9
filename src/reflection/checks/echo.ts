import { bareWords } from '../text/words.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

/** "Good morning to you" is a fair answer to itself. */
const MIN_WORDS = 5;
const ASKS_FOR_OWN_WORDS =
  /\b(?:repeat|say|echo|copy|quote|correct|proofread|punctuat\w+|capitali[sz]e|fix|translat\w+|rewrite|rephrase|case)\b/i;

/** Finds an answer that only says the request again. */
export function checkEcho({ question, answer, system }: Subject): Finding[] {
  const [asked, said] = [question, answer].map(bareWords);
  if (asked !== said || asked.split(' ').length < MIN_WORDS) return [];
  // A system prompt may ask for corrections, and correct text then comes back as it was.
  if (system || ASKS_FOR_OWN_WORDS.test(question)) return [];
  const message = 'The answer only repeats the request.';
  return [{ check: 'echo', message, start: 0, end: answer.length }];
}
