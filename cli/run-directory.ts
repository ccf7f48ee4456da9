import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  EXPERIMENT_FILE,
  isItemFileName,
  itemFileName,
  itemParser,
  ITEMS_FOLDER,
  parseExperiment,
} from '../src/formats/run-folder/run-folder.ts';
import type { Experiment, FinishedItem, ItemResult } from '../src/lab/experiment/experiment.ts';
import { Fault } from '../src/reflection/fault.ts';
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
];

/** A run folder on disk. */
export class RunDirectory {
  private readonly folder: DiskFolder;

  constructor(path: string) {
    this.folder = new DiskFolder(path);
  }

  /** Null where no run has been started. */
  async read(): Promise<SavedRun | null> {
    if (!(await this.folder.open(EXPERIMENT_FILE))) return null;
    const { location } = this.folder;
    const experiment = parseExperiment(await readFile(join(location, EXPERIMENT_FILE), 'utf8'));
    const parse = itemParser(experiment);
    const names = await readdir(join(location, ITEMS_FOLDER)).catch(() => []);
    const results: ItemResult[] = [];
    for (const name of names.filter(isItemFileName)) {
      results.push(parse(name, await readFile(join(location, ITEMS_FOLDER, name), 'utf8')).result);
    }
    return { experiment, results };
  }

  /** Starts this plan, or takes up the run that is here if the plan is the same or has more items. */
  async begin(plan: Experiment): Promise<SavedRun> {
    const saved = await this.read();
    const difference = saved && differenceOf(saved.experiment, JSON.parse(JSON.stringify(plan)));
    if (difference) {
      throw new Fault(
        'bad-input',
        `${this.folder.location} holds an experiment with another ${difference}. Repeat its command to resume it, or choose another --out.`,
      );
    }
    const { id, createdAt } = saved?.experiment ?? plan;
    const experiment = { ...plan, id, createdAt };
    await this.write(EXPERIMENT_FILE, JSON.stringify(experiment, null, 1));
    return { experiment, results: saved?.results ?? [] };
  }

  save(item: FinishedItem): Promise<void> {
    return this.write(join(ITEMS_FOLDER, itemFileName(item.result)), JSON.stringify(item));
  }

  write(name: string, text: string): Promise<void> {
    return this.folder.write(name, [Buffer.from(text)]);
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
