import { Option, type Command } from 'commander';
import { Fault } from '../src/engine/fault.ts';
import type { Precision } from '../src/engine/model.ts';
import { GRID_SETTINGS, type Grid } from '../src/lab/experiments/arms.ts';
import { summaryNotes, summaryRows } from '../src/lab/experiments/exports/describe.ts';
import { DEFAULT_TASK_ITEMS, planExperiment, type ExperimentRequest, type Questions } from '../src/lab/experiments/plan.ts';
import { runExperiment } from '../src/lab/experiments/runner.ts';
import { summarise, type Summary } from '../src/lab/experiments/summary.ts';
import { flagOf } from '../src/lab/runs/export.ts';
import { TASKS } from '../src/lab/tasks/index.ts';
import { BUDGET_KINDS, DEFAULT_SETTINGS, FEEDBACKS, SIGNALS } from '../src/reflection/settings.ts';
import { STRATEGIES } from '../src/reflection/strategies/index.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../src/reflection/tools/sql.ts';
import { checkCalibration, loadCalibration } from './files.ts';
import { modelChooser, modelLoader, reuseOption } from './model-loader.ts';
import { integerIn, listOf, oneOf, parseBudget, parseMaxTokens, parseRounds, parseSamples, parseThinking, parseThreshold, precisionOption, seedOption } from './options.ts';
import { addQuestionOptions, loadQuestions, type QuestionOptions } from './questions.ts';
import { carryOut, noteShortfall, outOption } from './run-command.ts';
import { RunDirectory } from './run-directory.ts';
import { aligned, printBlocks, printJson, printLine } from './terminal.ts';

interface RunOptions extends QuestionOptions, Omit<Grid, 'maxTokens'> {
  task?: string;
  file?: string;
  level?: number;
  limit?: number;
  model: string[];
  critic?: string;
  precision?: Precision;
  strategy: string[];
  calibration?: string;
  maxTokens?: number;
  seed: number;
  out?: string;
  reuse?: string;
  json?: boolean;
}

export function addRunCommand(program: Command): void {
  const names = (list: readonly { id: string }[]): string => list.map(({ id }) => id).join(', ');
  const limitHelp = `the most items; ${DEFAULT_TASK_ITEMS} of a task, or all of a file, unless given`;
  const command = program
    .command('run')
    .description('find out whether reflection pays; lists are separated by commas')
    .addOption(new Option('--task <name>', names(TASKS)).conflicts('file'))
    .option('--file <file>', 'your own questions: a file, or hf:OWNER/NAME')
    .addOption(
      new Option('--level <n>', "a task's level; all are mixed unless given")
        .argParser(integerIn(1, 99))
        .conflicts('file'),
    )
    .option('--limit <n>', limitHelp, integerIn(1, 1_000_000))
    .requiredOption('--model <list>', 'hub ids or folders', listOf(String))
    .option(
      '--critic <model>',
      'the model that reviews and judges; each reviews itself unless given',
    )
    .addOption(precisionOption())
    .option('--strategy <list>', `${names(STRATEGIES)}; none always runs`, listOf(String), ['auto'])
    .option('--rounds <list>', 'rounds to try, such as 0,1,3', listOf(parseRounds))
    .option(
      '--budget <list>',
      `budgets to try, such as 10%,30%; ${DEFAULT_SETTINGS.budget} unless given`,
      listOf(parseBudget),
    )
    .option(
      '--budget-of <list>',
      'replies (the share to reflect on) or time (extra compute)',
      listOf(oneOf(BUDGET_KINDS)),
    )
    .option(
      '--threshold <list>',
      'fixed thresholds to try, in bits of doubt',
      listOf(parseThreshold),
    )
    .option(
      '--signal <list>',
      `what the gate goes by: ${SIGNALS.join(', ')}`,
      listOf(oneOf(SIGNALS)),
    )
    .option('--samples <list>', 'the most fresh attempts in a vote', listOf(parseSamples))
    .option('--least-thinking <list>', 'the tokens that wait insists on', listOf(parseThinking))
    .option('--most-thinking <list>', 'the tokens that wait allows', listOf(parseThinking))
    .option('--calibration <file>', "the gate's calibration for one of the models")
    .option('--feedback <list>', `for rounds: ${FEEDBACKS.join(', ')}`, listOf(oneOf(FEEDBACKS)))
    .option('--max-tokens <n>', 'the most tokens in one answer', parseMaxTokens)
    .addOption(seedOption())
    .addOption(outOption())
    .addOption(reuseOption())
    .option('--json', 'print the results as JSON');
  addQuestionOptions(command).action(async (options: RunOptions) => {
    const sql = createSqlSandbox();
    await run(options, sql).finally(() => sql.close());
  });
}

async function run(options: RunOptions, sql: SqlSandbox): Promise<void> {
  const plan = await planExperiment(await requestOf(options), sql);
  noteShortfall(plan, options.limit);
  for (const name of GRID_SETTINGS) {
    if (options[name] && !plan.arms.some(({ settings }) => name in settings)) {
      printLine(`None of these strategies uses --${flagOf(name)}, so it changes nothing.`);
    }
  }
  const {
    plan: experiment,
    results,
    complete,
  } = await carryOut(
    plan,
    options.out ? new RunDirectory(options.out) : null,
    modelLoader(options.reuse, ({ info }) => {
      const [calibration] = plan.calibrations ?? [];
      // A model's precision may be known only now.
      if (calibration?.model === info.id) checkCalibration(calibration, [info]);
    }),
    (begun, request) => runExperiment({ ...request, experiment: begun, sql }),
  );
  const summary = summarise(experiment, results);
  const { items, databases, arms, ...settings } = experiment;
  if (options.json) printJson({ ...summary, complete, experiment: settings });
  else printSummary(summary);
}

async function requestOf(options: RunOptions): Promise<ExperimentRequest> {
  const choose = modelChooser(options.precision);
  const models = await Promise.all(options.model.map(choose));
  const calibration = options.calibration ? await loadCalibration(options.calibration) : null;
  if (calibration) checkCalibration(calibration, models);
  return {
    questions: await questionsOf(options),
    limit: options.limit ?? null,
    seed: options.seed,
    models,
    critic: options.critic ? await choose(options.critic) : null,
    strategies: options.strategy,
    grid: Object.fromEntries(GRID_SETTINGS.map((name) => [name, options[name]])),
    calibrations: calibration ? [calibration] : [],
    maxTokens: options.maxTokens ?? null,
  };
}

async function questionsOf(options: RunOptions): Promise<Questions> {
  if (options.file) return loadQuestions(options.file, options);
  if (!options.task)
    throw new Fault('bad-input', 'There is nothing to run. Give --task or --file.');
  if (options.scorer) {
    throw new Fault('bad-input', 'A built-in task has its own scorer. Use --scorer with --file.');
  }
  return { task: options.task, level: options.level ?? null };
}

export function printSummary(summary: Summary): void {
  printBlocks([[summary.verdict.sentence], aligned(summaryRows(summary)), summaryNotes(summary)]);
}
