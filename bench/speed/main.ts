// Times the app's engine beside each baseline, in one run. docs/results.md has the method.
// Usage: npm run bench -- [--only NAMES] [--rounds N] [--gguf FILE]... [--llama-cpp DIR] [--json]
import { Command } from 'commander';
import { integerIn, listOf, oneOf } from '../../cli/options.ts';
import { printJson, printLine } from '../../cli/terminal.ts';
import { messageOf } from '../../src/engine/fault.ts';
import { describeMachine, ggufOption, runCommand } from './command.ts';
import { obtainGguf, type Tools } from './gguf-files.ts';
import { measureGgufRows, type GgufResult } from './gguf-rows.ts';
import { measureOwnRows, type OwnOptions } from './own-rows.ts';
import {
  GGUF_MODELS,
  GGUF_ROUNDS,
  GGUF_ROWS,
  MODEL,
  OWN_ROWS,
  ROW_NAMES,
  type GgufRowName,
  type OwnRowName,
  type RowName,
} from './plan.ts';
import { faultsOf, printReport, ratiosOf, type Report } from './report.ts';
import { findTool, HOW_TO_GET, llamaCppOption } from './runtimes/llama-cpp.ts';

interface Options extends OwnOptions, Tools {
  only?: RowName[];
  gguf?: string[];
  json?: boolean;
}

type Skip = (reason: string) => void;

async function run(options: Options): Promise<void> {
  const began = performance.now();
  const names = options.only ?? ROW_NAMES;
  const skipped: string[] = [];
  const skip: Skip = (reason) => {
    skipped.push(reason);
    printLine(reason);
  };
  const ggufNames = names.filter((name): name is GgufRowName => name in GGUF_ROWS);
  const ownNames = names.filter((name): name is OwnRowName => name in OWN_ROWS);
  const results = await measureFiles(ggufNames, options, skip);
  const own = ownNames.length > 0 ? await measureOwnRows(ownNames, options) : null;
  const rows = [...results.flatMap((result) => result.rows), ...(own?.rows ?? [])];
  if (rows.length === 0) throw new Error('Nothing could be measured.');

  const report: Report = {
    ratios: ratiosOf(rows),
    browser: results[0]?.browser,
    ...own,
    rows,
    files: results.map((result) => result.file),
    skipped,
    machine: describeMachine(),
    seconds: Math.round((performance.now() - began) / 1000),
  };
  if (options.json) printJson(report);
  else printReport(report);
  const faults = faultsOf(report);
  if (faults.length > 0) throw new Error(faults.join(' '));
}

async function measureFiles(
  wanted: GgufRowName[],
  options: Options,
  skip: Skip,
): Promise<GgufResult[]> {
  const server = findTool('llama-server', options.llamaCpp);
  const names = wanted.filter((name) => server || GGUF_ROWS[name].baseline !== 'native');
  if (names.length < wanted.length) {
    skip(`The native rows are skipped, since llama-server was not found. ${HOW_TO_GET}`);
  }
  if (names.length === 0) return [];
  const rounds = options.rounds ?? GGUF_ROUNDS;
  const results: GgufResult[] = [];
  for (const file of options.gguf ?? (await usualFiles(options, skip))) {
    results.push(await measureGgufRows(file, names, { rounds, server }));
  }
  return results;
}

async function usualFiles(tools: Tools, skip: Skip): Promise<string[]> {
  const files: string[] = [];
  for (const model of GGUF_MODELS) {
    try {
      files.push(await obtainGguf(model, tools));
    } catch (error) {
      skip(`${model.checkpoint} is skipped; --gguf can name its file. ${messageOf(error)}`);
    }
  }
  return files;
}

const forOwnRows = `for the rows on ${MODEL}`;

await runCommand(
  new Command('bench')
    .description('times our engine beside wllama, llama.cpp and itself')
    .option('--only <names>', `some of ${ROW_NAMES.join(',')}`, listOf(oneOf(ROW_NAMES)))
    .option('--rounds <n>', "in place of each row's own number", integerIn(1, 1000))
    .addOption(ggufOption('in place of SmolLM2-1.7B and SmolLM3-3B'))
    .addOption(llamaCppOption())
    .option('--python <program>', "runs llama.cpp's converter, if the hub has no file", 'python3')
    .option('--device <device>', `wasm or webgpu, ${forOwnRows}`, oneOf(['wasm', 'webgpu']), 'wasm')
    .option(
      '--precision <precision>',
      `f32, q8 or q4, ${forOwnRows}`,
      oneOf(['f32', 'q8', 'q4']),
      'f32',
    )
    .option('--keep', "keep the browser's copy of that model for the next run")
    .option('--json', 'print {ratios, rows, ...} in place of the table')
    .action(run),
);
