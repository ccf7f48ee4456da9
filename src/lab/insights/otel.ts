import { mean } from 'simple-statistics';
import manifest from '../../../package.json' with { type: 'json' };
import { sha256Hex } from '../../engine/checksum.ts';
import type { Message } from '../../engine/model.ts';
import { fullText, type Stage, type StageKind, type Trace } from '../../reflection/trace.ts';
import { verdictOf, type Judgement } from './judge.ts';

/** OTLP's JSON form of a value. It writes 64-bit integers as strings. */
type AnyValue =
  | { stringValue: string }
  | { boolValue: boolean }
  | { intValue: string }
  | { doubleValue: number }
  | { arrayValue: { values: AnyValue[] } };

interface KeyValue {
  key: string;
  value: AnyValue;
}

/** A bigint is written as an integer and a number as a double, so that a key keeps one type. */
type Value = string | boolean | bigint | number | string[];

type Attributes = Record<string, Value | null | undefined>;

function integer(value: number | null | undefined): bigint | undefined {
  return Number.isFinite(value) ? BigInt(Math.round(value!)) : undefined;
}

/** Leaves out what has no value, and a number that JSON cannot hold. */
function keyValues(attributes: Attributes): KeyValue[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === null || value === undefined || (typeof value === 'number' && !Number.isFinite(value))
      ? []
      : [{ key, value: anyValue(value) }],
  );
}

function anyValue(value: Value): AnyValue {
  switch (typeof value) {
    case 'string':
      // Protobuf refuses half of a surrogate pair, which a reply that was cut off may end with.
      return { stringValue: value.replace(/\p{Surrogate}/gu, '\uFFFD') };
    case 'boolean':
      return { boolValue: value };
    case 'bigint':
      return { intValue: String(value) };
    case 'number':
      return { doubleValue: value };
    default:
      return { arrayValue: { values: value.map(anyValue) } };
  }
}

/** A trace with the ratings and the judgement that came later. */
export interface TraceRecord {
  trace: Trace;
  conversationId?: string;
  ratings?: { stageId: string; thumb: 'up' | 'down'; note: string; ratedAt: number }[];
  judgement?: Judgement;
}

interface SpanEvent {
  name: string;
  timeUnixNano: string;
  attributes: KeyValue[];
}

interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  attributes: KeyValue[];
  events: SpanEvent[];
  links: { traceId: string; spanId: string }[];
  status: { code?: number; message?: string };
}

type Period = [startMs: number, endMs: number];

const INTERNAL = 1;
const ERROR = 2;
const PROVIDER = 'second_thought';
const BATCHED: StageKind[] = ['sample', 'step', 'rate', 'continue'];

const FINISH_REASONS: Record<NonNullable<Stage['endReason']>, string> = {
  end: 'stop',
  'stop-string': 'stop',
  condition: 'stop',
  loop: 'stop',
  'token-limit': 'length',
  'context-full': 'length',
  stopped: 'cancelled',
  failed: 'error',
};

/**
 * One span for the reply, and one under it for each stage. A stage begins after its parent has
 * ended, which a child span should not, so the tree of stages is kept in links.
 */
function spansOf(record: TraceRecord, withText: boolean): Span[] {
  const { trace, conversationId } = record;
  const traceId = sha256Hex(trace.id).slice(0, 32);
  const idOf = (stageId: string): string => sha256Hex(`${trace.id} ${stageId}`).slice(0, 16);
  const span = (
    id: string,
    [start, end]: Period,
    attributes: Attributes,
    failed: boolean,
  ): Omit<Span, 'name' | 'events' | 'links'> => ({
    traceId,
    spanId: idOf(id),
    kind: INTERNAL,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: keyValues({
      ...attributes,
      'gen_ai.conversation.id': conversationId,
      'error.type': failed ? (trace.fault?.code ?? '_OTHER') : null,
    }),
    status: failed ? { code: ERROR, message: withText ? trace.fault?.message : undefined } : {},
  });

  const periods = periodsOf(trace);
  const whole: Period = [trace.createdAt, Math.max(trace.createdAt, ...periods.flat())];
  const root: Span = {
    ...span('', whole, replyAttributes(trace, withText), trace.outcome?.kind === 'failed'),
    name: `invoke_agent ${trace.strategy}`,
    events: judgeEvents(record, withText),
    links: [],
  };
  const stages = trace.stages.map((stage, at): Span => {
    const attributes = stageAttributes(stage, trace, withText);
    return {
      ...span(stage.id, periods[at], attributes, stage.endReason === 'failed'),
      parentSpanId: root.spanId,
      name: isModelCall(stage) ? `${operationOf(trace)} ${stage.model!.id}` : stage.stage,
      events: stageEvents(record, stage, periods[at][1], withText),
      links: stage.parentId ? [{ traceId, spanId: idOf(stage.parentId) }] : [],
    };
  });
  return [root, ...stages];
}

