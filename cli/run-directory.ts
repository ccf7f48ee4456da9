import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { badInput } from '../src/engine/fault.ts';
import type { Experiment, FinishedItem, ItemResult } from '../src/lab/experiments/experiment.ts';
import { EXPERIMENT_FILE, itemParser, parseExperiment } from '../src/lab/experiments/folder.ts';
import { PROBE_FILE } from '../src/lab/probes/format.ts';
import {
  isItemFileName,
  itemFileName,
  ITEMS_FOLDER,
  MOST_RUN_FILE_BYTES,
  type ItemParser,
} from '../src/lab/runs/folder.ts';
import { checkResumable, type Finished, type RunPlan } from '../src/lab/runs/run.ts';
import type { Trace } from '../src/reflection/trace.ts';
import { writeInto } from './files.ts';
import { lockFolder } from './folder-lock.ts';

const HOLDS = { [EXPERIMENT_FILE]: 'an experiment', [PROBE_FILE]: 'a probe' };

interface FolderFormat<P, F> {
  planFile: keyof typeof HOLDS;
  parsePlan(text: string): P;
  itemParser(plan: P): ItemParser<F>;
  /** Names what keeps `plan` from taking up `saved`, apart from their items. */
  differenceOf(saved: P, plan: P): string | null;
}

export interface Saved<P, F extends Finished> {
  plan: P;
  results: F['result'][];
}

/** The folder of an experiment or a probe, on disk. */
export class PlanDirectory<P extends RunPlan, F extends Finished> {
  private readonly path: string;
  private readonly format: FolderFormat<P, F>;

  constructor(path: string, format: FolderFormat<P, F>) {
    this.path = path;
    this.format = format;
  }

  /** Null where nothing has been started. `visit` sees each item with its traces, which are not kept. */
  async open(visit?: (plan: P, item: F) => void): Promise<Saved<P, F> | null> {
    const { path, format } = this;
    const items = join(path, ITEMS_FOLDER);
    const names = existsSync(items) ? (await readdir(items)).filter(isItemFileName) : [];
    if (!existsSync(join(path, format.planFile))) {
      const other = Object.entries(HOLDS).find(([file]) => existsSync(join(path, file)));
      if (other) {
        throw badInput(
          `${path} holds ${other[1]}, not ${HOLDS[format.planFile]}. Choose another folder.`,
        );
      }
      if (names.length === 0) return null;
      throw badInput(
        `${path} holds finished items, but its ${format.planFile} is missing. Put it back, or choose another folder.`,
      );
    }
    const plan = format.parsePlan(await this.readText(format.planFile));
    const parse = format.itemParser(plan);
    const results: F['result'][] = [];
    for (const name of names) {
      const item = parse(name, await this.readText(join(ITEMS_FOLDER, name)));
      visit?.(plan, item);
      results.push(item.result);
    }
    return { plan, results };
  }

  /** One item's at a time, because a run's traces may not fit in memory together. */
  async *traces(plan: P): AsyncGenerator<Trace> {
    const parse = this.format.itemParser(plan);
    for (const name of (await readdir(join(this.path, ITEMS_FOLDER))).filter(isItemFileName)) {
      yield* parse(name, await this.readText(join(ITEMS_FOLDER, name))).traces;
    }
  }

  /** Keeps other writers out, until the result is called. */
  lock(): Promise<() => void> {
    return lockFolder(this.path);
  }

  /** Starts this plan, or takes up the one that is here if it is the same or has fewer items. */
  async begin(asked: P): Promise<Saved<P, F>> {
    const { path, format } = this;
    const found = await this.open();
    // A run that finished nothing, as after a mistyped model, has no claim on the folder.
    const saved = found?.results.length ? found : null;
    const difference = saved && this.differenceOf(saved.plan, JSON.parse(JSON.stringify(asked)));
    if (difference) {
      throw badInput(
        `${path} holds ${HOLDS[format.planFile]} with another ${difference}. Repeat its command to resume it, or choose another --out.`,
      );
    }
    const { id, createdAt, appVersion, edition } = saved?.plan ?? asked;
    const plan = { ...asked, id, createdAt, appVersion, edition };
    if (saved) checkResumable(plan, saved.results);
    await writeInto(path, format.planFile, JSON.stringify(plan, null, 1));
    return { plan, results: saved?.results ?? [] };
  }

  save(item: F): Promise<void> {
    const name = join(ITEMS_FOLDER, itemFileName(item.result));
    return writeInto(this.path, name, JSON.stringify(item));
  }

  private differenceOf(saved: P, plan: P): string | null {
    const difference = this.format.differenceOf(saved, plan);
    if (difference) return difference;
    if (saved.items.length > plan.items.length) return `--limit (${saved.items.length})`;
    const isExtension = isDeepStrictEqual(saved.items, plan.items.slice(0, saved.items.length));
    return isExtension ? null : 'set of questions';
  }

  private async readText(name: string): Promise<string> {
    const path = join(this.path, name);
    if ((await stat(path)).size <= MOST_RUN_FILE_BYTES) return readFile(path, 'utf8');
    throw badInput(
      `${path} is larger than ${MOST_RUN_FILE_BYTES / 1e6} MB, the limit for one file of a run. Run fewer items.`,
    );
  }
}

/** The name that `fields` gives to the first of them in which two plans differ. */
export function changedField<P>(saved: P, plan: P, fields: [keyof P, string][]): string | null {
  return fields.find(([field]) => !isDeepStrictEqual(saved[field], plan[field]))?.[1] ?? null;
}

interface SavedRun {
  experiment: Experiment;
  results: ItemResult[];
}

const MUST_MATCH: [keyof Experiment, string][] = [
  ['source', 'task, level or file'],
  ['scorer', 'scorer'],
  ['seed', 'seed'],
  ['maxTokens', 'token limit'],
  ['models', 'model or precision'],
  ['critic', 'critic'],
  ['arms', 'set of strategies and settings'],
  ['calibrations', 'calibration'],
];

/** A run folder on disk. */
export class RunDirectory extends PlanDirectory<Experiment, FinishedItem> {
  constructor(path: string) {
    super(path, {
      planFile: EXPERIMENT_FILE,
      parsePlan: parseExperiment,
      itemParser,
      differenceOf,
    });
  }

  /** Null where no run has been started. */
  async read(): Promise<SavedRun | null> {
    const saved = await this.open();
    return saved && { experiment: saved.plan, results: saved.results };
  }
}

function differenceOf(saved: Experiment, plan: Experiment): string | null {
  const databases = new Map(plan.databases.map((database) => [database.name, database]));
  // A smaller limit may leave a database out, and is then the difference to name.
  const isAltered =
    saved.items.length <= plan.items.length &&
    saved.databases.some((database) => !isDeepStrictEqual(database, databases.get(database.name)));
  return changedField(saved, plan, MUST_MATCH) ?? (isAltered ? 'set of questions' : null);
}
