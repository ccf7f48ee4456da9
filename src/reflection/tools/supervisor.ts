import { Fault, messageOf } from '../../engine/fault.ts';
import { spawn, type Remote, type Spawned, type WorkerLike } from '../../engine/hosts/spawn.ts';

export class Overdue extends Fault {}

// After a long task on this thread, a timer can fire ahead of an answer that came in time.
const GRACE_MS = 100;

/**
 * Runs a sandbox's jobs in a worker, one at a time and within time limits. WebAssembly cannot be
 * interrupted, so a runaway job costs the whole worker, and the next job gets a new one.
 */
export class Supervisor<Engine> {
  readonly #name: string;
  readonly #start: () => WorkerLike;
  #worker: Spawned<Engine> | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(name: string, start: () => WorkerLike) {
    this.#name = name;
    this.#start = start;
  }

  /** Runs `job` alone, after those that came before it. */
  queue<T>(job: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => {
      this.#refuseIfClosed();
      if (!this.#worker?.isAlive) this.#worker = spawn(this.#start());
      return job(this.#worker.api);
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Waits for a call. If it fails or is `Overdue`, the worker is ended and `otherwise` decides. */
  async within<T>(limitMs: number, call: Promise<T>, otherwise: (error: unknown) => T): Promise<T> {
    const expire = (): void =>
      this.#worker?.end(new Overdue('engine-died', `It ran for over ${limitMs / 1000} seconds.`));
    let timer = setTimeout(() => (timer = setTimeout(expire, GRACE_MS)), limitMs);
    try {
      return await call;
    } catch (error) {
      this.#worker?.end();
      this.#refuseIfClosed();
      return otherwise(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** A sandbox that cannot start must reject: a result would count against the model. */
  prepare<T>(limitMs: number, call: Promise<T>, aim: string): Promise<T> {
    return this.within(limitMs, call, (cause) => {
      const message = `The ${this.#name} sandbox could not ${aim}. ${messageOf(cause)}`;
      throw new Fault('engine-died', message, { cause });
    });
  }

  close(): void {
    this.#closed = true;
    this.#worker?.end();
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new Fault('cancelled', `The ${this.#name} sandbox was closed.`);
  }
}
