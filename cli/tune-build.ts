import { basename } from 'node:path';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import type { Precision } from '../src/engine/model.ts';
import { firstLines, plural, quote, quoteAll } from '../src/lab/tasks/files/table.ts';
import { findScorer } from '../src/lab/tasks/scorers/index.ts';
import { SCORER_IDS } from '../src/lab/tasks/task.ts';
import {
  ANSWER_USES,
  instructionsIn,
  readInstructionTable,
  type InstructionChoices,
} from '../src/lab/tuning/files/instructions.ts';
import { experimentRows } from '../src/lab/tuning/from-experiment.ts';
import { MOST_ROWS, type Row } from '../src/lab/tuning/row.ts';
import { teach, type Instruction } from '../src/lab/tuning/teach.ts';
import { DEFAULT_SETTINGS } from '../src/reflection/settings.ts';
import type { SqlSandbox } from '../src/reflection/tools/sql.ts';
import { readSourceFile } from './files.ts';
import { modelChooser, reuseOption } from './model-loader.ts';
import { integerIn, parseMaxTokens, precisionOption } from './options.ts';
import { repeated } from './questions.ts';
import { ExperimentDirectory } from './run-directory.ts';
import { createSqlSandbox } from './sql-sandbox.ts';
import { printLine } from './terminal.ts';
import { RowsFile } from './tune-file.ts';

export interface BuildOptions extends InstructionChoices {
  run?: string;
  file?: string;
  model?: string;
  critic?: string;
  precision?: Precision;
  limit?: number;
  maxTokens?: number;
  header?: boolean;
  skipBadRows?: boolean;
  reuse?: string;
}

export function addBuildOptions(command: Command): Command {
  const answersHelp = "what the file's answers are; guessed from their header unless given";
  return command
    .addOption(
      new Option('--run <folder>', 'a folder that "run --out" wrote').conflicts(['file', 'model']),
    )
    .option('--file <file>', 'instructions: text with one a line, or any file of questions')
    .option('--model <model>', 'the student, which writes the first answers')
    .option('--critic <model>', 'the teacher; the student teaches itself unless given')
    .addOption(precisionOption())
    .option('--limit <n>', 'only the first so many instructions', integerIn(1, MOST_ROWS))
    .option('--max-tokens <n>', 'the most tokens in one answer', parseMaxTokens)
    .option('--input <column>', 'the column of instructions; repeat it to join several', repeated)
    .option('--target <column>', 'the column of answers')
    .addOption(new Option('--answers <use>', answersHelp).choices(ANSWER_USES))
    .addOption(new Option('--scorer <id>', 'how answers are marked').choices(SCORER_IDS))
    .option('--no-header', 'the sheet or CSV file has no header; its columns are 1, 2 ...')
    .option('--skip-bad-rows', 'report bad rows and go on without them')
    .addOption(reuseOption());
}

export async function build(path: string, options: BuildOptions): Promise<Row[]> {
  const set = await RowsFile.openOrBegin(path);
  if (options.run) await set.add(await rowsOfRun(options.run));
  else {
    const sql = createSqlSandbox();
    await teachFile(set, options, sql).finally(() => sql.close());
  }
  return set.rows;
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

async function teachFile(set: RowsFile, options: BuildOptions, sql: SqlSandbox): Promise<void> {
  const { file, model, critic } = options;
  if (!file || !model)
    throw badInput('There is nothing to build from. Give --run, or --file with --model.');
  const instructions = (await readInstructions(file, options, sql)).slice(0, options.limit);
  const choose = modelChooser(options.precision);
  const scorer = instructions[0].known?.scorer;
  const course = {
    name: basename(file),
    instructions,
    student: await choose(model),
    teacher: critic ? await choose(critic) : null,
    maxTokens: options.maxTokens ?? (scorer ? findScorer(scorer) : DEFAULT_SETTINGS).maxTokens,
  };
  await set.carryOut(
    (request) => teach(course, { ...request, done: set.rows, sql }),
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
  printLine([summary, ...notices, ...firstLines(problems)].join('\n'));
  const bad = `${basename(file)} has ${plural(problems.length, 'bad row')}`;
  if (instructions.length === 0) throw badInput(`${bad} and no good one. Mend the file.`);
  if (problems.length === 0 || options.skipBadRows) return instructions;
  throw badInput(`${bad}. Mend the file, or go on with --skip-bad-rows.`);
}
