import type { Command } from 'commander';
import { integerIn, oneOf } from '../../cli/options.ts';
import { printJson } from '../../cli/terminal.ts';
import { describeReport, failuresOf, type GpuReport } from './report.ts';
import { SHAPES } from './shapes.ts';

/** The options of `npm run bench:gpu` and of the kit. */
export function addSuiteOptions(command: Command): Command {
  const shapes = Object.keys(SHAPES);
  return command
    .description('checks, counts and times the WebGPU kernels on seeded weights')
    .option(
      '--shape <shape>',
      `${shapes.join(', ')}; 3b unless given, or 135m at f32`,
      oneOf(shapes),
    )
    .option('--precision <precision>', 'f32, q8 or q4', oneOf(['f32', 'q8', 'q4']), 'q4')
    .option('--rounds <n>', 'timed rounds', integerIn(1, 1000), 3)
    .option('--no-checks', 'leave out the checks against the reference')
    .option('--time-software', 'time a software adapter too, which only tests the benchmark')
    .option('--json', 'print {msPerToken, traffic, ...} in place of the tables');
}

export function printReport(report: GpuReport, isJson?: boolean): void {
  if (isJson) printJson(report);
  else console.log(describeReport(report));
  if (failuresOf(report).length > 0) process.exitCode = 1;
}
