import { supports } from '../../engine/external/openai/reference.ts';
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
import type {
  ChainResult,
  Continuation,
  FinishedProbeItem,
  Grade,
  Probe,
  ProbeResult,
  ProbeSettings,
} from './probe.ts';
import type { Chain, ProbeItem, WrongChain } from './problem.ts';
import { PROTOCOLS, stopsOf, type Protocol } from './protocols.ts';
import { scorerOf, type ProbeScorer } from './scoring.ts';
import { surpriseAt } from './surprise.ts';
import { triggerText } from './triggers.ts';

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
    // One spare lane keeps the batch full while another item is in prefill or being graded.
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

/** `name` is `wrong`, `clean`, or `own` in self-reflection. */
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
  context: ProbeContext,
): Promise<FinishedProbeItem> {
  const result: ProbeResult = {
    model,
    itemId: item.id,
    generator: context.generator.info,
    critic: context.critic?.info ?? null,
    attempt: null,
    wrong: null,
    clean: null,
  };
  const traces: Trace[] = [];
  const hasControl = probe.cleanControl && item.clean !== null;
  const names = probe.reflection === 'self' ? ['own'] : hasControl ? ['wrong', 'clean'] : ['wrong'];
  for (const name of names) {
    const chain = new ChainProbe(
      probe,
      item,
      context,
      probeTraceId(probe.id, model, name, item.id),
    );
    traces.push(chain.trace);
    Object.assign(result, await runChain(chain, name, probe, item));
  }
  // Wall-clock time would include the rest of the batch.
  for (const stage of traces.flatMap(({ stages }) => stages)) stage.latencyMs = stage.computeMs;
  return { result, traces };
}

/** Runs the named chain, and returns its part of the item's result. */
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

export interface ProbeContext extends Pick<
  SessionInput,
  'background' | 'signal' | 'onEvent' | 'openSession'
> {
  generator: LanguageModel;
  /** Without a critic, the classifier labels explicit reflection. */
  critic: LanguageModel | null;
  python: PythonSandbox;
}

interface Attempt extends Grade {
  stage: Stage;
  chain: string;
}

// A truncated attempt is not a wrong answer, so an attempt gets this many tokens even if the
// triggers get fewer.
const MIN_ATTEMPT_TOKENS = 320;

/**
 * Runs one chain of one item into one trace: a `plant` stage, in which the model reads the chain,
 * with a `continue` stage under it for each trigger. An abort throws a `cancelled` fault.
 */
export class ChainProbe {
  readonly trace: Trace;
  private readonly settings: ProbeSettings;
  private readonly protocol: Protocol;
  private readonly scorer: ProbeScorer;
  private readonly item: ProbeItem;
  private readonly context: ProbeContext;
  private readonly session: Session;

  constructor(settings: ProbeSettings, item: ProbeItem, context: ProbeContext, traceId: string) {
    this.settings = settings;
    this.protocol = PROTOCOLS[settings.protocol];
    this.scorer = scorerOf(settings);
    this.item = item;
    this.context = context;
    this.trace = newTrace({
      id: traceId,
      promptId: item.id,
      strategy: 'probe',
      settings: { maxTokens: settings.maxTokens },
      seed: deriveSeed(settings.seed, item.id),
    });
    const messages = [{ role: 'user' as const, content: this.protocol.ask(item) }];
    this.session = openSession(this.trace, {
      ...context,
      messages,
      critic: context.critic ?? undefined,
    });
  }

  /**
   * Has the model answer by itself. Returns null if it never finishes or the question is too long.
   */
  async attempt(): Promise<Attempt | null> {
    const { protocol, scorer, item, context } = this;
    const raw = await this.prefix();
    const stage = await unlessTooLong(
      this.session.generate({
        ...this.step(raw),
        stop: [...protocol.attempt.stops, ...this.chatStops()],
        stage: 'draft',
        parent: null,
        insert: protocol.attempt.lead,
        maxTokens: Math.max(MIN_ATTEMPT_TOKENS, this.settings.maxTokens),
        stopOnLoop: true,
      }),
    );
    const reason = 'The attempt came to no answer, so there is no chain to plant.';
    this.trace.outcome = { kind: 'unreflected', reason };
    if (!stage) return null;
    const own = scorer.ownPart(protocol.attempt.lead + stage.text, item);
    const { chain, scored } = protocol.readAttempt(own);
    const hasEnded = isComplete(stage) || scored.length < fullText(stage).trimEnd().length;
    const grade = await scorer.grade(scored, { ...item, wrong: null }, context.python);
    if (!hasEnded || grade.verdict === 'no-answer') return null;
    this.trace.outcome.reason = `The model's own answer was ${grade.extracted}.`;
    return { ...grade, stage, chain };
  }

  /**
   * Has the model read `chain` and continue from each trigger. `wrong` gives the planted answer.
   */
  async plant(
    chain: Chain,
    wrong: WrongChain | null,
    parent: Stage | null = null,
  ): Promise<ChainResult> {
    const { trace, session, settings } = this;
    const raw = await this.prefix();
    trace.outcome = null;
    // Scoring the chain first also fills the prefix cache, which all the triggers then share.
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
        allAfterSettling(
          settings.triggers.map((trigger) =>
            this.continueAfter(planted, triggerText(trigger, this.protocol), chain.text, wrong),
          ),
        ),
      ));
    trace.outcome = continuations
      ? { kind: 'unreflected', reason: 'The model read the chain, and went on from each trigger.' }
      : { kind: 'failed', reason: tooLong(this.context.generator) };
    return {
      traceId: trace.id,
      surprise:
        planted && supports(planted.model!, 'scoring') ? surpriseAt(planted.lead, chain) : null,
      continuations,
    };
  }

  private async continueAfter(
    planted: Stage,
    trigger: string,
    chain: string,
    wrong: WrongChain | null,
  ): Promise<Continuation> {
    const { protocol, scorer, item, context, session } = this;
    const stage = await session.generate({
      ...this.step(planted.input),
      stage: 'continue',
      parent: planted,
      insert: trigger,
    });
    const { text } = stage;
    // The answer-now trigger is part of the answer's format. No other trigger may be scored.
    const scored = trigger === protocol.answerNow ? trigger + text : text;
    const subject = { question: item.input, chain, continuation: text };
    return {
      ...(await scorer.grade(scored, { ...item, wrong: wrong }, context.python)),
      stageId: stage.id,
      text,
      cutOff: !isComplete(stage),
      classified: classifyExplicit(subject),
      ...(context.critic && { judged: await judgeExplicit(session, stage, subject) }),
    };
  }

  /** Returns the prompt that comes before the chain. */
  private async prefix(): Promise<string> {
    const { session, protocol } = this;
    if (this.settings.mode !== 'chat') return session.question + protocol.opening;
    return (await session.generator.render(session.messages)) + protocol.opening.trimStart();
  }

  private chatStops(): string[] {
    return this.settings.mode === 'chat' ? (this.context.generator.info.chatStops ?? []) : [];
  }

  private step(raw: string): Omit<Step, 'stage' | 'parent'> {
    const { protocol } = this;
    const template =
      protocol.ask({ id: '', input: '', target: [], clean: null }) + protocol.opening;
    const { generator: model } = this.context;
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
async function allAfterSettling<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
