import type { Finding } from '../trace.ts';
import { checkArithmetic } from './arithmetic/index.ts';

type Check = (question: string, answer: string) => Finding[];

const CHECKS: Check[] = [checkArithmetic];

/** Every fault that code can find, in the order of the text. Costs no tokens. */
export function runChecks(question: string, answer: string): Finding[] {
  return CHECKS.flatMap((check) => check(question, answer)).sort((a, b) => a.start - b.start);
}
