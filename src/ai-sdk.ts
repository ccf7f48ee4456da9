import {
  UnsupportedFunctionalityError,
  type JSONObject,
  type LanguageModelV3,
  type LanguageModelV3CallOptions,
  type LanguageModelV3GenerateResult,
  type LanguageModelV3Message,
  type LanguageModelV3StreamPart,
  type SharedV3Warning,
} from '@ai-sdk/provider';
import type { Message } from './engine/model.ts';
import type { ReplyOptions } from './reflection/assistant-options.ts';
import type { Assistant } from './reflection/assistant.ts';
import type { Reply } from './reflection/reply-stream.ts';
import {
  fullText,
  offeredIn,
  type Confidence,
  type Finding,
  type Outcome,
  type Trace,
} from './reflection/trace.ts';

/** What a call leaves in `providerMetadata.secondThought`. */
export interface SecondThoughtMetadata {
  outcome: Outcome;
  confidence: Confidence;
  /** The gate's score for the draft, the threshold that it was held to, and whether the gate fired. */
  doubt: { bits: number; threshold: number; fired: boolean };
  /** The faults that remain in the answer. */
  findings: Finding[];
  /** A revision that may be better, and is left for the user to choose. */
  offered: string | null;
  trace: Trace;
}

type Ending = Pick<LanguageModelV3GenerateResult, 'finishReason' | 'usage' | 'providerMetadata'>;

/**
 * An assistant as a language model for the AI SDK. `defaults` apply to every call, and a call can
 * override them in `providerOptions.secondThought`.
 */
export function secondThought(assistant: Assistant, defaults: ReplyOptions = {}): LanguageModelV3 {
  const start = (call: LanguageModelV3CallOptions, signal = call.abortSignal): Reply => {
    const { maxOutputTokens: maxTokens, stopSequences: stop, seed, temperature, topK, topP } = call;
    const sampling = { ...defaults.sampling, ...defined({ temperature, topK, topP }) };
    return assistant.reply(call.prompt.map(messageOf), {
      ...defaults,
      ...defined({ maxTokens, stop, seed, signal }),
      ...(Object.keys(sampling).length > 0 && { sampling }),
      ...call.providerOptions?.secondThought,
    });
  };
  return {
    specificationVersion: 'v3',
    provider: 'second-thought',
    modelId: assistant.model.info.id,
    supportedUrls: {},
    async doGenerate(call) {
      const { answer, trace } = await start(call).finally(() => call.abortSignal?.throwIfAborted());
      const thoughts = trace.stages.filter(({ stage }) => stage === 'think');
      const reasoning = thoughts.map(({ text }) => ({ type: 'reasoning', text }) as const);
      const content = [...reasoning, { type: 'text', text: answer } as const];
      return { content, warnings: warningsOf(call), ...endingOf(trace) };
    },
    async doStream(call) {
      const cancelled = new AbortController();
      const signals = [cancelled.signal, call.abortSignal ?? defaults.signal];
      const parts = partsOf(
        start(call, AbortSignal.any(signals.flatMap((each) => each ?? []))),
        call,
      );
      const stream = new ReadableStream<LanguageModelV3StreamPart>({
        async pull(controller) {
          const { done, value } = await parts.next();
          if (cancelled.signal.aborted) return;
          if (done) controller.close();
          else controller.enqueue(value);
        },
        cancel: () => cancelled.abort(),
      });
      return { stream };
    },
  };
}

async function* partsOf(
  reply: Reply,
  call: LanguageModelV3CallOptions,
): AsyncGenerator<LanguageModelV3StreamPart> {
  yield { type: 'stream-start', warnings: warningsOf(call) };
  const thinking = new Set<string>();
  let isAnswering = false;
  try {
    for await (const event of reply) {
      const { id } = event.stage;
      if (event.type === 'stage-began' && event.stage.stage === 'think' && !isAnswering) {
        thinking.add(id);
        yield { type: 'reasoning-start', id };
      } else if (event.type === 'token' && thinking.has(id)) {
        yield { type: 'reasoning-delta', id, delta: event.token.text };
      } else if (event.type === 'stage-ended' && thinking.delete(id)) {
        yield { type: 'reasoning-end', id };
      } else if (event.type === 'answer') {
        if (!isAnswering) yield { type: 'text-start', id: 'answer' };
        isAnswering = true;
        yield { type: 'text-delta', id: 'answer', delta: event.text };
      }
    }
  } catch (error) {
    call.abortSignal?.throwIfAborted();
    return yield { type: 'error', error };
  }
  call.abortSignal?.throwIfAborted();
  if (isAnswering) yield { type: 'text-end', id: 'answer' };
  yield { type: 'finish', ...endingOf(await reply.trace) };
}

function messageOf({ role, content }: LanguageModelV3Message): Message {
  if (role === 'tool') throw new UnsupportedFunctionalityError({ functionality: 'tool results' });
  if (typeof content === 'string') return { role, content };
  const texts = content.flatMap((part) => {
    // Chat templates leave out the thinking of earlier turns.
    if (part.type === 'reasoning') return [];
    if (part.type === 'text') return part.text;
    throw new UnsupportedFunctionalityError({ functionality: `${part.type} parts in a message` });
  });
  return { role, content: texts.join('\n') };
}

function warningsOf(call: LanguageModelV3CallOptions): SharedV3Warning[] {
  const asked = {
    tools: call.tools?.length,
    presencePenalty: call.presencePenalty,
    frequencyPenalty: call.frequencyPenalty,
    responseFormat: call.responseFormat?.type === 'json',
  };
  return Object.entries(asked).flatMap(([feature, isAsked]) =>
    isAsked ? { type: 'unsupported', feature } : [],
  );
}

function endingOf(trace: Trace): Ending {
  const { stages, answerId, gate } = trace;
  const { endReason } = stages.find(({ id }) => id === answerId)!;
  const offered = offeredIn(trace);
  const metadata: SecondThoughtMetadata = {
    outcome: trace.outcome!,
    confidence: trace.confidence!,
    doubt: { bits: gate!.score, threshold: gate!.threshold, fired: gate!.fired },
    findings: trace.findings.filter(({ stageId }) => stageId === answerId),
    offered: offered ? fullText(offered) : null,
    trace,
  };
  const isCutOff = endReason === 'token-limit' || endReason === 'context-full';
  const sum = (count: (stage: Trace['stages'][number]) => number): number =>
    stages.reduce((total, stage) => total + count(stage), 0);
  const [noCache, cacheRead] = [
    sum((stage) => stage.promptTokens),
    sum((stage) => stage.cachedTokens),
  ];
  const written = sum(({ tokens }) => tokens.length);
  const text = sum(({ id, tokens }) => (id === answerId ? tokens.length : 0));
  return {
    finishReason: { unified: isCutOff ? 'length' : 'stop', raw: endReason ?? undefined },
    usage: {
      inputTokens: { total: noCache + cacheRead, noCache, cacheRead, cacheWrite: undefined },
      outputTokens: { total: written, text, reasoning: written - text },
    },
    providerMetadata: { secondThought: metadata as unknown as JSONObject },
  };
}

function defined<Options extends object>(options: Options): Partial<Options> {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Options>;
}
