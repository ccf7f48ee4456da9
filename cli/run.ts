import { Option, type Command } from 'commander';
import { flagOf } from '../src/formats/results/repeat.ts';
import { GRID_SETTINGS, type Grid } from '../src/lab/experiment/arms.ts';
import { titleOf, type ItemResult, type ModelChoice } from '../src/lab/experiment/experiment.ts';
import { modelName } from '../src/lab/experiment/labels.ts';
import {
  DEFAULT_TASK_ITEMS,
  planExperiment,
  type ExperimentRequest,
  type Questions,
} from '../src/lab/experiment/plan.ts';
import type { RunProgress } from '../src/lab/queue.ts';
import { runExperiment, type RunRequest } from '../src/lab/experiment/runner.ts';
import { summarise } from '../src/lab/experiment/summary.ts';
import type { SqlSandbox } from '../src/lab/sql.ts';
import { TASKS } from '../src/lab/tasks/index.ts';
import { Fault } from '../src/reflection/fault.ts';
import type { Calibration } from '../src/reflection/gate/calibration.ts';
import type { LanguageModel, Precision } from '../src/reflection/model.ts';
import { BUDGET_KINDS, DEFAULT_SETTINGS, FEEDBACKS, SIGNALS } from '../src/reflection/settings.ts';
import { STRATEGIES } from '../src/reflection/strategies/index.ts';
import { checkCalibration, loadCalibration } from './calibration-file.ts';
import { loadNativeModel, nameModel } from './native-model.ts';
import {
  integerIn,
  listOf,
  oneOf,
  parseBudget,
  parseMaxTokens,
  parseRounds,
  parseSamples,
  parseThinking,
  parseThreshold,
  precisionOption,
  seedOption,
} from './options.ts';
import { addQuestionOptions, loadQuestions, type QuestionOptions } from './question-source.ts';
import { reusing } from './reuse.ts';
import { RunDirectory } from './run-directory.ts';
import { createSqlSandbox } from './sql-sandbox.ts';
import { printSummary } from './summary-table.ts';
import { clearStatus, printJson, printLine, showLoading, showStatus } from './terminal.ts';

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
    .option('--out <folder>', 'save each item as it ends; the same command then resumes')
    .option('--reuse <folder>', 'keep all that the models write there, and never compute it twice')
    .option('--json', 'print the results as JSON');
  addQuestionOptions(command).action(async (options: RunOptions) => {
    const sql = createSqlSandbox();
    await run(options, sql).finally(() => sql.close());
  });
}

async function run(options: RunOptions, sql: SqlSandbox): Promise<void> {
  const plan = await planExperiment(await requestOf(options), sql);
  if (options.limit && plan.items.length < options.limit) {
    printLine(`${titleOf(plan)} has only ${plan.items.length} items, so all of them run.`);
  }
  for (const name of GRID_SETTINGS) {
    if (options[name] && !plan.arms.some(({ settings }) => name in settings)) {
      printLine(`None of these strategies uses --${flagOf(name)}, so it changes nothing.`);
    }
  }
  const directory = options.out ? new RunDirectory(options.out) : null;
  const saved = await directory?.begin(plan);
  const experiment = saved?.experiment ?? plan;
  const results: ItemResult[] = [...(saved?.results ?? [])];
  if (results.length > 0) printLine(`Resuming: ${results.length} items are done already.`);
  if (experiment.appVersion !== plan.appVersion) {
    printLine(
      `Version ${experiment.appVersion} began this run. Its prompts and scorers may differ.`,
    );
  }

  const pause = new AbortController();
  process.once('SIGINT', () => pause.abort());
  const ending = await runExperiment({
    experiment,
    finished: saved?.results ?? [],
    loadModels: modelLoader(experiment.calibrations?.[0], options.reuse),
    sql,
    signal: pause.signal,
    onProgress: showProgress,
    async save(item) {
      await directory?.save(item);
      results.push(item.result);
    },
  });
  clearStatus();

  const summary = summarise(experiment, results);
  const { items, databases, arms, ...settings } = experiment;
  if (options.json)
    printJson({ ...summary, complete: ending === 'finished', experiment: settings });
  else printSummary(summary);
  if (ending === 'paused') {
    printLine(
      directory ? 'Paused. The same command resumes.' : 'Stopped. --out would let it resume.',
    );
    process.exitCode = 130;
  }
}

async function requestOf(options: RunOptions): Promise<ExperimentRequest> {
  const { precision = null } = options;
  const choose = async (model: string): Promise<ModelChoice> => ({
    ...(await nameModel(model)),
    device: 'cpu',
    precision,
  });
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

/** The critic is loaded once, and serves as the generator too where they are the same. */
function modelLoader(calibration?: Calibration, reuse?: string): RunRequest['loadModels'] {
  const load = async (choice: ModelChoice): Promise<LanguageModel> => {
    const model = await loadNativeModel({
      model: modelName(choice),
      precision: choice.precision,
      onProgress: showLoading(modelName(choice)),
    });
    return reuse ? reusing(model, reuse) : model;
  };
  let critic: LanguageModel | undefined;
  return async (choice, criticChoice) => {
    if (criticChoice) critic ??= await load(criticChoice);
    const isCritic = criticChoice && modelName(criticChoice) === modelName(choice);
    const generator = isCritic ? critic! : await load(choice);
    // A model's precision may be known only now.
    if (calibration?.model === choice.id) checkCalibration(calibration, [generator.info]);
    return { generator, critic: critic ?? generator };
  };
}

function showProgress({ done, total, msLeft }: RunProgress): void {
  const seconds = Math.round((msLeft ?? 0) / 1000);
  const left = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  showStatus('Running:', `${done} of ${total} items${msLeft ? `, about ${left} left` : ''}`);
}
