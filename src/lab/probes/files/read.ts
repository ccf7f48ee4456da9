import { badInput } from '../../../engine/fault.ts';
import { columnsFor } from '../../tasks/files/columns.ts';
import {
  BadRow,
  cellText,
  plural,
  problemAt,
  type Place,
  type Table,
} from '../../tasks/files/table.ts';
import type { ProblemSet } from '../plan.ts';
import type { Problem } from '../problem.ts';
import { codeLayout } from './code-layout.ts';
import type { Layout, RowOptions } from './layout.ts';
import { readTables, type PartOptions, type ProblemSource } from './sources.ts';
import { tableLayout } from './table-layout.ts';
import { annotationsLayout, mistakeLayout, solutionsLayout } from './trace-layouts.ts';

export type { ProblemSource };
export type ProblemOptions = RowOptions & PartOptions;

const BUSY_MS = 100;

export interface SkippedRow {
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

/** Reads files or a hub data set by their own field names. docs/probe-files.md lists them. */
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