/** A trace holds durations only. Stages are laid end to end, and those of one batch side by side. */
function periodsOf({ stages, createdAt }: Trace): Period[] {
  let [start, end] = [createdAt, createdAt];
  return stages.map(({ stage, parentId, latencyMs }, at) => {
    const before = stages[at - 1];
    const isBatched = BATCHED.includes(stage) && before?.stage === stage && before.id !== parentId;
    if (!isBatched) start = end;
    end = Math.max(end, start + latencyMs);
    return [start, start + latencyMs];
  });
}

function replyAttributes(trace: Trace, withText: boolean): Attributes {
  const { gate, outcome, messages } = trace;
  const answer = trace.stages.find(({ id }) => id === trace.answerId);
  return {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.provider.name': PROVIDER,
    'gen_ai.agent.name': trace.strategy,
    'gen_ai.request.model': trace.stages.find(({ model }) => model)?.model?.id,
    'second_thought.trace.id': trace.id,
    'second_thought.outcome': outcome?.kind,
    'second_thought.answer.stage_id': trace.answerId,
    'second_thought.sources.passages': integer(trace.sources?.passages.length),
    'second_thought.gate.score': gate?.score,
    'second_thought.gate.threshold': gate?.threshold,
    'second_thought.gate.fired': gate?.fired,
    'second_thought.gate.cause': gate?.cause,
    ...(withText && {
      'second_thought.outcome.reason': outcome?.reason,
      'gen_ai.input.messages': messages && messagesJson(messages),
      'gen_ai.output.messages': answer && outputJson(fullText(answer), answer),
    }),
  };
}

function stageAttributes(stage: Stage, trace: Trace, withText: boolean): Attributes {
  const own: Attributes = {
    'second_thought.stage.kind': stage.stage,
    'second_thought.stage.id': stage.id,
    'second_thought.stage.parent_id': stage.parentId,
    'second_thought.stage.end_reason': stage.endReason,
    'second_thought.stage.value': stage.value,
  };
  const { model, sampling, tokens } = stage;
  if (!model || !isModelCall(stage)) {
    return { ...own, 'second_thought.stage.text': withText ? fullText(stage) : null };
  }
  return {
    'gen_ai.operation.name': operationOf(trace),
    'gen_ai.provider.name': PROVIDER,
    'gen_ai.request.model': model.id,
    'gen_ai.request.max_tokens': integer(stage.maxTokens),
    'gen_ai.request.temperature': sampling?.temperature,
    'gen_ai.request.top_p': sampling?.topP,
    'gen_ai.request.top_k': sampling?.topK || null,
    'gen_ai.request.seed': integer(stage.seed),
    'gen_ai.response.model': `${model.id}@${model.revision}`,
    'gen_ai.response.finish_reasons': [finishReasonOf(stage)],
    // The convention counts cached tokens among the input.
    'gen_ai.usage.input_tokens': integer(stage.promptTokens + stage.cachedTokens),
    'gen_ai.usage.cache_read.input_tokens': integer(stage.cachedTokens),
    'gen_ai.usage.output_tokens': integer(tokens.length),
    'gen_ai.usage.reasoning.output_tokens': stage.stage === 'think' ? integer(tokens.length) : null,
    ...own,
    'second_thought.request.min_p': sampling?.minP || null,
    'second_thought.request.repetition_penalty': sampling?.repetitionPenalty,
    'second_thought.model.precision': model.precision,
    'second_thought.model.device': model.device,
    'second_thought.template.checksum': stage.templateChecksum,
    'second_thought.compute_ms': stage.computeMs,
    'second_thought.entropy.mean_bits':
      tokens.length > 0 ? mean(tokens.map(({ entropyBits }) => entropyBits)) : null,
    'second_thought.entropy.kind': model.server?.entropy,
    ...(withText && {
      'gen_ai.input.messages': messagesJson([{ role: 'user', content: stage.input }]),
      'gen_ai.output.messages': outputJson(stage.text, stage),
    }),
  };
}

