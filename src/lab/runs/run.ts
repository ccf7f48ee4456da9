import manifest from '../../../package.json' with { type: 'json' };
import { badInput } from '../../engine/fault.ts';
import type { Device, ModelInfo, Precision } from '../../engine/model.ts';
import type { Trace } from '../../reflection/trace.ts';
import type { Task } from '../tasks/task.ts';

export interface ModelChoice {
  id: string;
  revision: string;
  device: Device;
  precision: Precision | null;
}

export type ItemSource =
  { kind: 'task'; task: string; level: number | null } | { kind: 'file'; name: string };

/** The part of a plan that experiments and probes share. */
export interface RunPlan extends Versioned {
  id: string;
  createdAt: number;
  source: ItemSource;
  models: ModelChoice[];
  /** Null means that there is no separate critic. */
  critic: ModelChoice | null;
  items: { id: string }[];
}

/** The part of one model's result on one item that experiments and probes share. */
export interface RunResult {
  /** An index into the plan's models. */
  model: number;
  itemId: string;
  /** The weights that actually ran. */
  generator: ModelInfo;
  critic: ModelInfo | null;
}

/** A finished item, which is saved atomically. */
export interface Finished<Result = RunResult> {
  result: Result;
  /** Each trace's id starts with the run's id and a colon. */
  traces: Trace[];
}

export type RunEnding = 'finished' | 'paused';

/** Identifies the prompts and scorers that a plan runs with. */
export interface Versioned {
  appVersion: string;
  /** Plans of the first edition have no such field. */
  edition?: number;
}

/** Raise the edition whenever a prompt, strategy or scorer changes, even within one version. */
const EDITION = 4;

export const THIS_VERSION = { appVersion: manifest.version, edition: EDITION };

/** Refuses to add results to a run whose prompts or scorers may differ from this version's. */
export function checkResumable(
  plan: Pick<RunPlan, keyof Versioned | 'models' | 'items'>,
  finished: unknown[],
): void {
  const { appVersion, edition } = plan;
  if (finished.length >= plan.models.length * plan.items.length) return;
  if (appVersion === THIS_VERSION.appVersion && edition === EDITION) return;
  throw badInput(
    `This run was begun by another version of Second Thought (${appVersion}, edition ${edition ?? 1}), ` +
      'whose prompts and scorers may differ, so it cannot go on. ' +
      'Its results can still be read and exported. Start a new run for the rest.',
  );
}

export function resultKey({ model, itemId }: Pick<RunResult, 'model' | 'itemId'>): string {
  return `${model}:${itemId}`;
}

export function titleOf({ source }: Pick<RunPlan, 'source'>): string {
  if (source.kind === 'file') return source.name;
  return source.level === null ? source.task : `${source.task}, level ${source.level}`;
}

export const DEFAULT_TASK_ITEMS = 100;

export function checkLevel(
  { id, levels }: Pick<Task, 'id' | 'levels'>,
  level: number | null,
): void {
  if (level === null || levels[level - 1]) return;
  throw badInput(`${id} has no level ${level}. Choose 1 to ${levels.length}.`);
}
