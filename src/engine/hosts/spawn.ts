import { expose, transferHandlers, wrap, type Endpoint } from 'comlink';
import { Fault, toFaultRecord, type FaultRecord } from '../fault.ts';

/** A Web Worker, or a Node thread that behaves like one. */
export type WorkerLike = Endpoint & { terminate(): void };

/** A worker's functions as its client calls them. */
export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

type Functions = Record<string, (...args: unknown[]) => unknown>;

export interface SpawnOptions<Event> {
  /** The message of the fault that calls reject with if the worker dies. */
  deathMessage?: string;
  /** Aborting ends the worker. */
  signal?: AbortSignal;
  /** Receives what the worker passes to `emit`. An event arrives before the result that follows it. */
  onEvent?: (event: Event) => void;
  onEnd?: (fault: Fault) => void;
}

export interface Spawned<Api> {
  /** Once the worker has ended, every call rejects at once, those under way included. */
  readonly api: Remote<Api>;
  readonly isAlive: boolean;
  /** Terminates the worker. Its calls reject with `fault`. */
  end(fault?: Fault): void;
}

const DEATH_MESSAGE = 'A part of the app stopped running. Reload the page.';

// Comlink keeps only an error's message. This handler keeps a fault's code too.
transferHandlers.set('throw', {
  canHandle: transferHandlers.get('throw')!.canHandle,
  serialize: (thrown) => [toFaultRecord((thrown as { value: unknown }).value), []],
  deserialize(record) {
    const { code, message } = record as FaultRecord;
    throw new Fault(code, message);
  },
});

/** Connects to a worker that calls `serve`. */
export function spawn<Api, Event = never>(
  worker: WorkerLike,
  { deathMessage = DEATH_MESSAGE, signal, onEvent, onEnd }: SpawnOptions<Event> = {},
): Spawned<Api> {
  const remote = wrap<Functions>(worker);
  const pending = new Set<(fault: Fault) => void>();
  let ending: Fault | null = null;

  function end(fault = new Fault('cancelled', 'It was cancelled.')): void {
    if (ending) return;
    ending = fault;
    worker.terminate();
    signal?.removeEventListener('abort', cancel);
    onEnd?.(fault);
    for (const reject of pending) reject(fault);
  }
  const cancel = (): void => end();
  const die = (): void => end(new Fault('engine-died', deathMessage));

  worker.addEventListener('error', die);
  worker.addEventListener('message', (message) => {
    const { data } = message as MessageEvent<{ event?: Event; lifeline?: string }>;
    if (data.event && !ending) onEvent?.(data.event);
    // A worker that the browser kills raises no event, but it does release its Web Locks.
    if (data.lifeline) void navigator.locks.request(data.lifeline, die);
  });
  if (signal?.aborted) cancel();
  else signal?.addEventListener('abort', cancel);

  return {
    api: forwardCalls<Api>(
      (name, args) =>
        new Promise((resolve, reject) => {
          if (ending) return reject(ending);
          pending.add(reject);
          void remote[name](...args)
            .then(resolve, reject)
            .finally(() => pending.delete(reject));
        }),
    ),
    get isAlive() {
      return ending === null;
    },
    end,
  };
}

/** Starts a worker at the first call, and another one at the first call after it has died. */
export function spawnOnDemand<Api>(start: () => WorkerLike): Remote<Api> {
  let worker: Spawned<Functions> | undefined;
  return forwardCalls<Api>((name, args) => {
    if (!worker?.isAlive) worker = spawn(start());
    return worker.api[name](...args);
  });
}

function forwardCalls<Api>(call: (name: string, args: unknown[]) => Promise<unknown>): Remote<Api> {
  const methodOf = (_: object, name: string): unknown =>
    // With a `then`, the proxy would be taken for a promise.
    name === 'then' ? undefined : (...args: unknown[]) => call(name, args);
  return new Proxy({}, { get: methodOf }) as Remote<Api>;
}

/** In a worker: answers the calls of `spawn` with the functions of `api`. */
export function serve<Api extends object>(api: Api, nodePort?: unknown): void {
  if (nodePort) return expose(api, nodePort as Endpoint);
  expose(api);
  const lifeline = `worker:${crypto.randomUUID()}`;
  void navigator.locks.request(lifeline, () => new Promise(() => postMessage({ lifeline })));
}

/** In a Web Worker: sends an event to the `onEvent` of `spawn`. */
export function emit<Event>(event: Event): void {
  postMessage({ event });
}
