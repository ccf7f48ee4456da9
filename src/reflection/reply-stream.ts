import { tokensWithin } from './text/tokens.ts';
import { Fault } from '../engine/fault.ts';
import { textOf, type Token } from '../engine/model.ts';
import type { TraceEvent } from './session.ts';
import {
  answerOf,
  cautionBefore,
  fullTokens,
  type Confidence,
  type Stage,
  type Trace,
} from './trace.ts';

/** The trace and the stage are live objects, which go on changing: copy what you keep. */
export type ReplyEvent = { trace: Trace; stage: Stage } & (
  | { type: 'stage-began' | 'stage-ended' }
  /** A token of any stage. Reflection may still set that stage aside. */
  | { type: 'token'; token: Token }
  /** The next part of the final answer. The parts add up to the answer, and none is taken back. */
  | { type: 'answer'; text: string; tokens: Token[] }
);

export interface ReplyResult {
  answer: string;
  confidence: Confidence;
  trace: Trace;
}

/**
 * A reply in the making. Await it for the result, or iterate over it for its events; leaving the
 * loop early stops the reply. Both fail if no draft was finished. After an abort or a fault during
 * reflection, the best version so far is the answer, and `trace.outcome` says what happened.
 */
export interface Reply extends Promise<ReplyResult>, AsyncIterable<ReplyEvent> {
  /** The trace however the reply ended, even with no draft. It rejects only if the reply never began. */
  readonly trace: Promise<Trace>;
}

interface StreamOptions {
  /** Whether the draft is sure to be the answer, so that it can be sent as it is written. */
  isDraftFinal: boolean;
  stop?: readonly string[];
  onEvent?: (event: ReplyEvent) => void;
}

/** `abandoned` aborts when a reader leaves the loop over the events. */
type Run = (onEvent: (event: TraceEvent) => void, abandoned: AbortSignal) => Promise<Trace>;

// A whole thinking tag, or what may become one. Code cuts these out of a finished draft.
const THINK_TAG = /<\/? ?think ?>|<\/? ?[a-z]{0,5} ?$/i;

/** Starts `run`, and turns what its session reports into a `Reply`. */
export function streamReply(run: Run, options: StreamOptions): Reply {
  const { isDraftFinal, stop = [], onEvent } = options;
  const abandoned = new AbortController();
  const events = new EventLog<ReplyEvent>();
  const reported = new Map<Stage, number>();
  const sent: Token[] = [];

  function emit(event: ReplyEvent): void {
    events.add(event);
    onEvent?.(event);
  }

  function onTraceEvent({ type, trace, stage }: TraceEvent): void {
    if (type !== 'token') return emit({ type, trace, stage });
    for (const token of stage.tokens.slice(reported.get(stage)))
      emit({ type, trace, stage, token });
    reported.set(stage, stage.tokens.length);
    if (!isDraftFinal || stage.stage !== 'draft' || stage.lead.length > 0) return;
    const tokens = stage.tokens.slice(sent.length);
    const text = textOf(tokens);
    // A draft that is only white space gives way to the thinking before it.
    if (!text || THINK_TAG.test(text) || (sent.length === 0 && !text.trim())) return;
    sent.push(...tokens);
    emit({ type: 'answer', trace, stage, text, tokens });
  }

  function finish(trace: Trace): ReplyResult {
    if (trace.gate === null) {
      throw new Fault(trace.fault?.code ?? 'cancelled', trace.outcome!.reason);
    }
    const stage = trace.stages.find(({ id }) => id === trace.answerId)!;
    const answer = cutAt(stop, answerOf(trace));
    const all = tokensWithin(fullTokens(stage), { start: 0, end: answer.length });
    const start = textOf(sent);
    // Only a model that closes a thought which it never opened can outdate what was sent.
    const rest = answer.startsWith(start)
      ? { text: answer.slice(start.length), tokens: all.slice(sent.length) }
      : { text: `\n\n${answer}`, tokens: all };
    const caution = cautionBefore(trace);
    if (caution) emit({ type: 'answer', trace, stage, text: caution, tokens: [] });
    if (rest.text) emit({ type: 'answer', trace, stage, ...rest });
    return { answer: caution + answer, confidence: trace.confidence!, trace };
  }

  const trace = run(onTraceEvent, abandoned.signal);
  const result = trace.then(finish).finally(() => events.close());
  // A caller may use only `trace`, or only the events.
  result.catch(() => {});
  return Object.assign(result, {
    trace,
    async *[Symbol.asyncIterator]() {
      try {
        yield* events;
        await result;
      } finally {
        abandoned.abort();
      }
    },
  });
}

/** Some strategies put an answer together from stages that stop strings do not apply to. */
function cutAt(stop: readonly string[], text: string): string {
  const places = stop.map((each) => text.indexOf(each)).filter((at) => at >= 0);
  return text.slice(0, Math.min(text.length, ...places));
}

/** Keeps every event, so that an iteration which starts late misses none. */
class EventLog<Event> {
  private readonly events: Event[] = [];
  private readonly waiting: (() => void)[] = [];
  private isClosed = false;

  add(event: Event): void {
    this.events.push(event);
    for (const wake of this.waiting.splice(0)) wake();
  }

  close(): void {
    this.isClosed = true;
    for (const wake of this.waiting.splice(0)) wake();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Event> {
    for (let next = 0; next < this.events.length || !this.isClosed;) {
      if (next < this.events.length) yield this.events[next++];
      else await new Promise<void>((wake) => this.waiting.push(wake));
    }
  }
}
