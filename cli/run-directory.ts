import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  EXPERIMENT_FILE,
  isItemFileName,
  itemFileName,
  itemParser,
  ITEMS_FOLDER,
  MOST_RUN_FILE_BYTES,
  parseExperiment,
} from '../src/formats/run-folder/run-folder.ts';
import type { Experiment, FinishedItem, ItemResult } from '../src/lab/experiment/experiment.ts';
import { Fault, messageOf } from '../src/reflection/fault.ts';
import { DiskFolder } from './disk-folder.ts';

export interface SavedRun {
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
export class RunDirectory {
  private readonly folder: DiskFolder;

  constructor(path: string) {
    this.folder = new DiskFolder(path);
  }

  /** Null where no run has been started. */
  async read(): Promise<SavedRun | null> {
    const { location } = this.folder;
    const items = join(location, ITEMS_FOLDER);
    const names = existsSync(items) ? (await readdir(items)).filter(isItemFileName) : [];
    if (!(await this.folder.open(EXPERIMENT_FILE))) {
      if (names.length === 0) return null;
      throw new Fault(
        'bad-input',
        `${location} holds finished items, but its ${EXPERIMENT_FILE} is missing. Put it back, or choose another folder.`,
      );
    }
    const experiment = parseExperiment(await this.readText(EXPERIMENT_FILE));
    const parse = itemParser(experiment);
    const results: ItemResult[] = [];
    for (const name of names) {
      results.push(parse(name, await this.readText(join(ITEMS_FOLDER, name))).result);
    }
    return { experiment, results };
  }

  /** Starts this plan, or takes up the run that is here if the plan is the same or has more items. */
  async begin(plan: Experiment): Promise<SavedRun> {
    const found = await this.read();
    // A run that finished nothing, as after a mistyped model, has no claim on the folder.
    const saved = found?.results.length ? found : null;
    const difference = saved && differenceOf(saved.experiment, JSON.parse(JSON.stringify(plan)));
    if (difference) {
      throw new Fault(
        'bad-input',
        `${this.folder.location} holds an experiment with another ${difference}. Repeat its command to resume it, or choose another --out.`,
      );
    }
    const { id, createdAt, appVersion } = saved?.experiment ?? plan;
    const experiment = { ...plan, id, createdAt, appVersion };
    await this.write(EXPERIMENT_FILE, JSON.stringify(experiment, null, 1));
    return { experiment, results: saved?.results ?? [] };
  }

  save(item: FinishedItem): Promise<void> {
    return this.write(join(ITEMS_FOLDER, itemFileName(item.result)), JSON.stringify(item));
  }

  async write(name: string, text: string): Promise<void> {
    try {
      await this.folder.write(name, [Buffer.from(text)]);
    } catch (error) {
      throw new Fault(
        'bad-input',
        `Cannot write to ${this.folder.location} (${messageOf(error)}). Make room there, or choose another --out.`,
      );
    }
  }

  private async readText(name: string): Promise<string> {
    const path = join(this.folder.location, name);
    if ((await stat(path)).size <= MOST_RUN_FILE_BYTES) return readFile(path, 'utf8');
    throw new Fault(
      'bad-input',
      `${path} is larger than ${MOST_RUN_FILE_BYTES / 1e6} MB, the limit for one file of a run. Run fewer items.`,
    );
  }
}

function differenceOf(saved: Experiment, plan: Experiment): string | null {
  const changed = MUST_MATCH.find(([field]) => !isDeepStrictEqual(saved[field], plan[field]));
  if (changed) return changed[1];
  if (saved.items.length > plan.items.length) return `--limit (${saved.items.length})`;
  const databases = new Map(plan.databases.map((database) => [database.name, database]));
  const isExtension =
    isDeepStrictEqual(saved.items, plan.items.slice(0, saved.items.length)) &&
    saved.databases.every((database) => isDeepStrictEqual(database, databases.get(database.name)));
  return isExtension ? null : 'set of questions';
}
