import { badInput } from '../../engine/fault.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

export interface CustomFinding {
  /** Says what is wrong. The model reads this when it tries again. */
  message: string;
  /** The name of the check. The default is the name of its function. */
  check?: string;
  /** The faulty characters of the answer. The default is all of it. */
  start?: number;
  end?: number;
}

/** A check of the developer's own. It returns an empty array for a sound answer. */
export type CustomCheck = (subject: {
  prompt: string;
  answer: string;
  system?: string;
}) => CustomFinding[] | Promise<CustomFinding[]>;

type RunChecks = (subject: Subject) => Promise<Finding[]>;

/** Runs `checks` beside the built-in ones, and gives all findings in the order of the text. */
export function withCustomChecks(builtIn: RunChecks, checks: readonly CustomCheck[]): RunChecks {
  return async (subject) => {
    const found = await Promise.all([
      builtIn(subject),
      ...checks.map((each) => run(each, subject)),
    ]);
    return found.flat().sort((a, b) => a.start - b.start);
  };
}

async function run(custom: CustomCheck, { question, answer, system }: Subject): Promise<Finding[]> {
  const name = custom.name || 'custom';
  const findings = await custom({ prompt: question, answer, system });
  if (!Array.isArray(findings) || findings.some((each) => typeof each?.message !== 'string')) {
    throw badInput(`The check ${name} must return an array of findings, each with a message.`);
  }
  return findings.map(({ message, check = name, start = 0, end = answer.length }) => {
    if (start >= 0 && start <= end && end <= answer.length) {
      return { check, message, start, end, isCustom: true };
    }
    throw badInput(
      `The check ${name} marked characters ${start} to ${end} of an answer that has ${answer.length}. Keep start and end within the answer.`,
    );
  });
}
