import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import type { Precision } from '../src/engine/model.ts';
import { aligned, modelLabels } from '../src/lab/runs/labels.ts';
import { quote, quoteAll, truncateList } from '../src/lab/tasks/files/table.ts';
import { SCORER_IDS } from '../src/lab/tasks/task.ts';
import { buildRows, type Instruction } from '../src/lab/tuning/build.ts';
import { experimentRows } from '../src/lab/tuning/from-traces.ts';
import {
  ANSWER_USES,
  instructionsIn,
  readInstructionTable,
  type InstructionChoices,
} from '../src/lab/tuning/instructions.ts';
import { defaultMaxTokens, type JobEnding, type JobRequest } from '../src/lab/tuning/job.ts';
import {
  checkRowCount,
  countRows,
  MAX_ROWS,
  ROW_VIEWS,
  type Row,
  type RowView,
} from '../src/lab/tuning/row.ts';
import { readRows, writeRows } from '../src/lab/tuning/rows-file.ts';
import { lossRows, measureLosses, scoreRows, summariseLosses } from '../src/lab/tuning/scoring.ts';
import { rowsToExport, TRL_FORMATS, trlLines } from '../src/lab/tuning/trl.ts';
import { plural } from '../src/reflection/text/words.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../src/reflection/tools/sql.ts';
import { readSourceFile, writeInto } from './files.ts';
import { modelChooser, modelLoader, reuseOption } from './model-loader.ts';
import { gpuOption, integerIn, listOf, oneOf, parseMaxTokens, precisionOption } from './options.ts';
import { repeated } from './questions.ts';
import { ExperimentDirectory } from './run-directory.ts';
import { clearStatus, printBlocks, printJson, printLine, showProgress } from './terminal.ts';

interface TuneOptions {
  precision?: Precision;
  gpu?: boolean;
  holdOut?: boolean;
  json?: boolean;
}

interface BuildOptions extends TuneOptions, InstructionChoices {
  run?: string;
  file?: string;
  model?: string;
  critic?: string;
  limit?: number;
  maxTokens?: number;
  header?: boolean;
  skipBadRows?: boolean;
  reuse?: string;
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
  const answersHelp = "what the file's answers are; guessed from their header unless given";
  const ids = TRL_FORMATS.map(({ id }) => id);

  step('build', 'add rows from a run, or from a file with the critic as teacher')
    .addOption(
      new Option('--run <folder>', 'a folder that "run --out" wrote').conflicts(['file', 'model']),
    )
    .option('--file <file>', 'instructions: text with one a line, or any file of questions')
    .option('--model <model>', 'the student, which writes the first answers')
    .option('--critic <model>', 'the teacher; the student teaches itself unless given')
    .addOption(precisionOption())
    .addOption(gpuOption())
    .option('--limit <n>', 'only the first so many instructions', integerIn(1, MAX_ROWS))
    .option('--max-tokens <n>', 'the most tokens in one answer', parseMaxTokens)
    .option('--input <column>', 'the column of instructions; repeat it to join several', repeated)
    .option('--target <column>', 'the column of answers')
    .addOption(new Option('--answers <use>', answersHelp).choices(ANSWER_USES))
    .addOption(new Option('--scorer <id>', 'how answers are marked').choices(SCORER_IDS))
    .option('--no-header', 'the sheet or CSV file has no header; its columns are 1, 2 ...')
    .option('--skip-bad-rows', 'report bad rows and go on without them')
    .addOption(reuseOption())
    .action(build);
  step('score', 'give each revised row its IFD and r-IFD, and select by them')
    .requiredOption('--model <model>', 'the model that is to be tuned')
    .addOption(precisionOption())
    .addOption(gpuOption())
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
    .addOption(gpuOption())
    .option('--hold-out', 'only the tenth that "export --hold-out" left out')
    .action(loss);
}

async function build(path: string, options: BuildOptions): Promise<void> {
  const set = await DataSetFile.openOrCreate(path);
  if (options.run) await set.add(await rowsOfRun(options.run));
  else {
    const sql = createSqlSandbox();
    await buildFromFile(set, options, sql).finally(() => sql.close());
  }
  printCounts(set.rows, options);
}

async function rowsOfRun(folder: string): Promise<Row[]> {
  const rows: Row[] = [];
  let rowsOf: ReturnType<typeof experimentRows> | undefined;
  await new ExperimentDirectory(folder).open((plan, item) => {
    rows.push(...(rowsOf ??= experimentRows(plan))(item));
  });
  if (rows.length > 0) return rows;
  throw badInput(`${folder} holds no finished item. Give a folder that "run --out" wrote.`);
}

