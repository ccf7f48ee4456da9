import { Fault, messageOf } from '../../engine/fault.ts';

export interface Thread<Engine> {
  engine: Engine;
  terminate(): void;
}

/** Starts a thread, which reports its own death to `onError`. */
export type StartThread<Engine> = (onError: (error: Error) => void) => Thread<Engine>;

export class Overdue extends Error {}

// After a long task on this thread, a timer can fire ahead of an answer that came in time.
const GRACE_MS = 100;

/** WebAssembly cannot be interrupted, so runaway work costs its whole thread. The next job gets a new one. */
export class Supervisor<Engine> {
  readonly #name: string;
  readonly #start: StartThread<Engine>;
  #thread: Thread<Engine> | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #interrupt: (error: Error) => void = () => {};
  #closed = false;

  constructor(name: string, start: StartThread<Engine>) {
    this.#name = name;
    this.#start = start;
  }

  /** Runs `job` alone, after those that came before it. */
  queue<T>(job: (engine: Engine) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => {
      this.#refuseIfClosed();
      this.#thread ??= this.#start((error) => this.#discardThread(error));
      return job(this.#thread.engine);
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Waits for `work`. If it fails or is `Overdue`, the thread is ended and `otherwise` decides. */
  async within<T>(limitMs: number, work: Promise<T>, otherwise: (error: unknown) => T): Promise<T> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      this.#refuseIfClosed();
      return await new Promise<T>((resolve, reject) => {
        this.#interrupt = reject;
        const expire = (): void =>
          reject(new Overdue(`It ran for over ${limitMs / 1000} seconds.`));
        timer = setTimeout(() => (timer = setTimeout(expire, GRACE_MS)), limitMs);
        work.then(resolve, reject);
      });
    } catch (error) {
      this.#discardThread(new Error(messageOf(error)));
      this.#refuseIfClosed();
      return otherwise(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** A sandbox that cannot start must reject: a result would count against the model. */
  prepare<T>(limitMs: number, work: Promise<T>, aim: string): Promise<T> {
    return this.within(limitMs, work, (cause) => {
      const message = `The ${this.#name} sandbox could not ${aim}. ${messageOf(cause)}`;
      throw new Fault('engine-died', message, { cause });
    });
  }

  close(): void {
    this.#closed = true;
    this.#discardThread(new Error('It was closed.'));
  }

  #discardThread(cause: Error): void {
    this.#interrupt(cause);
    this.#thread?.terminate();
    this.#thread = null;
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new Fault('cancelled', `The ${this.#name} sandbox was closed.`);
  }
}
