import type { Finding } from '../trace.ts';
import { checkArithmetic } from './arithmetic/check.ts';
import type { Check, Subject } from './check.ts';
import { checkCode } from './code.ts';
import { checkContradiction } from './contradiction.ts';
import { checkCutOff } from './cut-off.ts';
import { checkEcho } from './echo.ts';
import { checkExamples } from './examples.ts';
import { checkFormat } from './format.ts';
import { checkHouseRules } from './house-rules.ts';
import { checkInstructions } from './instructions/check.ts';
import { checkLanguage } from './language.ts';
import { checkLoop } from './loop.ts';
import { checkSql } from './sql.ts';

const CHECKS: Check[] = [
  checkInstructions,
  checkFormat,
  checkHouseRules,
  checkArithmetic,
  checkContradiction,
  checkLoop,
  checkCutOff,
  checkSql,
  checkCode,
  checkExamples,
  checkEcho,
  checkLanguage,
];

/** Every fault that code can find, in the order of the text. Costs no tokens. */
export async function runChecks(subject: Subject): Promise<Finding[]> {
  const findings = await Promise.all(CHECKS.map((check) => check(subject)));
  return findings.flat().sort((a, b) => a.start - b.start);
}
