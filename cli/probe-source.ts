import { badInput } from '../src/engine/fault.ts';
import { hubUrl } from '../src/engine/hosts/node/environment.ts';
import { readProblems, type ProblemOptions } from '../src/lab/probes/files/read.ts';
import type { ProblemSet } from '../src/lab/probes/plan.ts';
import { firstLines, type SourceFile } from '../src/lab/tasks/files/table.ts';
import { plural } from '../src/reflection/text/words.ts';
import { readSourceFile } from './question-files.ts';
import { namesDataSet } from './question-source.ts';
import { printLine } from './terminal.ts';

/** Reads files or a hub data set, and tells standard error how they were understood. */
export async function loadProblems(names: string[], options: ProblemOptions): Promise<ProblemSet> {
  const reference = names.find(namesDataSet);
  if (reference && names.length > 1) {
    throw badInput(`${reference} is a data set on the hub. Give it as the only --file.`);
  }
  if (!reference && (options.config || options.split)) {
    throw badInput('--config and --split choose a part of a hub data set. Drop them for a file.');
  }
  const files: SourceFile[] = [];
  for (const name of reference ? [] : new Set(names)) files.push(await readSourceFile(name));
  const source = reference ? { reference, hub: { address: hubUrl(), fetch } } : files;
  const { set, skipped, notes } = await readProblems(source, options);
  notes.forEach(printLine);
  if (skipped.length > 0) printLine(`Going on without ${plural(skipped.length, 'bad row')}:`);
  firstLines(skipped.map(({ row, reason }) => `${row}: ${reason}`)).forEach(printLine);
  return set;
}
