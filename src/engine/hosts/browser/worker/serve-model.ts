import type { Tuning } from '../../../backends/webgpu/tiles.ts';
import { toFaultRecord, type Fault } from '../../../fault.ts';
import type { LoadedModel } from '../../../model.ts';
import { throttled, type ModelSpec, type ProgressListener } from '../../../spec.ts';
import { emit, serve } from '../../spawn.ts';
import type { Call, ModelWorkerApi, ModelWorkerEvent } from '../host.ts';

type Loader = (
  spec: ModelSpec,
  hubUrl: string,
  onProgress: ProgressListener,
  onFault: (fault: Fault) => void,
  saved?: Tuning,
) => Promise<LoadedModel>;

const calls = new Map<number, AbortController>();
let engine: LoadedModel;

const send = emit<ModelWorkerEvent>;

async function abortable<T>(call: Call, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  if (call.isAborted) controller.abort();
  calls.set(call.id, controller);
  return work(controller.signal).finally(() => calls.delete(call.id));
}

/** Makes this worker answer a `WorkerModel`, with the engine that `load` gives. */
export function serveModel(load: Loader): void {
  const api: ModelWorkerApi = {
    async load(spec, hubUrl, saved) {
      const report = throttled((progress) => send({ type: 'progress', progress }));
      const die = (fault: Fault): void => send({ type: 'died', fault: toFaultRecord(fault) });
      engine = await load(spec, hubUrl, report, die, saved);
      return { info: engine.info, gpu: engine.gpu };
    },
    render: (messages, options) => engine.render(messages, options),
    tokenize: (text) => engine.tokenize(text),
    generate: (call, request) =>
      abortable(call, (signal) =>
        engine.generate(
          request,
          (token, sample) => send({ type: 'token', call: call.id, token, sample }),
          signal,
        ),
      ),
    score: (call, prefix, continuation) =>
      abortable(call, (signal) => engine.score(prefix, continuation, signal)),
    abort: (call) => calls.get(call)?.abort(),
    holdBackground: (held) => engine.holdBackground(held),
    forget: () => engine.forget(),
  };
  serve(api);
}

const { port1, port2 } = new MessageChannel();
const waiting: (() => void)[] = [];
port1.onmessage = () => waiting.shift()!();

// A timer would do, but browsers stretch those to 4 ms, and to a second in a hidden tab.
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    port2.postMessage(null);
  });
}
