// The kit's program: the benchmark on Dawn, with no browser.
import { Command } from 'commander';
import { printLine } from '../../cli/terminal.ts';
import { findDawnAdapter } from '../../src/engine/hosts/node/dawn.ts';
import { runCommand } from '../speed/command.ts';
import { addSuiteOptions, printReport } from './options.ts';
import { runSuite } from './suite.ts';

await runCommand(
  addSuiteOptions(new Command('run')).action(async ({ json, ...options }) =>
    printReport(await runSuite(findDawnAdapter, options, printLine), json),
  ),
);
