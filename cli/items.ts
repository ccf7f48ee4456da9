import type { Command } from 'commander';
import {
  addQuestionOptions,
  readQuestions,
  refuseBadRows,
  type QuestionOptions,
} from './questions.ts';
import { jsonLine } from './terminal.ts';

export function addItemsCommand(program: Command): void {
  const command = program
    .command('items')
    .argument('<file>', 'an Excel, CSV, TSV, JSON, JSON Lines or Parquet file, or hf:OWNER/NAME')
    .option('--json', 'changes nothing: the output is always JSON');
  addQuestionOptions(command).action(printItems);
}

async function printItems(file: string, options: QuestionOptions): Promise<void> {
  const read = await readQuestions(file, options);
  const lines = read.listed.map(({ id, ...shown }) => jsonLine(shown));
  // Waits, so that the exit which follows a bad row cannot cut the output short.
  await new Promise((resolve) => process.stdout.write(lines.join(''), resolve));
  refuseBadRows(read, options);
}
