import { Command } from 'commander';
import { messageOf } from '../src/engine/fault.ts';
import { addAskCommand } from './ask.ts';
import { addCalibrateCommand } from './calibrate.ts';
import { addCheckCommand } from './check.ts';
import { addExportCommand } from './export.ts';
import { addItemsCommand } from './items.ts';
import { addProbeCommand } from './probe.ts';
import { addPullCommand } from './pull.ts';
import { addRunCommand } from './run.ts';
import { addServeCommand } from './serve.ts';
import { printLine, watchOutput } from './terminal.ts';
import { addTuneCommand } from './tune.ts';

const program = new Command('second-thought').description(
  'Language models that run on this device, notice their doubt, and check their answers.',
);
addServeCommand(program);
addPullCommand(program);
addAskCommand(program);
addCheckCommand(program);
addItemsCommand(program);
addRunCommand(program);
addProbeCommand(program);
addExportCommand(program);
addCalibrateCommand(program);
addTuneCommand(program);

watchOutput();

// Node's own fetch ignores this variable.
if (process.env.HTTPS_PROXY || process.env.https_proxy) {
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici');
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy: '' }));
}

try {
  await program.parseAsync();
} catch (error) {
  printLine(`error: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`);
  process.exitCode = 1;
}
