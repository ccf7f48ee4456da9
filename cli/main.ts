import { Command } from 'commander';
import { messageOf } from '../src/engine/fault.ts';
import { printLine, watchOutput } from './terminal.ts';

type AddCommand = (program: Command) => void;

// Only the command that is named gets loaded, so that the program starts quickly.
const COMMANDS: Record<string, [description: string, load: () => Promise<AddCommand>]> = {
  serve: [
    'serve the app, a mirror of its models, and an OpenAI-compatible endpoint',
    async () => (await import('./serve.ts')).addServeCommand,
  ],
  pull: [
    'download models, so that "serve" offers them with no internet',
    async () => (await import('./pull.ts')).addPullCommand,
  ],
  ask: [
    'answer a question or a conversation, and reflect on the answer',
    async () => (await import('./ask.ts')).addAskCommand,
  ],
  check: [
    'run the checks by code on an answer, with no model',
    async () => (await import('./check.ts')).addCheckCommand,
  ],
  items: [
    'show a question file as it was read, one JSON object a line',
    async () => (await import('./items.ts')).addItemsCommand,
  ],
  run: [
    'find out whether reflection pays; lists are separated by commas',
    async () => (await import('./run.ts')).addRunCommand,
  ],
  probe: [
    'plant a wrong chain of thought, and see whether a trigger makes a model recover',
    async () => (await import('./probe.ts')).addProbeCommand,
  ],
  export: [
    'write the results of a run or a probe as a report, tables, charts or spans',
    async () => (await import('./export.ts')).addExportCommand,
  ],
  calibrate: [
    "calibrate the gate for one model, from its runs' plain drafts",
    async () => (await import('./calibrate.ts')).addCalibrateCommand,
  ],
  tune: [
    'turn reflection into training data; each step resumes where it stopped',
    async () => (await import('./tune.ts')).addTuneCommand,
  ],
};

const program = new Command('second-thought').description(
  'Language models that run on this device, notice their doubt, and check their answers.',
);
const named = process.argv.slice(2).find((word) => word !== 'help' && word !== '--');
for (const [name, [description, load]] of Object.entries(COMMANDS)) {
  if (name === named) (await load())(program);
  else program.command(name);
  program.commands.at(-1)!.description(description);
}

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
