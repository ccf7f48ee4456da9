import { Fault } from '../../../engine/fault.ts';
import type {
  GenerateRequest,
  Generation,
  LanguageModel,
  Message,
  Prompt,
} from '../../../engine/model.ts';
import type { ReplyOptions } from '../../../reflection/assistant-options.ts';
import { createAssistant } from '../../../reflection/assistant.ts';
import type { StageKind, Trace } from '../../../reflection/trace.ts';
import type { TimedModel, Trial } from './interleave.ts';

/** A prompt that was read with nothing cached, and the greedy answer to it. */
export interface Timing {
  /** Tokens. */
  read: number;
  written: number;
  /** The wait for the first token, for each token that was read. */
  prefillMs: number;
  /** For each token after the first. */
  decodeMs: number;
  text: string;
}

/** Times all of `work`, which gives its output. */
export async function timed(work: () => Promise<string>): Promise<Trial> {
  const began = performance.now();
  const output = await work();
  return { ms: performance.now() - began, output };
}

export function idsOf(generations: Generation[]): string {
  return generations.map(({ tokens }) => tokens.map(({ id }) => id).join(' ')).join('\n');
}

/** The wait for the first token, and the pace from its arrival to the last one's, with no guessing. */
export async function timeDecoding(
  model: LanguageModel,
  request: GenerateRequest,
): Promise<{ firstMs: number; msPerToken: number; generation: Generation }> {
  const began = performance.now();
  const times: number[] = [];
  const [generation] = await model.generate({ ...request, guess: false }, () =>
    times.push(performance.now()),
  );
  if (times.length < 2) {
    throw new Fault('unsupported-model', 'The model wrote too little to be timed. Choose another.');
  }
  const msPerToken = (times.at(-1)! - times[0]) / (times.length - 1);
  return { firstMs: times[0] - began, msPerToken, generation };
}

export async function timeFromCold(
  model: TimedModel,
  prompt: Prompt,
  maxTokens: number,
): Promise<Timing> {
  await model.forget();
  const { firstMs, msPerToken, generation } = await timeDecoding(model, { prompt, maxTokens });
  const { promptTokens: read, tokens, text } = generation;
  return { read, written: tokens.length, prefillMs: firstMs / read, decodeMs: msPerToken, text };
}

type ReplyRequest = ReplyOptions & { messages: Message[] };

/** It rejects on any fault, so that a broken reply is never timed. */
export async function soundReply(
  model: LanguageModel,
  { messages, ...options }: ReplyRequest,
): Promise<Trace> {
  const trace = await createAssistant({ model }).reply(messages, options).trace;
  if (trace.fault) throw new Fault(trace.fault.code, trace.fault.message);
  return trace;
}

/** Runs a real reply, and notes what each kind of stage first asked of the model. */
export async function recordReply(
  model: TimedModel,
  request: ReplyRequest,
): Promise<{ trace: Trace; requests: Partial<Record<StageKind, GenerateRequest>> }> {
  const requests: Partial<Record<StageKind, GenerateRequest>> = {};
  let current: StageKind = 'draft';
  const watched = overheard(model, (asked) => (requests[current] ??= asked));
  const trace = await soundReply(watched, {
    ...request,
    onEvent(event) {
      if (event.type === 'stage-began') current = event.stage.stage;
      request.onEvent?.(event);
    },
  });
  return { trace, requests };
}

export function overheard(
  model: TimedModel,
  hear: (request: GenerateRequest, result: Promise<Generation[]>) => void,
): TimedModel {
  return withGenerate(model, (request, ...rest) => {
    const result = model.generate(request, ...rest);
    hear(request, result);
    return result;
  });
}

/** After an abort, every generation rejects with the signal's reason. */
export function stoppable(model: TimedModel, stop?: AbortSignal): TimedModel {
  if (!stop) return model;
  return withGenerate(model, async (request, onToken, signal) => {
    const either = AbortSignal.any(signal ? [stop, signal] : [stop]);
    const generations = await model.generate(request, onToken, either);
    stop.throwIfAborted();
    return generations;
  });
}

function withGenerate(model: TimedModel, generate: TimedModel['generate']): TimedModel {
  return {
    info: model.info,
    render: (...given) => model.render(...given),
    tokenize: (text) => model.tokenize(text),
    score: (...given) => model.score(...given),
    forget: () => model.forget(),
    generate,
  };
}
