import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { EXPORTS } from '../src/lab/experiments/exports/formats.ts';
import { EXPERIMENT_FOLDER } from '../src/lab/experiments/folder.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { otlpChunks, SPANS_FILE, type TraceRecord } from '../src/lab/insights/otel.ts';
import { PROBE_EXPORTS } from '../src/lab/probes/exports.ts';
import { PROBE_FOLDER } from '../src/lab/probes/format.ts';
import { summariseProbe, summariseWrongForAll } from '../src/lab/probes/summary.ts';
import type { ExportFormat } from '../src/lab/runs/export.ts';
import type { RunPlan, RunResult } from '../src/lab/runs/run.ts';
import { writeInto } from './files.ts';
import {
  ExperimentDirectory,
  ProbeDirectory,
  RunDirectory,
  type SavedRun,
} from './run-directory.ts';
import { stripControls, printLine } from './terminal.ts';

interface ExportOptions {
  format: string;
  out?: string;
  wrongForAll?: boolean;
  withText?: boolean;
}

const SPANS = 'otel';
const NEEDS_SELF = '--wrong-for-all needs the folder of a "probe --self". Drop it for this one.';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .argument('<folder>', 'a folder that "run --out" or "probe --out" wrote')
    .addOption(
      new Option('--format <id>', 'what to write')
        .choices([...new Set([...EXPORTS, ...PROBE_EXPORTS].map(({ id }) => id)), SPANS])
        .makeOptionMandatory(),
    )
    .option('--out <folder>', "where to write; the run's own exports folder unless given")
    .option('--wrong-for-all', 'of a probe with --self, count only what every model got wrong')
    .option('--with-text', `with --format ${SPANS}, include the prompts and answers`)
    .action(exportFolder);
}

async function exportFolder(path: string, options: ExportOptions): Promise<void> {
  const { wrongForAll } = options;
  if (existsSync(join(path, PROBE_FOLDER.planFile))) {
    return exportRun(new ProbeDirectory(path), options, PROBE_EXPORTS, (probe, results) => {
      if (wrongForAll && probe.reflection !== 'self') throw badInput(NEEDS_SELF);
      return (wrongForAll ? summariseWrongForAll : summariseProbe)(probe, results);
    });
  }
  if (wrongForAll) throw badInput(NEEDS_SELF);
  return exportRun(new ExperimentDirectory(path), options, EXPORTS, summarise);
}

async function exportRun<Plan extends RunPlan, Result extends RunResult, Figures>(
  directory: RunDirectory<Plan, Result>,
  options: ExportOptions,
  formats: readonly ExportFormat<Plan, Result, Figures>[],
  summaryOf: (plan: Plan, results: Result[]) => Figures,
): Promise<void> {
  const { out = join(directory.path, 'exports'), withText = false } = options;
  const save = async (name: string, text: string | AsyncIterable<string>): Promise<void> => {
    await writeInto(out, name, text);
    process.stdout.write(`${stripControls(join(out, name))}\n`);
  };

  if (options.format === SPANS) {
    if (options.wrongForAll) throw badInput('Spans cover every item. Drop --wrong-for-all.');
    const { plan } = await openWithResults(directory);
    async function* records(): AsyncGenerator<TraceRecord> {
      for await (const { traces } of directory.items(plan))
        yield* traces.map((trace) => ({ trace }));
    }
    return save(SPANS_FILE, otlpChunks(records(), { withText }));
  }

  if (withText) throw badInput(`--with-text is for --format ${SPANS} only. Drop it.`);
  const format = formats.find(({ id }) => id === options.format);
  if (!format) {
    const known = [...formats.map(({ id }) => id), SPANS].join(', ');
    throw badInput(
      `This folder's results cannot be written as ${options.format}. Choose among ${known}.`,
    );
  }
  const { plan, results } = await openWithResults(directory);
  for (const { name, text } of await format.files(plan, results, summaryOf(plan, results))) {
    await save(name, text);
  }
}

async function openWithResults<Plan extends RunPlan, Result extends RunResult>(
  directory: RunDirectory<Plan, Result>,
): Promise<SavedRun<Plan, Result>> {
  const { path } = directory;
  const saved = await directory.open();
  if (!saved) {
    throw badInput(
      `${path} holds no ${EXPERIMENT_FOLDER.planFile}. Give a folder that "second-thought run --out" or "probe --out" wrote.`,
    );
  }
  const done = saved.results.length;
  const total = saved.plan.models.length * saved.plan.items.length;
  if (done === 0) throw badInput(`No item in ${path} has finished yet. Resume the run first.`);
  if (done < total) printLine(`Only ${done} of ${total} items are done.`);
  return saved;
}
