import { badInput, Fault } from '../../engine/fault.ts';
import { textOf, type LanguageModel, type Message } from '../../engine/model.ts';
import { sharedLength } from '../../engine/prefix.ts';
import { deriveSeed } from '../../engine/random.ts';
import { createAssistant } from '../../reflection/assistant.ts';
import { isCalibrationFor } from '../../reflection/gate/calibration.ts';
import { controlScore } from '../../reflection/gate/gate.ts';
import { extractFeatures } from '../../reflection/gate/score.ts';
import { ENTAILMENT_PROMPT } from '../../reflection/retrieval/entailment.ts';
import type { Shelf } from '../../reflection/retrieval/shelf.ts';
import type { SessionInput } from '../../reflection/session.ts';
import type { Signal } from '../../reflection/settings.ts';
import { findStrategy } from '../../reflection/strategies/index.ts';
import { trySqlIn } from '../../reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import {
  answerOf,
  fullText,
  type Stage,
  type StageKind,
  type Trace,
} from '../../reflection/trace.ts';
import { TRIAGE_PROMPT } from '../../reflection/triage.ts';
import { once, withMemoryCache } from '../runs/model-wrappers.ts';
import { runQueue, type RunRequest } from '../runs/queue.ts';
import { checkResumable, type RunEnding } from '../runs/run.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import { describeExecution } from '../tasks/scorers/sql.ts';
import type { Item, Score, Scorer } from '../tasks/task.ts';
import type { Arm } from './arms.ts';
import { openLedgers, type Ledger } from './budget.ts';
import {
  creditOf,
  type ArmResult,
  type Experiment,
  type FinishedItem,
  type ItemResult,
  type Spending,
} from './experiment.ts';

interface ExperimentRun extends RunRequest<ItemResult> {
  experiment: Experiment;
  sql: SqlSandbox;
  shelf?: Shelf;
}

interface ItemContext {
  experiment: Experiment;
  model: number;
  generator: LanguageModel;
  critic: LanguageModel;
  /** The ledger of each budgeted arm, by arm index. */
  ledgers: Map<number, Ledger>;
  sql: SqlSandbox;
  shelf?: Shelf;
  signal: AbortSignal;
}

/** A loaded model reads these once, for all of its replies. */
const EXAMPLES: Partial<Record<StageKind, Message[]>> = {
  triage: TRIAGE_PROMPT,
  entail: ENTAILMENT_PROMPT,
};

/** Runs the unfinished items of an experiment. It settles only when nothing more will be saved. */
export async function runExperiment(request: ExperimentRun): Promise<RunEnding> {
  const { experiment, finished, sql, shelf } = request;
  if (experiment.references && !shelf) {
    throw badInput(
      'This experiment looks things up on a shelf. Resume it with the command that began it.',
    );
  }
  checkResumable(experiment, finished);
  return runQueue(experiment, request, (model, loaded, halted) => {
    const earlier = finished.filter((result) => result.model === model);
    const ledgers = openLedgers(experiment, earlier, halted);
    // An item that waits for its block holds no row of the batch, so others run in its place.
    const waiting = Math.max(0, ...[...ledgers.values()].map((ledger) => ledger.widestBlock));
    return {
      lanes: loaded.generator.info.batchSize + waiting,
      run: (at, signal) =>
        runItem({ experiment, model, ...loaded, ledgers, sql, shelf, signal }, at),
    };
  });
}

/**
 * Runs every arm on the item at this index. Returns null if paused, and throws if the engine fails.
 */
