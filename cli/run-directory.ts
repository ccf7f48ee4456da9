import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { badInput } from '../src/engine/fault.ts';
import type { Experiment, ItemResult } from '../src/lab/experiments/experiment.ts';
import { EXPERIMENT_FOLDER } from '../src/lab/experiments/folder.ts';
import { PROBE_FOLDER } from '../src/lab/probes/format.ts';
import { markingOf, type Probe, type ProbeResult } from '../src/lab/probes/probe.ts';
import {
  isItemFileName,
  itemFileName,
  ITEMS_FOLDER,
  MAX_RUN_FILE_BYTES,
  type FolderFormat,
} from '../src/lab/runs/folder.ts';
import {
  checkResumable,
  type Finished,
  type RunPlan,
  type RunResult,
} from '../src/lab/runs/run.ts';
import { writeInto } from './files.ts';
import { lockFolder } from './folder-lock.ts';

const PLAN_FILES = {
  [EXPERIMENT_FOLDER.planFile]: 'an experiment',
  [PROBE_FOLDER.planFile]: 'a probe',
};

export interface SavedRun<Plan, Result> {
  plan: Plan;
  results: Result[];
}

/** The folder of an experiment or a probe, on disk. */
export abstract class RunDirectory<Plan extends RunPlan, Result extends RunResult> {
  readonly path: string;
  protected abstract readonly format: FolderFormat<Plan, Result>;

  constructor(path: string) {
    this.path = path;
  }

  /** Names the setting that prevents `plan` from resuming `saved`. Items are compared separately. */
  protected abstract changedSetting(saved: Plan, plan: Plan): string | null;

  /** Returns null if no run has started here. Only `visit` sees the traces, which are not kept. */
  async open(
    visit?: (plan: Plan, item: Finished<Result>) => void,
  ): Promise<SavedRun<Plan, Result> | null> {
    const { path, format } = this;
    if (!existsSync(join(path, format.planFile))) {
      const other = Object.keys(PLAN_FILES).find((file) => existsSync(join(path, file)));
      if (other) {
        throw badInput(
          `${path} holds ${PLAN_FILES[other]}, not ${PLAN_FILES[format.planFile]}. Choose another folder.`,
        );
      }
      if ((await this.itemFileNames()).length === 0) return null;
      throw badInput(
        `${path} holds finished items, but its ${format.planFile} is missing. Put it back, or choose another folder.`,
      );
    }
    const plan = format.parsePlan(await this.readText(format.planFile));
    const results: Result[] = [];
    for await (const item of this.items(plan)) {
      visit?.(plan, item);
      results.push(item.result);
    }
    return { plan, results };
  }

  /** Yields one item at a time, because a run's traces may not fit in memory together. */
  async *items(plan: Plan): AsyncGenerator<Finished<Result>> {
    const parse = this.format.itemParser(plan);
    for (const name of await this.itemFileNames()) {
      yield parse(name, await this.readText(join(ITEMS_FOLDER, name)));
    }
  }

  /** Keeps other writers out until the returned function is called. */
  lock(): Promise<() => void> {
    return lockFolder(this.path);
  }

  /** Starts this plan, or resumes the saved one if it is the same or only has fewer items. */
  async begin(requested: Plan): Promise<SavedRun<Plan, Result>> {
    const { path, format } = this;
    const found = await this.open();
    // A run that finished nothing, as after a mistyped model, may be overwritten.
    const saved = found?.results.length ? found : null;
    const difference = saved && this.difference(saved.plan, JSON.parse(JSON.stringify(requested)));
    if (difference) {
      throw badInput(
        `${path} holds ${PLAN_FILES[format.planFile]} with another ${difference}. Repeat its command to resume it, or choose another --out.`,
      );
    }
    const { id, createdAt, appVersion, edition } = saved?.plan ?? requested;
    const plan = { ...requested, id, createdAt, appVersion, edition };
    if (saved) checkResumable(plan, saved.results);
    await writeInto(path, format.planFile, JSON.stringify(plan, null, 1));
    return { plan, results: saved?.results ?? [] };
  }

  save(item: Finished<Result>): Promise<void> {
    const name = join(ITEMS_FOLDER, itemFileName(item.result));
    return writeInto(this.path, name, JSON.stringify(item));
  }

  private difference(saved: Plan, plan: Plan): string | null {
    const setting = this.changedSetting(saved, plan);
    if (setting) return setting;
    if (saved.items.length > plan.items.length) return `--limit (${saved.items.length})`;
    const isExtension = isDeepStrictEqual(saved.items, plan.items.slice(0, saved.items.length));
    return isExtension ? null : 'set of questions';
  }

  private async itemFileNames(): Promise<string[]> {
    const folder = join(this.path, ITEMS_FOLDER);
    return existsSync(folder) ? (await readdir(folder)).filter(isItemFileName) : [];
  }

  private async readText(name: string): Promise<string> {
    const path = join(this.path, name);
    if ((await stat(path)).size <= MAX_RUN_FILE_BYTES) return readFile(path, 'utf8');
    throw badInput(
      `${path} is larger than ${MAX_RUN_FILE_BYTES / 1e6} MB, the limit for one file of a run. Run fewer items.`,
    );
  }
}

export class ExperimentDirectory extends RunDirectory<Experiment, ItemResult> {
  protected readonly format = EXPERIMENT_FOLDER;

  protected changedSetting(saved: Experiment, plan: Experiment): string | null {
    const changed = changedField(saved, plan, {
      source: 'task, level or file',
      scorer: 'scorer',
      seed: 'seed',
      maxTokens: 'token limit',
      models: 'model or precision',
      critic: 'critic',
      arms: 'set of strategies and settings',
      calibrations: 'calibration',
      references: '--reference',
    });
    // A smaller limit may leave out a database, and then the limit is the difference to report.
    if (changed || saved.items.length > plan.items.length) return changed;
    const databases = new Map(plan.databases.map((each) => [each.name, each]));
    const isSame = saved.databases.every((each) =>
      isDeepStrictEqual(each, databases.get(each.name)),
    );
    return isSame ? null : 'set of questions';
  }
}

export class ProbeDirectory extends RunDirectory<Probe, ProbeResult> {
  protected readonly format = PROBE_FOLDER;

  protected changedSetting(saved: Probe, plan: Probe): string | null {
    // Training tokens change no result, so they can be given or corrected afterwards.
    const normalise = (probe: Probe): Probe => ({
      ...probe,
      marking: markingOf(probe),
      models: probe.models.map(({ trainingTokens, ...model }) => model),
    });
    return changedField(normalise(saved), normalise(plan), {
      source: 'task, level or file',
      protocol: 'protocol',
      reflection: 'kind of reflection (--self)',
      mode: 'mode',
      marking: 'marking rule (--marking)',
      triggers: 'list of triggers',
      cleanControl: 'clean-chain control (--no-clean)',
      seed: 'seed',
      maxTokens: 'token limit',
      models: 'model or precision',
      critic: 'critic',
    });
  }
}

/** The label of the first labelled field in which two plans differ. */
function changedField<Plan>(
  saved: Plan,
  plan: Plan,
  labels: { [Field in keyof Plan]?: string },
): string | null {
  const fields = Object.keys(labels) as (keyof Plan)[];
  const changed = fields.find((field) => !isDeepStrictEqual(saved[field], plan[field]));
  return changed === undefined ? null : labels[changed]!;
}
