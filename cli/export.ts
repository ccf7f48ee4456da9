import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { EXPORTS } from '../src/formats/results/index.ts';
import { EXPERIMENT_FILE } from '../src/formats/run-folder/run-folder.ts';
import { summarise } from '../src/lab/experiment/summary.ts';
import { Fault } from '../src/reflection/fault.ts';
import { RunDirectory } from './run-directory.ts';
import { inert, printLine } from './terminal.ts';

interface ExportOptions {
  format: string;
  out?: string;
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write the results of a run as a report, tables or charts')
    .argument('<folder>', 'a folder that "run --out" wrote')
    .addOption(
      new Option('--format <id>', 'what to write')
        .choices(EXPORTS.map(({ id }) => id))
        .makeOptionMandatory(),
    )
    .option('--out <folder>', "where to write; the run's own exports folder unless given")
    .action(exportRun);
}

async function exportRun(path: string, options: ExportOptions): Promise<void> {
  const { format, out = join(path, 'exports') } = options;
  const saved = await new RunDirectory(path).read();
  if (!saved) {
    throw new Fault(
      'bad-input',
      `${path} holds no ${EXPERIMENT_FILE}. Give a folder that "second-thought run --out" wrote.`,
    );
  }
  const { experiment, results } = saved;
  if (results.length === 0) {
    throw new Fault('bad-input', `No item in ${path} has finished yet. Resume the run first.`);
  }
  const total = experiment.models.length * experiment.items.length;
  if (results.length < total) printLine(`Only ${results.length} of ${total} items are done.`);

  const { files } = EXPORTS.find(({ id }) => id === format)!;
  for (const { name, text } of files(experiment, results, summarise(experiment, results))) {
    await new RunDirectory(out).write(name, text);
    process.stdout.write(`${inert(join(out, name))}\n`);
  }
}
