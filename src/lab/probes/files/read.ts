import { badInput } from '../../../engine/fault.ts';
import { plural } from '../../../reflection/text/words.ts';
import { columnsFor } from '../../tasks/files/columns.ts';
import type { Hub, HubRequest } from '../../tasks/files/hub.ts';
import { readTable, tablesAmong } from '../../tasks/files/read.ts';
import {
  BadRow,
  cellText,
  checkCount,
  checkSize,
  problemAt,
  type Place,
  type SourceFile,
  type Table,
} from '../../tasks/files/table.ts';
import type { ProblemSet } from '../plan.ts';
import type { Origin } from '../probe.ts';
import type { Problem } from '../problem.ts';
import { PUBLISHED_SETS } from '../published.ts';
import {
  annotationsLayout,
  codeLayout,
  mistakeLayout,
  solutionsLayout,
  tableLayout,
} from './layouts.ts';
import type { Layout, RowOptions } from './rows.ts';

/** Files, or a hub data set as "hf:OWNER/NAME" or "OWNER/NAME". */
type ProblemSource = SourceFile[] | { reference: string; hub: Hub };

type PartOptions = Pick<HubRequest, 'config' | 'split'>;

interface Tables {
  name: string;
  origin: Origin;
  /** Each with what tells its rows from those of the others. */
  parts: { label: string; table: Table }[];
}

const MOST_FILES = 200;
const TOGETHER = 'This set of files';

function readTables(source: ProblemSource, options: PartOptions): Promise<Tables> {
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

export type ProblemOptions = RowOptions & PartOptions;

const BUSY_MS = 100;

interface SkippedRow {
  /** Such as "quiz.csv, line 4". */
  row: string;
  reason: string;
}

export interface ProblemsRead {
  /** It keeps the questions that have no wrong chain, for self-reflection. */
  set: ProblemSet;
  /** The rows that could not be read. */
  skipped: SkippedRow[];
  /** How the rows were understood, and what was left out. */
  notes: string[];
}

/** Reads files or a hub data set by their own field names. docs/probes.md lists them. */
export async function readProblems(
  source: ProblemSource,
  options: ProblemOptions = {},
): Promise<ProblemsRead> {
  const { name, origin, parts } = await readTables(source, options);
  const layouts = parts.map(({ table }) => layoutOf(table, options));
  const [{ protocol }] = layouts;
  const odd = layouts.findIndex((layout) => layout.protocol !== protocol);
  if (odd >= 0) {
    throw badInput(
      `${parts[0].table.name} suits the protocol ${protocol}, and ${parts[odd].table.name} suits ${layouts[odd].protocol}. Probe them apart, or choose one (--protocol).`,
    );
  }

  const gathered = new Gathered();
  for (const [at, { table, label }] of parts.entries()) {
    await gathered.add(table, layouts[at], parts.length > 1 ? `${label}:` : '');
  }
  const { problems, skipped } = gathered;
  if (problems.length === 0 && skipped.length > 0) throw unreadable(name, skipped[0]);
  const notes = [
    `${name}: ${plural(problems.length, 'problem')}. Protocol ${protocol}.`,
    ...new Set(parts.flatMap(({ table }, at) => [...table.notices, ...layouts[at].notes])),
    ...gathered.lacks(),
  ];
  const { decimal } = options;
  const set = { name, origin: { ...origin, ...(decimal && { decimal }) }, protocol, problems };
  return { set, skipped, notes };
}

function layoutOf(table: Table, options: RowOptions): Layout {
  if (table.rows.length === 0) {
    throw unreadable(table.name, {
      row: table.problems[0].where,
      reason: table.problems[0].message,
    });
  }
  return (
    codeLayout(table, options) ??
    annotationsLayout(table, options) ??
    mistakeLayout(table, options) ??
    solutionsLayout(table) ??
    tableLayout(table, options)
  );
}

function unreadable(name: string, { row, reason }: SkippedRow): Error {
  return badInput(`${name} has no row that can be read. On ${row}: ${reason}`);
}

function nameOf({ file, where }: Place): string {
  return `${file}, ${where}`;
}

/** The problems of one table after another. */
class Gathered {
  readonly problems: Problem[] = [];
  readonly skipped: SkippedRow[] = [];
  private readonly ids = new Set<string>();
  /** The id of the first row that asks each question. */
  private readonly patterns = new Map<string, string>();
  private readonly chainless = new Map<string, { count: number; first: Place }>();
  private busyUntil = performance.now() + BUSY_MS;

  async add(table: Table, layout: Layout, prefix: string): Promise<void> {
    const [idColumn] = columnsFor('id', table.columns);
    const bad = [...table.problems];
    for (const [index, row] of table.rows.entries()) {
      if (layout.takes?.(row) === false) continue;
      if (performance.now() > this.busyUntil) await this.breathe();
      try {
        const { lack = 'with no wrong chain', ...problem } = layout.read(row);
        let id = prefix + (cellText(row.cells.get(idColumn)) || index + 1);
        while (this.ids.has(id)) id = `${id}-${this.problems.length + 1}`;
        this.ids.add(id);
        // A function is one question, whatever its arguments.
        const pattern = this.patterns.get(problem.input) ?? id;
        this.patterns.set(problem.input, pattern);
        this.problems.push({ id, pattern, ...problem });
        if (problem.wrongChains.length === 0) this.countLack(lack, row);
      } catch (error) {
        if (!(error instanceof BadRow)) throw error;
        bad.push(problemAt(row, error.message));
      }
    }
    for (const problem of bad.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)) {
      this.skipped.push({ row: nameOf(problem), reason: problem.message });
    }
  }

  lacks(): string[] {
    return [...this.chainless].map(
      ([lack, { count, first }]) =>
        `Only self-reflection can use ${plural(count, 'row')} ${lack} (first: ${nameOf(first)}).`,
    );
  }

  /** Corrupting a large file by rule takes seconds, in which a page must still respond. */
  private async breathe(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.busyUntil = performance.now() + BUSY_MS;
  }

  private countLack(lack: string, row: Place): void {
    const { count, first } = this.chainless.get(lack) ?? { count: 0, first: row };
    this.chainless.set(lack, { count: count + 1, first });
  }
}