function stageEvents(
  { trace, ratings = [] }: TraceRecord,
  { id }: Stage,
  endMs: number,
  withText: boolean,
): SpanEvent[] {
  const findings = trace.findings.filter(({ stageId }) => stageId === id);
  const thumbs = ratings.filter(({ stageId }) => stageId === id);
  return [
    ...findings.map(({ check, message }) =>
      evaluation(`check.${check}`, endMs, 'fail', 0, withText ? message : ''),
    ),
    ...thumbs.map(({ thumb, note, ratedAt }) =>
      evaluation('thumb', ratedAt, thumb, Number(thumb === 'up'), withText ? note : ''),
    ),
  ];
}

function judgeEvents({ judgement }: TraceRecord, withText: boolean): SpanEvent[] {
  if (!judgement?.readings.length) return [];
  const { readings, judgedAt } = judgement;
  const chance = mean(readings.map(({ revisionChance }) => revisionChance));
  const reasons = readings.map(({ first, reason }) => `With the ${first} as A: ${reason}`);
  const label = verdictOf(judgement) ?? 'split';
  return [evaluation('judge', judgedAt, label, chance, withText ? reasons.join('\n') : '')];
}

function evaluation(
  name: string,
  ms: number,
  label: string,
  value: number,
  why: string,
): SpanEvent {
  return {
    name: 'gen_ai.evaluation.result',
    timeUnixNano: nanoseconds(ms),
    attributes: keyValues({
      'gen_ai.evaluation.name': name,
      'gen_ai.evaluation.score.label': label,
      'gen_ai.evaluation.score.value': value,
      'gen_ai.evaluation.explanation': why || null,
    }),
  };
}

/** A version that only copies another stage's tokens has a model, but never called it. */
function isModelCall({ model, maxTokens }: Stage): boolean {
  return model !== null && maxTokens !== null;
}

function operationOf({ strategy }: Trace): string {
  return strategy === 'probe' ? 'text_completion' : 'chat';
}

function finishReasonOf({ endReason }: Stage): string {
  return FINISH_REASONS[endReason ?? 'stopped'];
}

function messagesJson(messages: (Message & { finish_reason?: string })[]): string {
  return JSON.stringify(
    messages.map(({ content, ...rest }) => ({ ...rest, parts: [{ type: 'text', content }] })),
  );
}

function outputJson(content: string, stage: Stage): string {
  return messagesJson([{ role: 'assistant', content, finish_reason: finishReasonOf(stage) }]);
}

function nanoseconds(ms: number): string {
  return String(BigInt(Math.round(ms * 1000)) * 1000n);
}

export const SPANS_FILE = 'spans.otlp.json';

/**
 * Yields one OTLP `ExportTraceServiceRequest` as one line of JSON. It streams a trace at a time,
 * because all traces together may not fit in memory.
 */
export async function* otlpChunks(
  records: AsyncIterable<TraceRecord> | Iterable<TraceRecord>,
  { withText }: { withText: boolean },
): AsyncGenerator<string> {
  const { name, version } = manifest;
  const attributes = keyValues({ 'service.name': name, 'service.version': version });
  const [resource, scope] = [{ attributes }, { name, version }].map((part) => JSON.stringify(part));
  yield `{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"scope":${scope},"spans":[`;
  let separator = '';
  for await (const record of records) {
    yield separator + JSON.stringify(spansOf(record, withText)).slice(1, -1);
    separator = ',';
  }
  yield ']}]}]}\n';
}
