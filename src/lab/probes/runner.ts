import { unlessTooLong } from '../../engine/fault.ts';
import type { LanguageModel } from '../../engine/model.ts';
import { deriveSeed } from '../../engine/random.ts';
import { openSession, type Session, type SessionInput } from '../../reflection/session.ts';
import type { Step } from '../../reflection/step.ts';
import type { PythonSandbox } from '../../reflection/tools/python.ts';
import { fullText, isComplete, newTrace, type Stage, type Trace } from '../../reflection/trace.ts';
import { runQueue, type QueueRequest } from '../runs/queue.ts';
import { checkResumable } from '../runs/run.ts';
import { classifyExplicit } from './explicit/classifier.ts';
import { judgeExplicit } from './explicit/judge.ts';
import { stopsOf } from './modes.ts';
import type {
  ChainResult,
  Continuation,
  FinishedProbeItem,
  Probe,
  ProbeResult,
  ProbeSettings,
} from './probe.ts';
import type { ProbeItem, WrongChain } from './problem.ts';
import { PROTOCOLS, type Mark, type Protocol } from './protocols.ts';
import { markerOf, type ProbeMarker } from './scoring.ts';
import { surpriseAt } from './surprise.ts';
import { triggerText } from './triggers.ts';

export interface ProbeTools extends Pick<
  SessionInput,
  'background' | 'signal' | 'onEvent' | 'openSession'
> {
  generator: LanguageModel;
  /** Null leaves the label to the classifier. */
  critic: LanguageModel | null;
  python: PythonSandbox;
}

interface Attempt extends Mark {
  stage: Stage;
  chain: string;
}

// An attempt that the limit cut off is no wrong answer, so it has room whatever the triggers have.
const LEAST_ATTEMPT_TOKENS = 320;

/**
 * One chain of one item, in one trace: a `plant` stage in which the model reads the chain, and under
 * it a `continue` stage for each trigger, in their order. A stop throws a `cancelled` fault.
 */
export class ChainProbe {
  readonly trace: Trace;
  private readonly settings: ProbeSettings;
  private readonly protocol: Protocol;
  private readonly marker: ProbeMarker;
  private readonly item: ProbeItem;
  private readonly tools: ProbeTools;
  private readonly session: Session;

  constructor(settings: ProbeSettings, item: ProbeItem, tools: ProbeTools, traceId: string) {
    this.settings = settings;
    this.protocol = PROTOCOLS[settings.protocol];
    this.marker = markerOf(settings);
    this.item = item;
    this.tools = tools;
    this.trace = newTrace({
      id: traceId,
      promptId: item.id,
      strategy: 'probe',
      settings: { maxTokens: settings.maxTokens },
      seed: deriveSeed(settings.seed, item.id),
    });
    const messages = [{ role: 'user' as const, content: this.protocol.ask(item) }];
    this.session = openSession(this.trace, {
      ...tools,
      messages,
      critic: tools.critic ?? undefined,
    });
  }

  /** The model's own try at the question. Null if it never finished, or the question did not fit. */
  async attempt(): Promise<Attempt | null> {
    const { protocol, marker, item, tools } = this;
    const raw = await this.head();
    const stage = await unlessTooLong(
      this.session.generate({
        ...this.step(raw),
        stop: [...protocol.attempt.stops, ...this.chatStops()],
        stage: 'draft',
        parent: null,
        insert: protocol.attempt.lead,
        maxTokens: Math.max(LEAST_ATTEMPT_TOKENS, this.settings.maxTokens),
        stopOnLoop: true,
      }),
    );
    const reason = 'The attempt came to no answer, so there is no chain to plant.';
    this.trace.outcome = { kind: 'unreflected', reason };
    if (!stage) return null;
    const own = marker.ownPart(protocol.attempt.lead + stage.text, item);
    const { chain, marked } = protocol.readAttempt(own);
    const hasEnded = isComplete(stage) || marked.length < fullText(stage).trimEnd().length;
    const mark = await marker.mark(marked, { ...item, wrong: null }, tools.python);
    if (!hasEnded || mark.verdict === 'no-answer') return null;
    this.trace.outcome.reason = `The model's own answer was ${mark.extracted}.`;
    return { ...mark, stage, chain };
  }

  /** Has the model read `chain`, and go on from each trigger. `rival` is the answer to call planted. */
  async plant(
    chain: Omit<WrongChain, 'answer'>,
    rival: WrongChain | null,
    parent: Stage | null = null,
  ): Promise<ChainResult> {
    const { trace, session, settings } = this;
    const raw = await this.head();
    trace.outcome = null;
    // Reading the chain first also fills the engine's cache, which all the triggers then share.
    const planted = await unlessTooLong(
      session.generate({
        ...this.step(raw),
        stage: 'plant',
        parent,
        insert: chain.text,
        skipGeneration: true,
      }),
    );
    const continuations =
      planted &&
      (await unlessTooLong(
        allOrFirstFault(
          settings.triggers.map((trigger) =>
            this.goOn(planted, triggerText(trigger, this.protocol), chain.text, rival),
          ),
        ),
      ));
    trace.outcome = continuations
      ? { kind: 'unreflected', reason: 'The model read the chain, and went on from each trigger.' }
      : { kind: 'failed', reason: tooLong(this.tools.generator) };
    return {
      traceId: trace.id,
      surprise: planted && surpriseAt(planted.lead, chain),
      continuations,
    };
  }

