import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { readRows, writeRows } from '../src/lab/tuning/files/rows-file.ts';
import { checkRowCount, type Row } from '../src/lab/tuning/row.ts';
import type { Ending, WorkRequest } from '../src/lab/tuning/work.ts';
import { readSourceFile, writeInto } from './files.ts';
import { modelLoader } from './model-loader.ts';
import { clearStatus, printLine, showProgress } from './terminal.ts';

/** A data set on disk. Each save replaces the file whole, so a crash cannot leave half a row. */
export class RowsFile {
  private readonly path: string;
  private readonly byId: Map<string, Row>;

  private constructor(path: string, rows: Row[]) {
    this.path = path;
    this.byId = new Map(rows.map((row) => [row.id, row]));
  }

  static async open(path: string): Promise<RowsFile> {
    return new RowsFile(path, await readRows(await readSourceFile(path)));
  }

  static async openOrBegin(path: string): Promise<RowsFile> {
    return existsSync(path) ? RowsFile.open(path) : new RowsFile(path, []);
  }

  get rows(): Row[] {
    return [...this.byId.values()];
  }

  /** A row that is there already keeps its edits and its scores. */
  add(rows: Row[]): Promise<void> {
    return this.put(rows.filter(({ id }) => !this.byId.has(id)));
  }

  /** Lets a model work on the rows until the end or Ctrl+C, and says whether it finished. */
  async carryOut(
    work: (request: WorkRequest) => Promise<Ending>,
    reuse?: string,
  ): Promise<boolean> {
    const pause = new AbortController();
    process.once('SIGINT', () => pause.abort());
    const ending = await work({
      loadModels: modelLoader(reuse),
      signal: pause.signal,
      onProgress: showProgress,
      save: (rows) => this.put(rows),
    });
    clearStatus();
    if (ending === 'finished') return true;
    printLine('Paused. The same command resumes.');
    process.exitCode = 130;
    return false;
  }

  private put(rows: Row[]): Promise<void> {
    for (const row of rows) this.byId.set(row.id, row);
    checkRowCount(this.byId.size);
    return writeInto(dirname(this.path), basename(this.path), writeRows(this.rows));
  }
}
