import { isServerReference } from '../../engine/external/openai/reference.ts';
import { serverSpec } from '../../store/models/servers.ts';
import { isHubId, splitTag, type ModelSpec } from '../../engine/spec.ts';
import type { FolderFormat } from '../../lab/runs/folder.ts';
import type { RunRequest } from '../../lab/runs/queue.ts';
import type { ModelChoice, RunEnding, RunPlan, RunResult } from '../../lab/runs/run.ts';
import { plural } from '../../reflection/text/words.ts';
import type { RunRow } from '../../store/database.ts';
import type { RunStore } from '../../store/runs/runs.ts';
import { specFor } from '../models/device.svelte.ts';

/** What differs between experiments and probes, for the components that serve both. */
export interface RunKind<
  Plan extends RunPlan = RunPlan,
  Result extends RunResult = RunResult,
  Snapshot = unknown,
> {
  screen: string;
  /** The subcommand that runs one. */
  command: string;
  /** What the interface calls one of its arms. */
  armNoun: string;
  store: RunStore<Plan, Result>;
  nameModel(model: ModelChoice): string;
  /** Runs the unfinished items. */
  run(plan: Plan, request: RunRequest<Result>): Promise<RunEnding>;
  /** Summarises the saved results, and stores the verdict for the list of runs. */
  loadSnapshot(plan: Plan): Promise<Snapshot>;
  loadFolderFormat(): Promise<FolderFormat<Plan, Result>>;
}

/** A run's model as this browser can load it, or null for a local file or folder. */
export function inBrowser(choice: ModelChoice): ModelSpec | null {
  if (isServerReference(choice.id)) return serverSpec(choice.id);
  if (choice.device !== 'cpu') return choice;
  return isHubId(splitTag(choice.id)[0]) ? specFor(choice) : null;
}

export function ranOnCommandLine({ models }: { models: ModelChoice[] }): boolean {
  return models.some((model) => model.device === 'cpu');
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const MAX_NAMED_MODELS = 4;

/** The small line under a run's title. */
export function describeRun(kind: RunKind, row: RunRow): string {
  const { models } = row;
  const parts = [
    models.length > MAX_NAMED_MODELS
      ? plural(models.length, 'model')
      : models.map(kind.nameModel).join(', '),
    plural(row.total / models.length, 'item'),
    plural(row.arms, kind.armNoun),
    DATE_TIME.format(row.createdAt),
    ...(ranOnCommandLine(row) ? ['from the command line'] : []),
  ];
  return parts.join(' · ');
}