async function runItem(context: ItemContext, at: number): Promise<FinishedItem | null> {
  const { experiment, ledgers, signal } = context;
  const item = experiment.items[at];
  const scorer = findScorer(experiment.scorer);
  const messages = scorer.prompt(item, experiment.databases);
  const generator = withMemoryCache(context.generator);
  const critic = context.critic === context.generator ? generator : withMemoryCache(context.critic);

  const calibration = experiment.calibrations?.find((each) =>
    isCalibrationFor(each, generator.info),
  );
  const assistant = createAssistant({
    model: generator,
    critic,
    calibration,
    shelf: context.shelf,
  });
  const { score, evaluation } = evaluatorOf(experiment, item, context.sql);

  const traces: Trace[] = [];
  const arms: ArmResult[] = [];
  for (const [index, arm] of experiment.arms.entries()) {
    const ledger = ledgers.get(index);
    const trace = await assistant.reply(messages, {
      strategy: arm.strategy,
      maxTokens: experiment.maxTokens,
      seed: deriveSeed(experiment.seed, item.id),
      signal,
      app: {
        settings: arm.settings,
        traceId: [experiment.id, context.model, index, item.id].join(':'),
        promptId: item.id,
        thresholdFor: ledger && (() => ledger.thresholdFor(at)),
        evaluation,
        background: true,
      },
    }).trace;
    if (signal.aborted) return null;
    checkEngine(trace);
    // Wall time would count the whole batch, and would be zero for a stage that arms share.
    for (const stage of trace.stages) if (stage.model) stage.latencyMs = stage.computeMs;
    const outcome: ArmResult = {
      traceId: trace.id,
      ...(await scoreTrace(trace, scorer, score)),
      ...(await spendingOf(trace, [generator, critic])),
      reflected: trace.stages.some(
        ({ stage, model }) => model !== null && stage !== 'draft' && stage !== 'triage',
      ),
      consulted:
        critic !== generator &&
        trace.stages.some((stage) => stage.model === critic.info && usedModel(stage)),
      gate: gateOf(trace, arm),
    };
    // A strategy that writes its own draft is still compared round by round with the plain one.
    if (findStrategy(arm.strategy).draft) outcome.creditByRound.unshift(arms[0].creditByRound[0]);
    traces.push(trace);
    arms.push(outcome);
    if (index === 0) enterDraft(ledgers, at, trace, outcome.compute);
    ledger?.settle(at, outcome.compute - arms[0].compute);
  }

  const [{ gate, stages }] = traces;
  const question = messages.findLast(({ role }) => role === 'user')?.content ?? '';
  const result: ItemResult = {
    model: context.model,
    itemId: item.id,
    generator: generator.info,
    critic: critic === generator ? null : critic.info,
    prompt: stages[0].input,
    gateScore: gate?.score ?? null,
    ...(gate && {
      reading: extractFeatures(stages[0].tokens, question),
      faulty: gate.cause === 'check',
    }),
    arms,
  };
  return { result, traces };
}

type Evaluation = Required<Pick<SessionInput, 'execute' | 'oracle' | 'trySql'>>;

/** Scores answers to one item, once each, and gives strategies the feedback that they may use. */
export function evaluatorOf(
  { scorer, databases }: Experiment,
  item: Item,
  sql: SqlSandbox,
): { score: (text: string) => Promise<Score>; evaluation: Evaluation } {
  const scores = new Map<string, Promise<Score>>();
  const score = (text: string): Promise<Score> =>
    once(scores, text, () => findScorer(scorer).score(text, item, { databases, sql }));
  const evaluation: Evaluation = {
    execute: (text) => describeExecution(text, item, { databases, sql }),
    oracle: async (text) => (await score(text)).correct,
    trySql: trySqlIn(sql),
  };
  return { score, evaluation };
}

/** An item that is too long is a result. Any other fault is the engine's, and must not be scored. */
function checkEngine({ fault, outcome }: Trace): void {
  if (fault && fault.code !== 'context-overflow') throw new Fault(fault.code, fault.message);
  if (outcome?.kind === 'stopped') {
    throw new Fault(
      'cancelled',
      'The model stopped in the middle of an item. Resume the experiment.',
    );
  }
}

/** Every gated arm starts from the plain draft, so all their scores are known as soon as it is. */
function enterDraft(
  ledgers: ItemContext['ledgers'],
  at: number,
  plain: Trace,
  draftCost: number,
): void {
  const { gate, stages, seed } = plain;
  const scoreBy = (signal: Signal): number | null =>
    gate && (signal === 'doubt' ? gate.score : controlScore(signal, stages[0].tokens, seed));
  const faulty = gate?.cause === 'check';
  for (const ledger of ledgers.values()) {
    ledger.enter(at, { score: scoreBy(ledger.budget.signal), faulty, draftCost });
  }
}

