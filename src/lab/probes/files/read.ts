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
import { layoutOf } from './layouts.ts';
import type { Layout, RowOptions } from './rows.ts';

/** Files, or a hub data set as "hf:OWNER/NAME" or "OWNER/NAME". */
type ProblemSource = SourceFile[] | { reference: string; hub: Hub };

type PartOptions = Pick<HubRequest, 'config' | 'split'>;

interface Tables {
  name: string;
  origin: Origin;
  /** Each part's label makes the ids of its rows unique. */
  parts: { label: string; table: Table }[];
}

const MAX_FILES = 200;
const ALL_FILES = 'This set of files';

export type ProblemOptions = RowOptions & PartOptions;

const YIELD_EVERY_MS = 100;

interface SkippedRow {
  /** The row's place, such as "quiz.csv, line 4". */
  row: string;
  reason: string;
}

export interface ProblemsRead {
  /** The set keeps the questions that have no wrong chain, for self-reflection. */
  set: ProblemSet;
  /** The rows that could not be read. */
  skipped: SkippedRow[];
  /** How the rows were understood, and what was left out. */
  notes: string[];
}

/** Reads problems from files or a hub data set. docs/probes.md lists the fields. */
export async function readProblems(
  source: ProblemSource,
  options: ProblemOptions = {},
): Promise<ProblemsRead> {
  const { name, origin, parts } = await (Array.isArray(source)
    ? fromFiles(source)
    : fromHub(source.reference, source.hub, options));
  const layouts = parts.map(({ table }) => {
    if (table.rows.length > 0) return layoutOf(table, options);
    const [{ where, message }] = table.problems;
    throw unreadable(table.name, { row: where, reason: message });
  });
  const [{ protocol }] = layouts;
  const odd = layouts.findIndex((layout) => layout.protocol !== protocol);
  if (odd >= 0) {
    throw badInput(
      `${parts[0].table.name} suits the protocol ${protocol}, and ${parts[odd].table.name} suits ${layouts[odd].protocol}. Probe them apart, or choose one (--protocol).`,
    );
  }

  const collector = new ProblemCollector();
  for (const [at, { table, label }] of parts.entries()) {
    await collector.add(table, layouts[at], parts.length > 1 ? `${label}:` : '');
  }
  const { problems, skipped } = collector;
  if (problems.length === 0 && skipped.length > 0) throw unreadable(name, skipped[0]);
  const notes = [
    `${name}: ${plural(problems.length, 'problem')}. Protocol ${protocol}.`,
    ...new Set(parts.flatMap(({ table }, at) => [...table.notices, ...layouts[at].notes])),
    ...collector.chainlessNotes(),
  ];
  const { decimal } = options;
  const set = { name, origin: { ...origin, ...(decimal && { decimal }) }, protocol, problems };
  return { set, skipped, notes };
}

function unreadable(name: string, { row, reason }: SkippedRow): Error {
  return badInput(`${name} has no row that can be read. On ${row}: ${reason}`);
}

function nameOf({ file, where }: Place): string {
  return `${file}, ${where}`;
}

/** Collects the problems of several tables, with unique ids, and the rows that were skipped. */
class ProblemCollector {
  readonly problems: Problem[] = [];
  readonly skipped: SkippedRow[] = [];
  private readonly ids = new Set<string>();
  /** The id of the first row that asks each question. */
  private readonly patterns = new Map<string, string>();
  private readonly chainless = new Map<string, { count: number; first: Place }>();
  private yieldAt = performance.now() + YIELD_EVERY_MS;

  async add(table: Table, layout: Layout, prefix: string): Promise<void> {
    const [idColumn] = columnsFor('id', table.columns);
    const bad = [...table.problems];
    for (const [index, row] of table.rows.entries()) {
      if (layout.accepts?.(row) === false) continue;
      if (performance.now() > this.yieldAt) await this.yieldToEventLoop();
      try {
        const { whyNoChain = 'with no wrong chain', ...problem } = layout.read(row);
        let id = prefix + (cellText(row.cells.get(idColumn)) || index + 1);
        while (this.ids.has(id)) id = `${id}-${this.problems.length + 1}`;
        this.ids.add(id);
        // A function is one question, whatever its arguments.
        const pattern = this.patterns.get(problem.input) ?? id;
        this.patterns.set(problem.input, pattern);
        this.problems.push({ id, pattern, ...problem });
        if (problem.wrongChains.length === 0) this.countChainless(whyNoChain, row);
      } catch (error) {
        if (!(error instanceof BadRow)) throw error;
        bad.push(problemAt(row, error.message));
      }
    }
    for (const problem of bad.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)) {
      this.skipped.push({ row: nameOf(problem), reason: problem.message });
    }
  }

  chainlessNotes(): string[] {
    return [...this.chainless].map(
      ([whyNoChain, { count, first }]) =>
        `Only self-reflection can use ${plural(count, 'row')} ${whyNoChain} (first: ${nameOf(first)}).`,
    );
  }

  /** Corrupting a large file by rule takes seconds, in which a page must still respond. */
  private async yieldToEventLoop(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.yieldAt = performance.now() + YIELD_EVERY_MS;
  }

  private countChainless(whyNoChain: string, row: Place): void {
    const { count, first } = this.chainless.get(whyNoChain) ?? { count: 0, first: row };
    this.chainless.set(whyNoChain, { count: count + 1, first });
  }
}

async function fromFiles(given: SourceFile[]): Promise<Tables> {
  const tables = tablesAmong(given);
  // The order of the problems decides which of them a seed draws.
  const files = (tables.length > 0 ? tables : given).toSorted(
    (a, b) => compare(baseName(a.name), baseName(b.name)) || compare(a.name, b.name),
  );
  if (files.length === 0 || files.length > MAX_FILES) {
    throw badInput(`Give from 1 to ${MAX_FILES} files of questions, not ${files.length}.`);
  }
  const totalBytes = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (files.length > 1) checkSize(ALL_FILES, totalBytes);
  const names = files.map(({ name }) => baseName(name));
  const parts = await readInOrder(files, async (file) => ({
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
  const parts = await readInOrder(chosen, async (part) => ({
    label: part.config,
    table: await readPart(id, part, hub),
  }));
  const [{ config, split }] = chosen;
  const files = [`hf:${id}`];
  return parts.length === 1
    ? { name: parts[0].table.name, origin: { files, config, split }, parts }
    : { name: `${id} (all tasks, ${split})`, origin: { files, split }, parts };
}

/** Reads one table at a time, and throws as soon as their rows together pass the limit. */
async function readInOrder<T>(
  sources: T[],
  read: (source: T) => Promise<Tables['parts'][number]>,
): Promise<Tables['parts']> {
  const parts: Tables['parts'] = [];
  let rows = 0;
  for (const source of sources) {
    const part = await read(source);
    checkCount(ALL_FILES, 'rows', (rows += part.table.rows.length));
    parts.push(part);
  }
  return parts;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Compares by code unit, so that the order is the same in every locale. */
function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
