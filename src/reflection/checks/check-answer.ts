import { CheckSchema, parseRules, validate } from '../assistant-options.ts';
import type { HouseRules } from '../settings.ts';
import type { PythonSandbox, RunPython } from '../tools/python.ts';
import type { Finding } from '../trace.ts';
import type { TrySql } from './check.ts';
import { withCustomChecks, type CustomCheck } from './custom.ts';
import { runChecks } from './index.ts';

export interface CheckOptions {
  /** What was asked. It may be empty. */
  prompt: string;
  answer: string;
  /** A system prompt, whose instructions count too. */
  system?: string;
  rules?: Partial<HouseRules>;
  checks?: readonly CustomCheck[];
}

/** The faults that code finds in an answer, in the order of the text. It needs no model. */
export async function check(options: CheckOptions): Promise<Finding[]> {
  validate(CheckSchema, 'options', options);
  const { prompt, answer, system, rules, checks = [] } = options;
  const house = parseRules(rules);
  const subject = { question: prompt, answer, system, house, trySql, runPython };
  return withCustomChecks(runChecks, checks)(subject);
}

/** Most answers hold no SQL, so the sandbox is loaded late and lives only as long as one script takes. */
export const trySql: TrySql = async (script) => {
  const { createSqlSandbox, trySqlIn } = await import('../tools/sql-sandbox.ts');
  const sandbox = createSqlSandbox();
  return trySqlIn(sandbox)(script).finally(() => sandbox.close());
};

let python: PythonSandbox | undefined;

/** Python is slow to start and no job can affect the next, so all replies share one sandbox. */
export const runPython: RunPython = async (job) => {
  const { createPythonSandbox } = await import('../tools/python-sandbox.ts');
  return (python ??= createPythonSandbox()).call(job);
};
