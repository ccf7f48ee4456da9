import type { Origin } from '../probe.ts';
import { badInput } from '../../../engine/fault.ts';
import type { Hub, HubRequest } from '../../tasks/files/hub.ts';
import { readTable, tablesAmong } from '../../tasks/files/read.ts';
import {
  checkCount,
  checkSize,
  plural,
  type SourceFile,
  type Table,
} from '../../tasks/files/table.ts';
import { PUBLISHED_SETS } from './published.ts';

/** Files, or a hub data set as "hf:OWNER/NAME" or "OWNER/NAME". */
export type ProblemSource = SourceFile[] | { reference: string; hub: Hub };

export type PartOptions = Pick<HubRequest, 'config' | 'split'>;

export interface Tables {
  name: string;
  origin: Origin;
  /** Each with what tells its rows from those of the others. */
  parts: { label: string; table: Table }[];
}

const MOST_FILES = 200;
const TOGETHER = 'This set of files';

export function readTables(source: ProblemSource, options: PartOptions): Promise<Tables> {
  return Array.isArray(source) ? fromFiles(source) : fromHub(source.reference, source.hub, options);
}

async function fromFiles(given: SourceFile[]): Promise<Tables> {
  const tables = tablesAmong(given);
  // The order of the problems decides which of them a seed draws.
  const files = (tables.length > 0 ? tables : given).toSorted(
    (a, b) => compare(baseName(a.name), baseName(b.name)) || compare(a.name, b.name),
  );
  if (files.length === 0 || files.length > MOST_FILES) {
    throw badInput(`Give from 1 to ${MOST_FILES} files of questions, not ${files.length}.`);
  }
  if (files.length > 1)
    checkSize(
      TOGETHER,
      files.reduce((sum, { bytes }) => sum + bytes.length, 0),
    );
  const names = files.map(({ name }) => baseName(name));
  const parts = await inTurn(files, async (file) => ({
    label: baseName(file.name).replace(/\.\w+$/, ''),
    table: await readTable([file]),
  }));
  const others = names.length === 2 ? names[1] : plural(names.length - 1, 'more file');
  const name = names.length === 1 ? names[0] : `${names[0]} and ${others}`;
  return { name, origin: { files: names }, parts };
}

async function fromHub(reference: string, hub: Hub, asked: PartOptions): Promise<Tables> {
  const [{ listDataSet, readPart, requireId }, { choosePart }] = await Promise.all([
    import('../../tasks/files/hub.ts'),
    import('../../tasks/files/hub-layout.ts'),
  ]);
  const id = requireId(reference);
  const offered = await listDataSet(id, hub);
  const known = PUBLISHED_SETS.find((set) => set.id.toLowerCase() === id.toLowerCase());
  const all = known?.configs.filter((name) => offered.some(({ config }) => config === name)) ?? [];
  const configs = asked.config || all.length === 0 ? [asked.config] : all;
  const chosen = configs.map((config) => choosePart(id, offered, { config, split: asked.split }));
  const parts = await inTurn(chosen, async (part) => ({
    label: part.config,
    table: await readPart(id, part, hub),
  }));
  const [{ config, split }] = chosen;
  const files = [`hf:${id}`];
  return parts.length === 1
    ? { name: parts[0].table.name, origin: { files, config, split }, parts }
    : { name: `${id} (all tasks, ${split})`, origin: { files, split }, parts };
}

/** Stops as soon as the rows of all together pass the limit. */
async function inTurn<T>(
  sources: T[],
  read: (source: T) => Promise<Tables['parts'][number]>,
): Promise<Tables['parts']> {
  const parts: Tables['parts'] = [];
  let rows = 0;
  for (const source of sources) {
    const part = await read(source);
    checkCount(TOGETHER, 'rows', (rows += part.table.rows.length));
    parts.push(part);
  }
  return parts;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The same in every locale. */
function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
