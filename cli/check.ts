import type { Command } from 'commander';
import { trySqlIn } from '../src/reflection/tools/sql-sandbox.ts';
import { runChecks } from '../src/reflection/checks/index.ts';
import type { Finding } from '../src/reflection/trace.ts';
import { houseRulesOption, readHouseRules } from './house-rules.ts';
import { createSqlSandbox } from './sql-sandbox.ts';
import { inert, printJson } from './terminal.ts';

interface CheckOptions {
  prompt: string;
  answer: string;
  system?: string;
  rules?: string;
  json?: boolean;
}

const LONGEST_EXCERPT = 80;

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('run the checks by code on an answer, with no model')
    .requiredOption('--prompt <text>', 'what was asked; it may be empty')
    .requiredOption('--answer <text>', 'the answer to check')
    .option('--system <text>', 'a system prompt, whose instructions count too')
    .addOption(houseRulesOption())
    .option('--json', 'print the findings as JSON')
    .action(check);
}

async function check({ prompt, answer, system, rules, json }: CheckOptions): Promise<void> {
  const house = await readHouseRules(rules);
  const sandbox = createSqlSandbox();
  try {
    const trySql = trySqlIn(sandbox);
    const findings = await runChecks({ question: prompt, answer, system, house, trySql });
    if (json) return printJson({ findings });
    const report = findings.map((finding) => describe(finding, answer)).join('\n');
    process.stdout.write(`${inert(report) || 'The checks found no fault.'}\n`);
  } finally {
    sandbox.close();
  }
}

function describe({ check, message, start, end }: Finding, answer: string): string {
  const marked = answer.slice(start, Math.min(end, start + LONGEST_EXCERPT)).replace(/\s+/g, ' ');
  const more = end - start > LONGEST_EXCERPT ? '…' : '';
  return `${check}: ${message}${marked && `\n  at ${start}–${end}: ${marked}${more}`}`;
}
