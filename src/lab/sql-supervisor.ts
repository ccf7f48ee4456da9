import { Fault, messageOf } from '../reflection/fault.ts';
import {
  SQL_LIMITS,
  type SqlDatabase,
  type SqlEngine,
  type SqlResult,
  type SqlSandbox,
} from './sql.ts';

export interface SqlThread {
  engine: SqlEngine;
  terminate(): void;
}

/** Starts a thread, which reports its own death to `onError`. */
export type StartThread = (onError: (error: Error) => void) => SqlThread;

// After a long task on this thread, a timer can fire ahead of an answer that came in time.
const GRACE_MS = 100;

/** SQLite in WebAssembly cannot be interrupted, so a runaway query costs its whole thread. */
export class SqlSupervisor implements SqlSandbox {
  readonly #start: StartThread;
  #thread: SqlThread | null = null;
  #openSource: string | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #interrupt: (error: Error) => void = () => {};
  #closed = false;

  constructor(start: StartThread) {
    this.#start = start;
  }

  run(source: SqlDatabase['source'], query: string): Promise<SqlResult> {
    const result = this.#queue.then(() => this.#runAlone(source, query));
    this.#queue = result.catch(() => {});
    return result;
  }

  close(): void {
    this.#closed = true;
    this.#discardThread(new Error('It was closed.'));
  }

  async #runAlone(source: SqlDatabase['source'], query: string): Promise<SqlResult> {
    this.#refuseIfClosed();
    const { engine } = (this.#thread ??= this.#start((error) => this.#discardThread(error)));
    const complaint = await this.#open(engine, source);
    if (complaint !== null) {
      return { status: 'error', message: `The database could not be opened: ${complaint}` };
    }
    try {
      return await this.#within(SQL_LIMITS.queryMs, engine.query(query));
    } catch (error) {
      this.#refuseIfClosed();
      return { status: 'stopped', message: messageOf(error) };
    }
  }

  /** A sandbox that cannot start must reject: a result would count against the model. */
  async #open(engine: SqlEngine, source: SqlDatabase['source']): Promise<string | null> {
    const text = 'script' in source ? source.script : source.fileBase64;
    if (text === this.#openSource) return null;
    try {
      const complaint = await this.#within(SQL_LIMITS.openMs, engine.open(source));
      this.#openSource = complaint === null ? text : null;
      return complaint;
    } catch (error) {
      this.#refuseIfClosed();
      const message = `The SQL sandbox could not load a database. ${messageOf(error)}`;
      throw new Fault('engine-died', message, { cause: error });
    }
  }

  async #within<T>(limitMs: number, work: Promise<T>): Promise<T> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#interrupt = reject;
        const expire = (): void => reject(new Error(`It ran for over ${limitMs / 1000} seconds.`));
        timer = setTimeout(() => (timer = setTimeout(expire, GRACE_MS)), limitMs);
        work.then(resolve, reject);
      });
    } catch (error) {
      this.#discardThread(new Error(messageOf(error)));
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  #discardThread(cause: Error): void {
    this.#interrupt(cause);
    this.#thread?.terminate();
    this.#thread = null;
    this.#openSource = null;
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new Fault('cancelled', 'The SQL sandbox was closed.');
  }
}