/** Every draft gets a gate score, but only some strategies act on doubt or on a failed check. */
function gateOf({ gate, stages }: Trace, { settings }: Arm): ArmResult['gate'] {
  if (!gate) return null;
  const { score, cause } = gate;
  if ('threshold' in settings) return { score, cause };
  const isChecked = stages.some(({ stage }) => stage === 'check');
  return isChecked && cause === 'check' ? { score, cause } : null;
}

type TraceScores = Pick<ArmResult, 'answer' | 'score' | 'creditByRound' | 'cutOff' | 'fault'>;

/** Scores the answer, and each version that led to it. */
async function scoreTrace(
  trace: Trace,
  { needsWholeAnswer }: Scorer,
  score: (text: string) => Promise<Score>,
): Promise<TraceScores> {
  const path = pathToAnswer(trace);
  const scoreVersion = async (version: Stage | undefined): Promise<Score> => {
    const given = await score(version ? fullText(version) : '');
    // An empty reply can obey a rule such as "no commas", but an item that never ran earns nothing.
    if (trace.fault) return withoutCredit(given);
    return needsWholeAnswer && isCutOff(version)
      ? { ...withoutCredit(given), note: 'An answer that is cut off earns nothing.' }
      : given;
  };
  const scores = await Promise.all((path.length > 0 ? path : [undefined]).map(scoreVersion));
  return {
    answer: answerOf(trace),
    score: scores.at(-1)!,
    creditByRound: scores.map(creditOf),
    cutOff: isCutOff(path.at(-1)),
    fault: trace.fault?.message ?? null,
  };
}

/** The draft, the revisions that the answer descends from, and the answer. */
function pathToAnswer({ stages, answerId }: Trace): Stage[] {
  const ancestors = new Set([answerId]);
  for (const { id, parentId } of stages.toReversed())
    if (ancestors.has(id)) ancestors.add(parentId);
  return stages.filter(
    ({ id, stage }) =>
      id === answerId || stage === 'draft' || (stage === 'revise' && ancestors.has(id)),
  );
}

function isCutOff(version: Stage | undefined): boolean {
  return version?.endReason === 'token-limit' || version?.endReason === 'context-full';
}

function withoutCredit({ correct }: Score): Score {
  return { value: 0, correct: correct === null ? null : false, extracted: '' };
}

/**
 * Counts a trace's cost as if it ran alone. The engine's own counts depend on which arm came first
 * and on what other items left in the cache. A prefix that stages share is charged once, so the
 * order of concurrent stages does not matter.
 */
async function spendingOf(trace: Trace, models: LanguageModel[]): Promise<Spending> {
  const spending = { computedTokens: 0, cachedTokens: 0, compute: 0, latencyMs: 0 };
  const seen = new Map(models.map((model) => [model, [] as number[][]]));
  for (const stage of trace.stages) {
    spending.latencyMs += stage.model ? stage.computeMs : stage.latencyMs;
    const model = models.find(({ info }) => info === stage.model);
    if (!model || !usedModel(stage)) continue;
    const earlier = seen.get(model)!;
    const examples = EXAMPLES[stage.stage];
    if (examples) earlier.push(await model.tokenize(await model.render(examples)));
    const prompt = await promptOf(stage, model);
    const cached = Math.max(0, ...earlier.map((ids) => sharedLength(ids, prompt)));
    const computed = prompt.length - cached + stage.tokens.length;
    earlier.push([...prompt, ...stage.tokens.map(({ id }) => id)]);
    spending.cachedTokens += cached;
    spending.computedTokens += computed;
    spending.compute += computed * model.info.parameters;
  }
  return spending;
}

/** False for a stage that failed, or that only reuses another stage's tokens. */
function usedModel({ endReason, tokens, promptTokens, cachedTokens }: Stage): boolean {
  return endReason !== 'failed' && tokens.length + promptTokens + cachedTokens > 0;
}

/**
 * The lead keeps its own token ids, because its text might tokenize differently and miss the cache.
 */
async function promptOf({ input, lead }: Stage, model: LanguageModel): Promise<number[]> {
  const rendered = input.slice(0, input.length - textOf(lead).length);
  return [...(await model.tokenize(rendered)), ...lead.map(({ id }) => id)];
}
