import { breachOf } from './instructions/breach.ts';
import { readRules } from './instructions/read/index.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

/** One finding for each instruction in the prompt that the answer breaks. */
export function checkInstructions({ question, answer, system }: Subject): Finding[] {
  return readRules(question, system)
    .flatMap((rule) => breachOf(answer, rule) ?? [])
    .map(({ message, start, end }) => ({ check: 'instructions', message, start, end }));
}
