import { Option, type Command } from 'commander';
import { messageOf } from '../src/engine/fault.ts';
import type { LanguageModel, Precision } from '../src/engine/model.ts';
import type { ExperimentRequest } from '../src/lab/experiments/plan.ts';
import type { RunRequest } from '../src/lab/runs/queue.ts';
import {
  DEFAULT_TASK_ITEMS,
  titleOf,
  type RunEnding,
  type RunPlan,
  type RunResult,
} from '../src/lab/runs/run.ts';
import { modelChooser, modelLoader, reuseOption } from './model-loader.ts';
import { integerIn, seedOption } from './options.ts';
import { RunDirectory, type SavedRun } from './run-directory.ts';
import { clearStatus, printLine, showProgress } from './terminal.ts';

// What the `run` and `probe` commands share: their common options, and the running of a plan.

export interface RunCommandOptions {
  task?: string;
  level?: number;
  limit?: number;
  critic?: string;
  precision?: Precision;
  gpu?: boolean;
  maxTokens?: number;
  seed: number;
  out?: string;
  reuse?: string;
  json?: boolean;
}

/** Adds the options that choose the items. `fileOnly` names the options that only a file takes. */
export function addItemOptions(
  command: Command,
  tasks: readonly { id: string }[],
  file: Option,
  fileOnly: string[] = [],
): Command {
  return command
    .addOption(new Option('--task <name>', listIds(tasks)).conflicts(['file', ...fileOnly]))
    .addOption(file)
    .addOption(
      new Option('--level <n>', "a task's level; all are mixed unless given")
        .argParser(integerIn(1, 99))
        .conflicts('file'),
    )
    .option(
      '--limit <n>',
      `the most items; ${DEFAULT_TASK_ITEMS} of a task, or all of a file, unless given`,
      integerIn(1, 1_000_000),
    );
}

export function addOutputOptions(command: Command): Command {
  return command
    .addOption(seedOption())
    .option('--out <folder>', 'save each item as it ends; the same command then resumes')
    .addOption(reuseOption())
    .option('--json', 'print the results as JSON');
}

export function listIds(list: readonly { id: string }[]): string {
  return list.map(({ id }) => id).join(', ');
}

/** The fields that the requests for an experiment and for a probe have in common. */
export async function commonRequest(
  options: RunCommandOptions,
): Promise<Pick<ExperimentRequest, 'limit' | 'seed' | 'critic' | 'maxTokens'>> {
  const { limit = null, seed, critic, maxTokens = null } = options;
  return { limit, seed, maxTokens, critic: critic ? await modelChooser(options)(critic) : null };
}

interface Execution<Plan extends RunPlan, Result extends RunResult> {
  Directory: new (path: string) => RunDirectory<Plan, Result>;
  run(plan: Plan, request: RunRequest<Result>): Promise<RunEnding>;
  checkGenerator?: (generator: LanguageModel) => void;
}

/** Runs a plan, or what its `--out` folder has left of it, until the end, an error or Ctrl+C. */
export async function executeRun<Plan extends RunPlan, Result extends RunResult>(
  requested: Plan,
  { limit = 0, out, reuse }: RunCommandOptions,
  { Directory, run, checkGenerator }: Execution<Plan, Result>,
): Promise<SavedRun<Plan, Result> & { complete: boolean }> {
  if (requested.items.length < limit) {
    printLine(
      `${titleOf(requested)} has only ${requested.items.length} items, so all of them run.`,
    );
  }
  const directory = out ? new Directory(out) : null;
  const unlock = await directory?.lock();
  try {
    const { plan, results } = (await directory?.begin(requested)) ?? {
      plan: requested,
      results: [],
    };
    if (results.length > 0) printLine(`Resuming: ${results.length} items are done already.`);

    const pause = new AbortController();
    process.once('SIGINT', () => pause.abort());
    const ending = await run(plan, {
      finished: [...results],
      loadModels: modelLoader(reuse, checkGenerator),
      signal: pause.signal,
      onProgress: showProgress,
      async save(item) {
        await directory?.save(item);
        results.push(item.result);
      },
    }).catch((error: unknown) => {
      // Without a folder, throwing would lose the results so far.
      if (directory || results.length === 0) throw error;
      printLine(`error: ${messageOf(error)}`);
      return 'failed';
    });

    clearStatus();
    if (ending !== 'finished') {
      printLine(
        directory ? 'Paused. The same command resumes.' : 'Stopped. --out would let it resume.',
      );
      process.exitCode = ending === 'paused' ? 130 : 1;
    }
    return { plan, results, complete: ending === 'finished' };
  } finally {
    unlock?.();
  }
}
