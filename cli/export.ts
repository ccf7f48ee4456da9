import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { EXPORTS } from '../src/lab/experiments/exports/formats.ts';
import { EXPERIMENT_FILE } from '../src/lab/experiments/folder.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { otlpChunks, SPANS_FILE, type TraceRecord } from '../src/lab/insights/otel.ts';
import { PROBE_EXPORTS } from '../src/lab/probes/exports.ts';
import { PROBE_FILE } from '../src/lab/probes/format.ts';
import type { Probe, ProbeResult } from '../src/lab/probes/probe.ts';
import {
  summariseProbe,
  summariseWrongForAll,
  type ProbeSummary,
} from '../src/lab/probes/summary.ts';
import type { ExportFile, ExportFormat } from '../src/lab/runs/export.ts';
import type { Finished, RunPlan } from '../src/lab/runs/run.ts';
import { writeInto } from './files.ts';
import { ProbeDirectory } from './probe-directory.ts';
import { RunDirectory, type PlanDirectory, type Saved } from './run-directory.ts';
import { inert, printLine } from './terminal.ts';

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
    .description('write the results of a run or a probe as a report, tables, charts or spans')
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
  const { format, out = join(path, 'exports'), wrongForAll, withText = false } = options;
  const isProbe = existsSync(join(path, PROBE_FILE));
  if (wrongForAll && !isProbe) throw badInput(NEEDS_SELF);
  if (format === SPANS) {
    if (wrongForAll) throw badInput(`Spans cover every item. Drop --wrong-for-all.`);
    const records = isProbe
      ? await recordsOf(path, new ProbeDirectory(path))
      : await recordsOf(path, new RunDirectory(path));
    return save(out, SPANS_FILE, otlpChunks(records, { withText }));
  }
  if (withText) throw badInput(`--with-text is for --format ${SPANS} only. Drop it.`);
  const figuresOf = wrongForAll ? narrowed : summariseProbe;
  const files = await (isProbe
    ? filesOf(path, new ProbeDirectory(path), pick(PROBE_EXPORTS, format), figuresOf)
    : filesOf(path, new RunDirectory(path), pick(EXPORTS, format), summarise));
  for (const { name, text } of files) await save(out, name, text);
}

async function save(
  out: string,
  name: string,
  text: string | AsyncIterable<string>,
): Promise<void> {
  await writeInto(out, name, text);
  process.stdout.write(`${inert(join(out, name))}\n`);
}

function narrowed(probe: Probe, results: ProbeResult[]): ProbeSummary {
  if (probe.reflection !== 'self') throw badInput(NEEDS_SELF);
  return summariseWrongForAll(probe, results);
}

function pick<Format extends { id: string }>(formats: readonly Format[], asked: string): Format {
  const format = formats.find(({ id }) => id === asked);
  if (format) return format;
  const known = formats.map(({ id }) => id).join(', ');
  throw badInput(
    `This folder's results cannot be written as ${asked}. Choose among ${known}, ${SPANS}.`,
  );
}

async function filesOf<P extends RunPlan, F extends Finished, Figures>(
  path: string,
  directory: PlanDirectory<P, F>,
  format: ExportFormat<P, F['result'], Figures>,
  figuresOf: (plan: P, results: F['result'][]) => Figures,
): Promise<ExportFile[]> {
  const { plan, results } = await openFinished(path, directory);
  return format.files(plan, results, figuresOf(plan, results));
}

async function recordsOf<P extends RunPlan, F extends Finished>(
  path: string,
  directory: PlanDirectory<P, F>,
): Promise<AsyncIterable<TraceRecord>> {
  const { plan } = await openFinished(path, directory);
  return (async function* () {
    for await (const trace of directory.traces(plan)) yield { trace };
  })();
}

async function openFinished<P extends RunPlan, F extends Finished>(
  path: string,
  directory: PlanDirectory<P, F>,
): Promise<Saved<P, F>> {
  const saved = await directory.open();
  if (!saved) {
    throw badInput(
      `${path} holds no ${EXPERIMENT_FILE}. Give a folder that "second-thought run --out" or "probe --out" wrote.`,
    );
  }
  const { plan, results } = saved;
  if (results.length === 0) {
    throw badInput(`No item in ${path} has finished yet. Resume the run first.`);
  }
  const total = plan.models.length * plan.items.length;
  if (results.length < total) printLine(`Only ${results.length} of ${total} items are done.`);
  return saved;
}
