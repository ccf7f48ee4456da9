import type { Finding } from '../trace.ts';
import { checkArithmetic } from './arithmetic.ts';

type Check = (question: string, answer: string) => Finding[];

const CHECKS: Check[] = [(_question, answer) => checkArithmetic(answer)];

/** Every fault that code can find, in the order of the text. Costs no tokens. */
export function runChecks(question: string, answer: string): Finding[] {
  return CHECKS.flatMap((check) => check(question, answer)).sort((a, b) => a.start - b.start);
}