async function buildFromFile(
  set: DataSetFile,
  options: BuildOptions,
  sql: SqlSandbox,
): Promise<void> {
  const { file, model, critic } = options;
  if (!file || !model)
    throw badInput('There is nothing to build from. Give --run, or --file with --model.');
  const instructions = (await readInstructions(file, options, sql)).slice(0, options.limit);
  const choose = modelChooser(options);
  const plan = {
    name: basename(file),
    instructions,
    student: await choose(model),
    teacher: critic ? await choose(critic) : null,
    maxTokens: options.maxTokens ?? defaultMaxTokens(instructions[0].known?.scorer),
  };
  await set.runJob(
    (request) => buildRows(plan, { ...request, done: set.rows, sql }),
    options.reuse,
  );
}

async function readInstructions(
  file: string,
  options: BuildOptions,
  sql: SqlSandbox,
): Promise<Instruction[]> {
  const table = await readInstructionTable(await readSourceFile(file), options);
  const read = await instructionsIn(table, options, sql);
  const { instructions, mapping, answers, problems, notices } = read;
  const use = {
    targets: `; targets from ${quote(mapping.target ?? '')}, scorer ${mapping.scorer}`,
    drafts: `; answers to improve from ${quote(mapping.target ?? '')}`,
    ignore: '',
  }[answers];
  const count = plural(instructions.length, 'instruction');
  const summary = `${basename(file)}: ${count} from ${quoteAll(mapping.input)}${use}.`;
  printLine([summary, ...notices, ...truncateList(problems)].join('\n'));
  const bad = `${basename(file)} has ${plural(problems.length, 'bad row')}`;
  if (instructions.length === 0) throw badInput(`${bad} and no good one. Correct the file.`);
  if (problems.length === 0 || options.skipBadRows) return instructions;
  throw badInput(`${bad}. Correct the file, or go on with --skip-bad-rows.`);
}

async function score(path: string, options: TuneOptions & { model: string }): Promise<void> {
  const set = await DataSetFile.open(path);
  if (!set.rows.some(ROW_VIEWS.revised.has)) {
    throw badInput(`${path} has no revised row to score. Build from a run that reflects.`);
  }
  const choice = await modelChooser(options)(options.model);
  await set.runJob((request) => scoreRows(set.rows, choice, request));
  printCounts(set.rows, options);
}

async function exportRows(
  path: string,
  options: TuneOptions & { format?: string[]; out?: string; selected?: boolean },
): Promise<void> {
  const { format: asked, out = dirname(path), selected = false, holdOut = false } = options;
  const { rows } = await DataSetFile.open(path);
  const { revised, scored } = countRows(rows);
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

async function loss(path: string, options: TuneOptions & { model: string[] }): Promise<void> {
  const set = await DataSetFile.open(path);
  const rows = (): Row[] => lossRows(set.rows, options.holdOut ?? false);
  if (rows().length === 0) {
    const which = options.holdOut ? 'held-out ' : '';
    throw badInput(`${path} has no ${which}revision that is known to be better. Build more rows.`);
  }
  const choices = await Promise.all(options.model.map(modelChooser(options)));
  if (!(await set.runJob((request) => measureLosses(rows(), choices, request)))) return;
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

function printCounts(rows: Row[], { json }: TuneOptions): void {
  const counts = countRows(rows);
  if (json) return printJson(counts);
  const lines = Object.entries(counts).map(([view, n]) => [
    ROW_VIEWS[view as RowView].label,
    `${n}`,
  ]);
  printBlocks([aligned(lines)]);
}

/** A data set on disk. Each save replaces the file whole, so a crash cannot leave half a row. */
class DataSetFile {
  private readonly path: string;
  private readonly byId: Map<string, Row>;

  private constructor(path: string, rows: Row[]) {
    this.path = path;
    this.byId = new Map(rows.map((row) => [row.id, row]));
  }

  static async open(path: string): Promise<DataSetFile> {
    return new DataSetFile(path, await readRows(await readSourceFile(path)));
  }

  static async openOrCreate(path: string): Promise<DataSetFile> {
    return existsSync(path) ? DataSetFile.open(path) : new DataSetFile(path, []);
  }

  get rows(): Row[] {
    return [...this.byId.values()];
  }

  /** A row that is there already keeps its edits and its scores. */
  add(rows: Row[]): Promise<void> {
    return this.put(rows.filter(({ id }) => !this.byId.has(id)));
  }

  /** Runs a job on the rows until it ends or Ctrl+C pauses it, and returns whether it finished. */
  async runJob(
    work: (request: JobRequest) => Promise<JobEnding>,
    reuse?: string,
  ): Promise<boolean> {
    const pause = new AbortController();
    process.once('SIGINT', () => pause.abort());
    const ending = await work({
      loadModels: modelLoader(reuse),
      signal: pause.signal,
      onProgress: showProgress,
      save: (rows) => this.put(rows),
    });
    clearStatus();
    if (ending === 'finished') return true;
    printLine('Paused. The same command resumes.');
    process.exitCode = 130;
    return false;
  }

  private put(rows: Row[]): Promise<void> {
    for (const row of rows) this.byId.set(row.id, row);
    checkRowCount(this.byId.size);
    return writeInto(dirname(this.path), basename(this.path), writeRows(this.rows));
  }
}
