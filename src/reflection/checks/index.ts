import type { Finding } from '../trace.ts';
import { checkArithmetic } from './arithmetic/index.ts';
import type { Check, Subject } from './check.ts';
import { checkContradiction } from './contradiction.ts';

const CHECKS: Check[] = [
  ({ question, answer }) => checkArithmetic(question, answer),
  checkContradiction,
];

/** Every fault that code can find, in the order of the text. Costs no tokens. */
export async function runChecks(subject: Subject): Promise<Finding[]> {
  const findings = await Promise.all(CHECKS.map((check) => check(subject)));
  return findings.flat().sort((a, b) => a.start - b.start);
}
