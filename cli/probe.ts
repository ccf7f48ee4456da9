import { InvalidArgumentError, Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { hubUrl } from '../src/engine/hosts/node/environment.ts';
import { readProblems, type ProblemOptions } from '../src/lab/probes/files/read.ts';
import { GENERATORS } from '../src/lab/probes/generators/index.ts';
import { planProbe, type Problems, type ProblemSet } from '../src/lab/probes/plan.ts';
import {
  MARKINGS,
  MODES,
  VERDICTS,
  type Marking,
  type Mode,
  type Probe,
  type ProbeModel,
  type Verdict,
} from '../src/lab/probes/probe.ts';
import { PROTOCOL_IDS } from '../src/lab/probes/problem.ts';
import { runProbe } from '../src/lab/probes/runner.ts';
import { scorerOf } from '../src/lab/probes/scoring.ts';
import {
  METRIC_IDS,
  summariseProbe,
  summariseWrongForAll,
  type Metric,
  type Metrics,
  type ProbeArm,
  type ProbedModel,
  type ProbeSummary,
} from '../src/lab/probes/summary.ts';
import { SERIES, trainingPoints } from '../src/lab/probes/training.ts';
import {
  ANSWER_NOW,
  AS_RELEASED,
  DEFAULT_TRIGGERS,
  NO_TRIGGER,
  triggerLabel,
} from '../src/lab/probes/triggers.ts';
import {
  aligned,
  modelLabels,
  modelName,
  percent,
  pValueText,
  range,
  signedPoints,
} from '../src/lab/runs/labels.ts';
import { titleOf } from '../src/lab/runs/run.ts';
import type { Interval } from '../src/lab/statistics.ts';
import { truncateList, type SourceFile } from '../src/lab/tasks/files/table.ts';
import { plural } from '../src/reflection/text/words.ts';
import { createPythonSandbox } from '../src/reflection/tools/python-sandbox.ts';
import type { PythonSandbox } from '../src/reflection/tools/python.ts';
import { readSourceFile } from './files.ts';
import { modelChooser } from './model-loader.ts';
import { gpuOption, listOf, parseMaxTokens, precisionOption } from './options.ts';
import { addReadingOptions, namesDataSet, repeated } from './questions.ts';
import {
  addItemOptions,
  addOutputOptions,
  commonRequest,
  executeRun,
  type RunCommandOptions,
} from './run-command.ts';
import { ProbeDirectory } from './run-directory.ts';
import { printBlocks, printJson, printLine } from './terminal.ts';

interface ProbeOptions extends RunCommandOptions, Omit<ProblemOptions, 'seed'> {
  file?: string[];
  model?: string[];
  series?: string;
  trainingTokens?: number[];
  trigger?: string[];
  self?: boolean;
  wrongForAll?: boolean;
  mode: Mode;
  marking: Marking;
  clean: boolean;
}

const EXPONENTS: Record<string, number> = { K: 3, M: 6, B: 9, T: 12 };

export function addProbeCommand(program: Command): void {
  const triggers = DEFAULT_TRIGGERS.map((trigger) => `"${trigger}"`).join(' ');
  const command = program.command('probe');
  const file = new Option(
    '--file <files...>',
    'files of questions and wrong chains, or hf:OWNER/NAME',
  );
  addItemOptions(command, GENERATORS, file, ['protocol', 'config', 'split', 'decimal'])
    .option('--model <list>', 'hub ids or folders, separated by commas', listOf(String))
    .addOption(
      new Option('--series <id>', 'a ready list of models')
        .choices(SERIES.map(({ id }) => id))
        .conflicts(['model', 'trainingTokens']),
    )
    .option('--training-tokens <list>', 'for each model, or one for all, such as 500B,2T', (list) =>
      list.split(',').map(parseTokens),
    )
    .option('--critic <model>', "judges explicit reflection in the classifier's place")
    .addOption(precisionOption())
    .addOption(gpuOption())
    .option(
      '--trigger <text>',
      `words, or ${NO_TRIGGER}, ${ANSWER_NOW} or ${AS_RELEASED}; repeat it for several (default: ${triggers})`,
      repeated,
    )
    .option('--self', "plant the model's own wrong attempts")
    .option('--wrong-for-all', 'with --self, count only what every model got wrong')
    .addOption(
      new Option(
        '--mode <mode>',
        'plain completion; the same, ended at a loop or a new problem; or the chat template',
      )
        .choices(MODES)
        .default('raw'),
    )
    .addOption(
      new Option('--marking <rule>', "the model's answer by its value, or the paper's rule")
        .choices(MARKINGS)
        .default('value'),
    )
    .option('--no-clean', 'leave out the control in which each trigger follows a right chain')
    .option('--max-tokens <n>', 'after a trigger; as published unless given', parseMaxTokens);
  addOutputOptions(command).addOption(
    new Option('--protocol <id>', "how a file's questions are put and marked").choices(
      PROTOCOL_IDS,
    ),
  );
  addReadingOptions(command).action(async (options: ProbeOptions) => {
    const requested = await planOf(options);
    const python = createPythonSandbox();
    await run(requested, options, python).finally(() => python.close());
  });
}

async function run(requested: Probe, options: ProbeOptions, python: PythonSandbox): Promise<void> {
  const { plan, results, complete } = await executeRun(requested, options, {
    Directory: ProbeDirectory,
    run: (probe, request) => runProbe({ ...request, probe, python }),
  });
  const { wrongForAll = false } = options;
  const summary = (wrongForAll ? summariseWrongForAll : summariseProbe)(plan, results);
  if (!options.json) return printProbe(plan, summary);
  const { items, ...probe } = plan;
  const training = trainingPoints(plan, summary);
  printJson({ ...summary, training, wrongForAll, complete, probe });
}

async function planOf(options: ProbeOptions): Promise<Probe> {
  if (options.wrongForAll && !options.self) {
    throw badInput("--wrong-for-all goes by the models' own attempts. Add --self.");
  }
  const models = await modelsOf(options);
  return planProbe({
    problems: await problemsOf(options),
    ...(await commonRequest(options)),
    models,
    reflection: options.self ? 'self' : 'situational',
    mode: options.mode,
    marking: options.marking,
    triggers: options.trigger ?? DEFAULT_TRIGGERS,
    cleanControl: options.clean,
  });
}

async function problemsOf(options: ProbeOptions): Promise<Problems> {
  if (options.file) return loadProblems(options.file, options);
  if (options.task) return { task: options.task, level: options.level ?? null };
  throw badInput('There is nothing to probe. Give --task or --file.');
}

/** Reads files or a hub data set, and reports on standard error how they were interpreted. */
async function loadProblems(names: string[], options: ProblemOptions): Promise<ProblemSet> {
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
  truncateList(skipped.map(({ row, reason }) => `${row}: ${reason}`)).forEach(printLine);
  return set;
}

async function modelsOf(options: ProbeOptions): Promise<ProbeModel[]> {
  const series = SERIES.find(({ id }) => id === options.series)?.models;
  const names = options.model ?? series?.map(modelName);
  if (!names) throw badInput('No model is chosen. Give --model or --series.');
  const tokens = options.trainingTokens ?? series?.map(({ trainingTokens }) => trainingTokens);
  if (tokens && tokens.length !== 1 && tokens.length !== names.length) {
    throw badInput(
      `--training-tokens has ${tokens.length} figures, and --model has ${names.length}. Give one for each model, or one for all.`,
    );
  }
  const models = await Promise.all(names.map(modelChooser(options)));
  return models.map((model, at) => ({
    ...model,
    ...(tokens && { trainingTokens: tokens[at] ?? tokens[0] }),
  }));
}

function parseTokens(text: string): number {
  const tokens = Number(
    text.trim().replace(/[KMBT]$/i, (unit) => `e${EXPONENTS[unit.toUpperCase()]}`),
  );
  if (Number.isFinite(tokens) && tokens >= 1) return tokens;
  throw new InvalidArgumentError('Give numbers of tokens such as 500B, 2T or 4e12.');
}

type Columns = Record<string, (arm: ProbeArm) => string | number | null>;

const MAX_LABEL_LENGTH = 32;

const METRIC_HEADINGS: Record<Metric, string> = {
  accuracy: 'Accuracy',
  explicitRate: 'Explicit rate',
  explicitAccuracy: 'Explicit accuracy',
  implicitAccuracy: 'Implicit accuracy',
};

const VERDICT_HEADINGS: Record<Verdict, string> = {
  right: 'Right',
  planted: 'Planted answer',
  other: 'Other answer',
  'no-answer': 'No answer',
  threw: 'Python threw',
  'timed-out': 'Python timed out',
};

const METRIC_COLUMNS: Columns = {
  Items: ({ n }) => n,
  ...Object.fromEntries(
    METRIC_IDS.map((id) => [METRIC_HEADINGS[id], (arm: Metrics) => metric(arm, id)]),
  ),
};

const EFFECT_COLUMNS: Columns = {
  'Gain over no trigger': ({ gain }) =>
    gain && withInterval(gain.difference, gain.interval, signedPoints),
  p: ({ gain }) => gain && pValueText(gain.pValue),
  'Right chains': ({ clean }) => clean && clean.n,
  Spoiled: ({ clean }) => clean && withInterval(clean.spoiled, clean.interval, percent),
};

const OUTCOME_COLUMNS: Columns = {
  ...Object.fromEntries(
    VERDICTS.map((id) => [VERDICT_HEADINGS[id], ({ verdicts }: ProbeArm) => verdicts[id] || null]),
  ),
  'Out of tokens': ({ cutOff }) => cutOff || null,
};

/**
 * Prints each model's four metrics, the effect of each trigger, the breakdowns and the outcomes.
 */
function printProbe(probe: Probe, summary: ProbeSummary): void {
  const reflection = probe.reflection === 'self' ? 'self-reflection' : 'situational reflection';
  const which = summary.wrongForAll ? ', on what every model got wrong' : '';
  const labels = modelLabels(probe.models);
  printBlocks([
    [
      `${titleOf(probe)}: ${reflection}${which}, ${probe.mode} mode. Brackets hold 95% intervals.`,
      `Scored by ${scorerOf(probe).scoring}.`,
    ],
    ...summary.models.flatMap((model, at) => {
      const arms = summary.arms.filter(({ modelIndex }) => modelIndex === at);
      const about = [
        `${labels[at]}: ${model.done} of ${plural(probe.items.length, 'item')} done.`,
        ...notesOn(model),
      ];
      return [
        about,
        arms.some(({ n }) => n > 0) ? triggerTable(arms, METRIC_COLUMNS) : [],
        triggerTable(arms, EFFECT_COLUMNS),
        breakdownTable(arms, 'byKind', 'Accuracy by kind'),
        breakdownTable(arms, 'byPlace', 'Accuracy by place'),
        triggerTable(arms, OUTCOME_COLUMNS, '0'),
      ];
    }),
  ]);
}

function notesOn({ tooLong, attempts, surprise, info }: ProbedModel): string[] {
  return [
    attempts &&
      `Its own attempts: ${attempts.wrong} wrong, ${attempts.right} right, ${attempts.unfinished} unfinished.`,
    tooLong > 0 &&
      `Left out: ${plural(tooLong, 'chain')} too long for its window of ${info?.contextLength} tokens.`,
    surprise &&
      `On average the mistake surprised it by ${surprise.bits.toFixed(1)} bits, more than ${percent(surprise.rank)} of the chain's other tokens (${plural(surprise.n, 'chain')}).`,
  ].filter((note) => typeof note === 'string');
}

/** A table with one row for each trigger. Empty columns are left out. */
function triggerTable(arms: ProbeArm[], columns: Columns, blank = ''): string[] {
  const shown = Object.entries(columns).filter(([, cell]) =>
    arms.some((arm) => cell(arm) !== null),
  );
  if (shown.length === 0) return [];
  return aligned([
    ['Trigger', ...shown.map(([heading]) => heading)],
    ...arms.map((arm) => [labelOf(arm), ...shown.map(([, cell]) => String(cell(arm) ?? blank))]),
  ]);
}

/** Every arm of a model has the same items, and so the same slices. */
function breakdownTable(arms: ProbeArm[], by: 'byKind' | 'byPlace', title: string): string[] {
  return aligned([
    [title, 'Items', ...arms.map(labelOf)],
    ...arms[0][by].map(({ name, n }, at) => [
      oneLine(name),
      String(n),
      ...arms.map((arm) => metric(arm[by][at], 'accuracy')),
    ]),
  ]);
}

function metric(metrics: Metrics, id: Metric): string {
  return withInterval(metrics[id], metrics.intervals[id], percent);
}

function withInterval(
  value: number,
  interval: Interval,
  format: (value: number) => string,
): string {
  return `${format(value)} (${range(interval, format)})`.replace(/%(?= to|\))/g, '');
}

function labelOf({ trigger }: ProbeArm): string {
  return triggerLabel(oneLine(trigger));
}

function oneLine(text: string): string {
  const line = text.replaceAll('\n', '\\n').replaceAll('\t', '\\t');
  return line.length > MAX_LABEL_LENGTH ? `${line.slice(0, MAX_LABEL_LENGTH)}…` : line;
}
