import { statSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { GRID_SETTINGS, type Grid } from '../src/lab/experiments/arms.ts';
import { summaryNotes, summaryRows } from '../src/lab/experiments/exports/describe.ts';
import {
  planExperiment,
  type ExperimentRequest,
  type Questions,
} from '../src/lab/experiments/plan.ts';
import { runExperiment } from '../src/lab/experiments/runner.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { flagOf } from '../src/lab/runs/export.ts';
import { TASKS } from '../src/lab/tasks/index.ts';
import { isArchiveName } from '../src/reflection/retrieval/documents/document.ts';
import { BUDGET_KINDS, DEFAULT_SETTINGS, FEEDBACKS, SIGNALS } from '../src/reflection/settings.ts';
import { STRATEGIES } from '../src/reflection/strategies/index.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../src/reflection/tools/sql.ts';
import { aligned } from '../src/lab/runs/labels.ts';
import { checkCalibration, loadCalibration } from './files.ts';
import { modelChooser } from './model-loader.ts';
import {
  gpuOption,
  listOf,
  oneOf,
  parseBudget,
  parseMaxTokens,
  parseRounds,
  parseSamples,
  parseThinking,
  parseThreshold,
  precisionOption,
} from './options.ts';
import { addQuestionOptions, loadQuestions, type QuestionOptions } from './questions.ts';
import { readReferences, referenceOption } from './references.ts';
import {
  addItemOptions,
  addOutputOptions,
  commonRequest,
  executeRun,
  listIds,
  type RunCommandOptions,
} from './run-command.ts';
import { ExperimentDirectory } from './run-directory.ts';
import { printBlocks, printJson, printLine } from './terminal.ts';

interface RunOptions extends RunCommandOptions, QuestionOptions, Omit<Grid, 'maxTokens'> {
  file?: string;
  model: string[];
  strategy: string[];
  calibration?: string;
}

type GivenOptions = Omit<RunOptions, 'reference'> & { reference?: string[] };

const TABLE = /^hf:|\.(?:[ct]sv|jsonl?|ndjson|xlsx|parquet)$/i;

export function addRunCommand(program: Command): void {
  const command = program.command('run');
  const file = new Option('--file <file>', 'your own questions: a file, or hf:OWNER/NAME');
  addItemOptions(command, TASKS, file)
    .requiredOption('--model <list>', 'hub ids or folders', listOf(String))
    .option(
      '--critic <model>',
      'the model that reviews and judges; each reviews itself unless given',
    )
    .addOption(precisionOption())
    .addOption(gpuOption())
    .option('--strategy <list>', `${listIds(STRATEGIES)}; none always runs`, listOf(String), [
      'auto',
    ])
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
    .option('--max-tokens <n>', 'the most tokens in one answer', parseMaxTokens);
  addOutputOptions(command);
  const reference = referenceOption(
    'to look doubtful facts up in, or the translations of a text --file',
  );
  addQuestionOptions(command, reference).action(async (options: GivenOptions) => {
    const sql = createSqlSandbox();
    await run(options, sql).finally(() => sql.close());
  });
}

/** Beside a text file of sentences, the first reference that is a document holds their translations. */
function translationsIn({ file, reference = [] }: GivenOptions): string | undefined {
  if (!file || TABLE.test(file)) return undefined;
  return reference.find(
    (path) => !isArchiveName(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  );
}

async function run(given: GivenOptions, sql: SqlSandbox): Promise<void> {
  const options = { ...given, reference: translationsIn(given) };
  const { files, shelf } = await readReferences(
    given.reference?.filter((path) => path !== options.reference),
  );
  const requested = await planExperiment(await requestOf(options), sql);
  if (shelf) requested.references = files.map(({ name, id }) => ({ name, id }));
  if (shelf && !options.strategy.includes('auto')) {
    printLine('Only the strategy auto looks things up, so --reference changes nothing.');
  }
  for (const name of GRID_SETTINGS) {
    if (options[name] && !requested.arms.some(({ settings }) => name in settings)) {
      printLine(`None of these strategies uses --${flagOf(name)}, so it changes nothing.`);
    }
  }

  const { plan, results, complete } = await executeRun(requested, options, {
    Directory: ExperimentDirectory,
    run: (experiment, request) => runExperiment({ ...request, experiment, sql, shelf }),
    checkGenerator({ info }) {
      const [calibration] = requested.calibrations ?? [];
      // A model's precision may be known only once it has loaded.
      if (calibration?.model === info.id) checkCalibration(calibration, [info]);
    },
  });

  const summary = summarise(plan, results);
  const { items, databases, arms, ...experiment } = plan;
  if (options.json) return printJson({ ...summary, complete, experiment });
  printBlocks([[summary.verdict.sentence], aligned(summaryRows(summary)), summaryNotes(summary)]);
}

async function requestOf(options: RunOptions): Promise<ExperimentRequest> {
  const models = await Promise.all(options.model.map(modelChooser(options)));
  const calibration = options.calibration ? await loadCalibration(options.calibration) : null;
  if (calibration) checkCalibration(calibration, models);
  return {
    questions: await questionsOf(options),
    ...(await commonRequest(options)),
    models,
    strategies: options.strategy,
    grid: Object.fromEntries(GRID_SETTINGS.map((name) => [name, options[name]])),
    calibrations: calibration ? [calibration] : [],
  };
}

async function questionsOf(options: RunOptions): Promise<Questions> {
  if (options.file) return loadQuestions(options.file, options);
  if (!options.task) throw badInput('There is nothing to run. Give --task or --file.');
  if (options.scorer) {
    throw badInput('A built-in task has its own scorer. Use --scorer with --file.');
  }
  return { task: options.task, level: options.level ?? null };
}
