import { dirname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import type { Precision } from '../src/engine/model.ts';
import { modelLabels } from '../src/lab/runs/labels.ts';
import { rowsToExport, TRL_FORMATS, trlLines } from '../src/lab/tuning/files/trl.ts';
import { lossRows, measureLosses, scoreRows, summariseLosses } from '../src/lab/tuning/measure.ts';
import type { Row } from '../src/lab/tuning/row.ts';
import { tally, VIEWS, type View } from '../src/lab/tuning/tally.ts';
import { writeInto } from './files.ts';
import { modelChooser } from './model-loader.ts';
import { listOf, oneOf, precisionOption } from './options.ts';
import { aligned, printBlocks, printJson, printLine } from './terminal.ts';
import { addBuildOptions, build, type BuildOptions } from './tune-build.ts';
import { RowsFile } from './tune-file.ts';

interface Options {
  precision?: Precision;
  holdOut?: boolean;
  json?: boolean;
}

export function addTuneCommand(program: Command): void {
  const tune = program
    .command('tune')
    .description('turn reflection into training data; each step resumes where it stopped');
  const step = (name: string, description: string): Command =>
    tune
      .command(name)
      .description(description)
      .argument('<rows>', 'the data set: a JSON Lines file, which the Tuning screen opens too')
      .option('--json', 'print the result as JSON');
  const ids = TRL_FORMATS.map(({ id }) => id);

  addBuildOptions(
    step('build', 'add rows from a run, or from a file with the critic as teacher'),
  ).action(async (path: string, options: BuildOptions & Options) => {
    printTally(await build(path, options), options);
  });
  step('score', 'give each revised row its IFD and r-IFD, and select by them')
    .requiredOption('--model <model>', 'the model that is to be tuned')
    .addOption(precisionOption())
    .action(score);
  step('export', 'write training files for TRL')
    .addOption(
      new Option('--format <list>', `${ids.join(', ')}; all unless given`).argParser(
        listOf(oneOf(ids)),
      ),
    )
    .option('--out <folder>', 'where to write; beside the data set unless given')
    .option('--selected', 'only the rows that "tune score" selected')
    .option('--hold-out', 'leave out a tenth of the prompts')
    .action(exportRows);
  step('loss', 'measure loss on original answers, and on revisions known to be better')
    .requiredOption('--model <list>', 'such as a base model and its adapter', listOf(String))
    .addOption(precisionOption())
    .option('--hold-out', 'only the tenth that "export --hold-out" left out')
    .action(loss);
}

function printTally(rows: Row[], { json }: Options): void {
  const counts = tally(rows);
  if (json) return printJson(counts);
  const lines = Object.entries(counts).map(([view, n]) => [VIEWS[view as View].label, `${n}`]);
  printBlocks([aligned(lines)]);
}

async function score(path: string, options: Options & { model: string }): Promise<void> {
  const set = await RowsFile.open(path);
  if (!set.rows.some(VIEWS.revised.has)) {
    throw badInput(`${path} has no revised row to score. Build from a run that reflects.`);
  }
  const choice = await modelChooser(options.precision)(options.model);
  await set.carryOut((request) => scoreRows(set.rows, choice, request));
  printTally(set.rows, options);
}

async function exportRows(
  path: string,
  options: Options & { format?: string[]; out?: string; selected?: boolean },
): Promise<void> {
  const { format: asked, out = dirname(path), selected = false, holdOut = false } = options;
  const { rows } = await RowsFile.open(path);
  const { revised, scored } = tally(rows);
  if (selected && scored < revised) {
    throw badInput(
      `${revised - scored} of the revised rows have no score. Run "tune score" first.`,
    );
  }
  const kept = rowsToExport(rows, { selectedOnly: selected, holdOut });
  const files: { format: string; path: string; examples: number }[] = [];
  for (const format of TRL_FORMATS.filter(({ id }) => asked?.includes(id) ?? true)) {
    const [name, lines] = [`${format.id}.jsonl`, trlLines(format, kept)];
    if (resolve(out, name) === resolve(path)) {
      throw badInput(`${name} would replace the data set itself. Choose another --out.`);
    }
    // TRL cannot read an empty file.
    if (lines.length === 0)
      printLine(`No row is fit for ${format.label}, so ${name} was not written.`);
    else {
      await writeInto(out, name, lines.join(''));
      files.push({ format: format.id, path: join(out, name), examples: lines.length });
    }
  }
  if (files.length === 0) {
    throw badInput(
      'There is nothing to export. Confirm some revisions on the Tuning screen, or build from questions with answers.',
    );
  }
  if (options.json) return printJson({ files });
  printBlocks([
    aligned([['File', 'Examples'], ...files.map((file) => [file.path, `${file.examples}`])]),
  ]);
}

async function loss(path: string, options: Options & { model: string[] }): Promise<void> {
  const set = await RowsFile.open(path);
  const rows = (): Row[] => lossRows(set.rows, options.holdOut ?? false);
  if (rows().length === 0) {
    const which = options.holdOut ? 'held-out ' : '';
    throw badInput(`${path} has no ${which}revision that is known to be better. Build more rows.`);
  }
  const choices = await Promise.all(options.model.map(modelChooser(options.precision)));
  if (!(await set.carryOut((request) => measureLosses(rows(), choices, request)))) return;
  const summary = summariseLosses(rows(), choices);
  if (options.json) return printJson(summary);
  const labels = modelLabels(choices);
  const lines = summary.models.map(({ original, revised }, at) => [
    labels[at],
    original.toFixed(3),
    revised.toFixed(3),
  ]);
  printBlocks([
    aligned([['Model', 'Original', 'Revised'], ...lines]),
    [`Nats a token, on the ${summary.n} of ${rows().length} rows that fit every model.`],
  ]);
}
