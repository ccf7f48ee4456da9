import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import {
  assess,
  kindHeading,
  kindSentences,
  type KindReport,
} from '../src/lab/experiments/calibration/assess.ts';
import {
  draftsOf,
  type CalibrationRequest,
  type RunDraft,
} from '../src/lab/experiments/calibration/calibrate.ts';
import type { ItemResult } from '../src/lab/experiments/experiment.ts';
import { EXPERIMENT_FOLDER } from '../src/lab/experiments/folder.ts';
import { itemFileName, ITEMS_FOLDER } from '../src/lab/runs/folder.ts';
import { modelName } from '../src/lab/runs/labels.ts';
import { titleOf } from '../src/lab/runs/run.ts';
import { shippedFor, writeCalibration } from '../src/reflection/gate/calibration.ts';
import type { Trace } from '../src/reflection/trace.ts';
import { writeInto } from './files.ts';
import { ExperimentDirectory } from './run-directory.ts';
import { stripControls, printJson, printLine } from './terminal.ts';

interface CalibrateOptions {
  labels: boolean;
  fresh?: boolean;
  model?: string;
  out?: string;
  json?: boolean;
}

export interface GatheredDrafts extends Pick<
  CalibrationRequest,
  'model' | 'precision' | 'weightsChecksum' | 'source'
> {
  drafts: RunDraft[];
}

export function addCalibrateCommand(program: Command): void {
  program
    .command('calibrate')
    .argument('<folders...>', 'folders that "run --out" wrote')
    .option('--no-labels', 'keep the weights and calibrate to a rate, not to a probability')
    .option('--fresh', 'fit from zero, not from the shipped weights')
    .option('--model <id>', 'which model, where the runs hold several')
    .option('--out <file>', 'write the calibration to this file')
    .option('--json', 'print the calibration and its figures as JSON')
    .action(calibrateRuns);
}

/** The plain drafts of one model at one precision. A prompt that several runs share counts once. */
export async function gatherDrafts(paths: string[], only?: string): Promise<GatheredDrafts> {
  const byPrompt = new Map<string, RunDraft>();
  const models = new Set<string>();
  const titles = new Set<string>();
  for (const path of paths) {
    const run = await new ExperimentDirectory(path).open();
    if (!run) {
      throw badInput(
        `${path} holds no ${EXPERIMENT_FOLDER.planFile}. Give a folder that "run --out" wrote.`,
      );
    }
    const { plan: experiment, results } = run;
    const parse = EXPERIMENT_FOLDER.itemParser(experiment);
    const plainTrace = async (result: ItemResult): Promise<Trace> => {
      const name = itemFileName(result);
      return parse(name, await readFile(join(path, ITEMS_FOLDER, name), 'utf8')).traces[0];
    };
    for (const [index, choice] of experiment.models.entries()) {
      if (only !== undefined && modelName(choice) !== only) continue;
      for (const draft of await draftsOf({ experiment, results }, index, plainTrace)) {
        byPrompt.set(draft.result.prompt, draft);
        models.add(`${modelName(choice)} at ${draft.result.generator.precision}`);
        titles.add(titleOf(experiment));
      }
    }
  }
  if (models.size === 0) {
    throw badInput(
      only === undefined
        ? 'No item of these runs has finished yet. Resume them first.'
        : `These runs hold no draft by ${only}. Give --model as it was given to "run".`,
    );
  }
  if (models.size > 1) {
    throw badInput(
      `A calibration is for one model at one precision, and these runs hold ${[...models].join(' and ')}. Give fewer folders, or --model.`,
    );
  }
  const drafts = [...byPrompt.values()];
  const { id: model, precision, weightsChecksum } = drafts[0].result.generator;
  return { drafts, model, precision, weightsChecksum, source: [...titles].join('; ') };
}

async function calibrateRuns(paths: string[], options: CalibrateOptions): Promise<void> {
  const { labels, fresh, out } = options;
  if (fresh && !labels)
    throw badInput('--fresh fits new weights, which takes labels. Drop one of the two.');
  const { drafts, ...names } = await gatherDrafts(paths, options.model);
  const prior = shippedFor({ ...names, id: names.model });
  const { calibration, kinds } = assess(drafts, { ...names, labels, fresh, prior });
  if (out) await writeInto(dirname(out), basename(out), writeCalibration(calibration));
  if (options.json) return printJson({ calibration, kinds });
  const blocks = [`${names.model} at ${names.precision}`, ...kinds.map(describe)];
  process.stdout.write(`${stripControls(blocks.join('\n\n'))}\n`);
  printLine(out ? `Wrote ${out}.` : 'Nothing was saved: --out FILE writes the calibration.');
}

function describe(report: KindReport): string {
  const { fitted } = report;
  const errors = fitted && [
    `Calibration error ${fitted.ece.toFixed(3)}, Brier score ${fitted.brier.toFixed(3)}.`,
    'Figures of the fit are out of fold, with 95% intervals.',
  ];
  return [kindHeading(report), ...kindSentences(report), ...(errors ?? [])].join('\n  ');
}
