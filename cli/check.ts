import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { check } from '../src/reflection/checks/check-answer.ts';
import type { Finding } from '../src/reflection/trace.ts';
import { houseRulesOption, readHouseRules } from './house-rules.ts';
import { stripControls, printJson } from './terminal.ts';

interface CheckOptions {
  prompt: string;
  answer: string;
  system?: string;
  rules?: string;
  json?: boolean;
}

const MAX_EXCERPT_LENGTH = 80;

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .requiredOption('--prompt <text>', 'what was asked; it may be empty')
    .requiredOption('--answer <text>', 'the answer to check')
    .option('--system <text>', 'a system prompt, whose instructions count too')
    .addOption(houseRulesOption())
    .option('--json', 'print the findings as JSON')
    .action(report);
}

async function report({ json, rules, ...subject }: CheckOptions): Promise<void> {
  // Each large pattern runs only a few times here, and optimising them would take half of the run.
  setFlagsFromString('--no-regexp-optimization');
  const findings = await check({ ...subject, rules: await readHouseRules(rules) });
  if (json) return printJson({ findings });
  const lines = findings.map((finding) => describe(finding, subject.answer)).join('\n');
  process.stdout.write(`${stripControls(lines) || 'The checks found no fault.'}\n`);
}

function describe({ check, message, start, end }: Finding, answer: string): string {
  const marked = answer
    .slice(start, Math.min(end, start + MAX_EXCERPT_LENGTH))
    .replace(/\s+/g, ' ');
  const more = end - start > MAX_EXCERPT_LENGTH ? '…' : '';
  return `${check}: ${message}${marked && `\n  at ${start}–${end}: ${marked}${more}`}`;
}
