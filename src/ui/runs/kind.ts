import { isServerReference } from '../../engine/external/openai/reference.ts';
import { serverSpec } from '../../store/models/servers.ts';
import { isHubId, splitTag, type ModelSpec } from '../../engine/spec.ts';
import type { QueueRequest } from '../../lab/runs/queue.ts';
import type { Finished, ModelChoice, RunPlan, RunResult } from '../../lab/runs/run.ts';
import { plural } from '../../reflection/text/words.ts';
import type { RunRow } from '../../store/database.ts';
import type { RunStore } from '../../store/runs/runs.ts';
import { specFor } from '../models/device.svelte.ts';

/** All that sets experiments and probes apart, for the parts that list, run and show either. */
export interface RunKind<
  Plan extends RunPlan = RunPlan,
  Result extends RunResult = RunResult,
  Findings = unknown,
> {
  screen: string;
  /** The word after `second-thought` that runs one. */
  command: string;
  /** What the person calls one of its arms. */
  armNoun: string;
  store: RunStore<Plan, Result>;
  nameModel(model: ModelChoice): string;
  /** Runs what is left of it. */
  run(plan: Plan, request: KindRequest<Result>): Promise<'finished' | 'paused'>;
  /** Also saves the verdict, for the list to show. */
  loadFindings(plan: Plan): Promise<Findings>;
  loadFolderFormat(): Promise<FolderFormat<Plan, Result>>;
}

interface KindRequest<Result> extends Omit<QueueRequest<Finished<Result>>, 'finished'> {
  finished: Result[];
}

/** How to read the folder that the command line writes. */
interface FolderFormat<Plan, Result> {
  planFile: string;
  parsePlan(text: string): Plan;
  itemParser(plan: Plan): (name: string, text: string) => Finished<Result>;
}

/** A model of any run as this browser can load it; null for a folder on the command line's disk. */
export function inBrowser(choice: ModelChoice): ModelSpec | null {
  if (isServerReference(choice.id)) return serverSpec(choice.id);
  if (choice.device !== 'cpu') return choice;
  return isHubId(splitTag(choice.id)[0]) ? specFor(choice) : null;
}

export function ranOnCommandLine({ models }: { models: ModelChoice[] }): boolean {
  return models.some((model) => model.device === 'cpu');
}

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const MOST_NAMED_MODELS = 4;

/** The small line under a run's title. */
export function describeRun(kind: RunKind, row: RunRow): string {
  const { models } = row;
  const parts = [
    models.length > MOST_NAMED_MODELS
      ? plural(models.length, 'model')
      : models.map(kind.nameModel).join(', '),
    plural(row.total / models.length, 'item'),
    plural(row.arms, kind.armNoun),
    WHEN.format(row.createdAt),
    ...(ranOnCommandLine(row) ? ['from the command line'] : []),
  ];
  return parts.join(' · ');
}
