import { lstat, readdir, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import * as v from 'valibot';
import type { HubFile } from '../../files/hub.ts';
import type { ModelName } from '../../spec.ts';
import { readJson, writeJson } from '../../files/folder.ts';
import { isSameFile } from '../../files/download.ts';
import { DiskFolder } from './disk-folder.ts';
import { hubFolderPath } from './environment.ts';

const Hex = v.nullable(v.pipe(v.string(), v.hexadecimal()));

/** What the hub said of a file, and how the file stood when it was found to match. */
const Facts = v.object({
  size: v.number(),
  hash: Hex,
  commit: Hex,
  etag: v.nullable(v.string()),
  modified: v.number(),
});

/** Written last by `pull`. It is the owner's word that these files may be served to a room. */
const Pulled = v.object({
  commit: Hex,
  files: v.record(v.string(), v.number()),
  /** Files that a browser looks for, and the repository lacks. */
  absent: v.array(v.string()),
});
export type Pulled = v.InferOutput<typeof Pulled>;

const PULLED_FILE = '.pulled';

/** One revision of one model in the cache. `ask` and `run` share its files, but keep no facts. */
export class CachedRevision {
  readonly name: ModelName;
  readonly folder: DiskFolder;
  private readonly top: string;

  constructor(cacheRoot: string, { id, revision }: ModelName) {
    this.name = { id, revision };
    this.folder = new DiskFolder(hubFolderPath(cacheRoot, id, revision));
    this.top = join(cacheRoot, 'hub');
  }

  pathOf(file: string): string {
    return join(this.folder.location, file);
  }

  async crossesLink(file: string): Promise<boolean> {
    for (const name of [file, `${file}.facts`, PULLED_FILE]) {
      if (await crossesLink(this.top, this.pathOf(name))) return true;
    }
    return false;
  }

  /** `damaged` is a file that is no longer the one on record. Null is one with no record. */
  async factsOf(file: string): Promise<HubFile | 'damaged' | null> {
    const facts = await this.read(Facts, `${file}.facts`);
    const stats = facts && (await stat(this.pathOf(file)).catch(() => null));
    if (!stats) return null;
    if (stats.size === facts.size && stats.mtimeMs === facts.modified) return facts;
    // A cache that came on a memory stick has new times, and may be read-only.
    if (!(await this.holds(file, facts))) return 'damaged';
    await this.record(file, facts).catch(() => {});
    return facts;
  }

  async holds(file: string, facts: HubFile): Promise<boolean> {
    const held = await this.folder.open(file);
    return held !== null && isSameFile(held, facts);
  }

  async record(file: string, facts: HubFile): Promise<void> {
    const { size, mtimeMs } = await stat(this.pathOf(file));
    await writeJson(this.folder, `${file}.facts`, { ...facts, size, modified: mtimeMs });
  }

  noteAbsent(file: string): Promise<void> {
    return this.folder.write(`${file}.absent`, []);
  }

  async wasAbsent(file: string): Promise<boolean> {
    return (await this.folder.open(`${file}.absent`)) !== null;
  }

  pulled(): Promise<Pulled | null> {
    return this.read(Pulled, PULLED_FILE);
  }

  setPulled(pulled: Pulled | null): Promise<void> {
    return pulled ? writeJson(this.folder, PULLED_FILE, pulled) : this.folder.remove(PULLED_FILE);
  }

  private async read<T>(schema: v.GenericSchema<T>, name: string): Promise<T | null> {
    const value = await readJson(this.folder, name).catch(() => null);
    return v.is(schema, value) ? value : null;
  }
}

export async function pulledRevisions(
  root: string,
): Promise<{ cached: CachedRevision; pulled: Pulled }[]> {
  const foldersIn = async (...path: string[]): Promise<string[]> => {
    const entries = await readdir(join(root, 'hub', ...path), { withFileTypes: true }).catch(
      () => [],
    );
    return entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort();
  };
  const found = [];
  for (const owner of await foldersIn()) {
    for (const model of await foldersIn(owner)) {
      for (const folder of await foldersIn(owner, model)) {
        const revision = folder.replaceAll('%2F', '/');
        const cached = new CachedRevision(root, { id: `${owner}/${model}`, revision });
        const pulled = await cached.pulled();
        if (pulled) found.push({ cached, pulled });
      }
    }
  }
  return found;
}

/** Whether a symbolic link lies on the way down from `top`, which may itself be one. */
export async function crossesLink(top: string, path: string): Promise<boolean> {
  let reached = top;
  for (const name of relative(top, path).split(sep)) {
    reached = join(reached, name);
    if ((await lstat(reached).catch(() => null))?.isSymbolicLink()) return true;
  }
  return false;
}