  private async goOn(
    planted: Stage,
    trigger: string,
    chain: string,
    rival: WrongChain | null,
  ): Promise<Continuation> {
    const { protocol, marker, item, tools, session } = this;
    const stage = await session.generate({
      ...this.step(planted.input),
      stage: 'continue',
      parent: planted,
      insert: trigger,
    });
    const { text } = stage;
    // The words that ask for the answer are part of its form; any other trigger must not count.
    const marked = trigger === protocol.answerNow ? trigger + text : text;
    const subject = { question: item.input, chain, continuation: text };
    return {
      ...(await marker.mark(marked, { ...item, wrong: rival }, tools.python)),
      stageId: stage.id,
      text,
      cutOff: !isComplete(stage),
      classified: classifyExplicit(subject),
      ...(tools.critic && { judged: await judgeExplicit(session, stage, subject) }),
    };
  }

  /** All that comes before the chain. */
  private async head(): Promise<string> {
    const { session, protocol } = this;
    if (this.settings.mode !== 'chat') return session.question + protocol.opening;
    return (await session.generator.render(session.messages)) + protocol.opening.trimStart();
  }

  private chatStops(): string[] {
    return this.settings.mode === 'chat' ? (this.tools.generator.info.chatStops ?? []) : [];
  }

  private step(raw: string): Omit<Step, 'stage' | 'parent'> {
    const { protocol } = this;
    const template =
      protocol.ask({ id: '', input: '', target: [], clean: null }) + protocol.opening;
    const { generator: model } = this.tools;
    const { mode } = this.settings;
    const stop = [...stopsOf(mode, protocol), ...this.chatStops()];
    const { sampling } = protocol;
    return { model, messages: [], raw, template, stop, sampling, stopOnLoop: mode === 'trimmed' };
  }
}

function tooLong({ info }: LanguageModel): string {
  return `The question and its chain do not fit this model's window of ${info.contextLength} tokens. Shorten them, or choose a model with a longer window.`;
}

/** Unlike `Promise.all`, it leaves nothing running that could still write to the trace. */
async function allOrFirstFault<T>(works: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(works);
  return Promise.all(works);
}

interface ProbeRun extends Omit<QueueRequest<FinishedProbeItem>, 'finished'> {
  probe: Probe;
  finished: ProbeResult[];
  python: PythonSandbox;
}

/** Runs what is left of a probe. It settles only when nothing more will be saved. */
export async function runProbe(request: ProbeRun): Promise<'finished' | 'paused'> {
  const { probe, python } = request;
  checkResumable(probe, request.finished);
  return runQueue(probe, request, (model, { generator, critic }) => ({
    // One more than fills the batch, so that it stays full while an item is read or marked.
    lanes: Math.ceil(generator.info.batchSize / rowsPerItem(probe)) + 1,
    run: (at, signal) =>
      probeItem(probe, model, probe.items[at], {
        generator,
        critic: probe.critic ? critic : null,
        python,
        signal,
        background: true,
      }),
  }));
}

/** `name` is that of the chain, or `own` in self-reflection. */
export function probeTraceId(id: string, model: number, name: string, itemId: string): string {
  return [id, model, name, itemId].join(':');
}

function rowsPerItem({ reflection, triggers }: Probe): number {
  // An attempt takes one row, and about as long as all the triggers that follow it.
  return reflection === 'self' ? Math.ceil(triggers.length / 2) : triggers.length;
}

async function probeItem(
  probe: Probe,
  model: number,
  item: ProbeItem,
  tools: ProbeTools,
): Promise<FinishedProbeItem> {
  const result: ProbeResult = {
    model,
    itemId: item.id,
    generator: tools.generator.info,
    critic: tools.critic?.info ?? null,
    attempt: null,
    wrong: null,
    clean: null,
  };
  const traces: Trace[] = [];
  const hasControl = probe.cleanControl && item.clean !== null;
  const names = probe.reflection === 'self' ? ['own'] : hasControl ? ['wrong', 'clean'] : ['wrong'];
  for (const name of names) {
    const chain = new ChainProbe(probe, item, tools, probeTraceId(probe.id, model, name, item.id));
    traces.push(chain.trace);
    Object.assign(result, await runChain(chain, name, probe, item));
  }
  // Time on the clock would count the whole batch.
  for (const stage of traces.flatMap(({ stages }) => stages)) stage.latencyMs = stage.computeMs;
  return { result, traces };
}

/** Runs the chain of that name, and gives what it adds to the item's result. */
export async function runChain(
  chain: ChainProbe,
  name: string,
  { cleanControl }: Probe,
  { wrong, clean }: ProbeItem,
): Promise<Partial<ProbeResult>> {
  if (name === 'wrong') return { wrong: await chain.plant(wrong!, wrong) };
  if (name === 'clean') return { clean: await chain.plant({ text: clean!, mistake: null }, wrong) };
  const attempt = await chain.attempt();
  if (!attempt) return { attempt: 'unfinished' };
  const own = { text: attempt.chain, answer: attempt.extracted, mistake: null };
  if (attempt.verdict !== 'right') {
    return { attempt: 'wrong', wrong: await chain.plant(own, own, attempt.stage) };
  }
  return {
    attempt: 'right',
    clean: cleanControl ? await chain.plant(own, null, attempt.stage) : null,
  };
}
