import { Fault } from '../../engine/fault.ts';
import type { LanguageModel } from '../../engine/model.ts';
import { deriveSeed } from '../../engine/random.ts';
import { createAssistant } from '../../reflection/assistant.ts';
import { isCalibrationFor } from '../../reflection/gate/calibration.ts';
import { controlScore } from '../../reflection/gate/gate.ts';
import { extractFeatures } from '../../reflection/gate/score.ts';
import type { Signal } from '../../reflection/settings.ts';
import { findStrategy } from '../../reflection/strategies/index.ts';
import { trySqlIn } from '../../reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import type { Trace } from '../../reflection/trace.ts';
import { once, remembering } from '../runs/call-cache.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import { describeExecution } from '../tasks/scorers/sql.ts';
import type { Score } from '../tasks/task.ts';
import type { Arm } from './arms.ts';
import type { Ledger } from './budget.ts';
import type { ArmResult, Experiment, FinishedItem, ItemResult } from './experiment.ts';
import { marksOf, spendingOf, usedModel } from './outcome.ts';

export interface Bench {
  experiment: Experiment;
  model: number;
  generator: LanguageModel;
  critic: LanguageModel;
  /** By arm, for those that follow a budget. */
  ledgers: Map<number, Ledger>;
  sql: SqlSandbox;
  signal: AbortSignal;
}

/** Runs every arm on the item at this index. Null if it was stopped; a broken engine throws. */
export async function runItem(bench: Bench, at: number): Promise<FinishedItem | null> {
  const { experiment, ledgers, signal } = bench;
  const item = experiment.items[at];
  const scorer = findScorer(experiment.scorer);
  const tools = { databases: experiment.databases, sql: bench.sql };
  const messages = scorer.prompt(item, experiment.databases);
  const generator = remembering(bench.generator);
  const critic = bench.critic === bench.generator ? generator : remembering(bench.critic);
  const scores = new Map<string, Promise<Score>>();
  const score = (text: string): Promise<Score> =>
    once(scores, text, () => scorer.score(text, item, tools));

  const calibration = experiment.calibrations?.find((each) =>
    isCalibrationFor(each, generator.info),
  );
  const assistant = createAssistant({ model: generator, critic, calibration });
  const evaluation = {
    execute: (text: string) => describeExecution(text, item, tools),
    oracle: async (text: string) => (await score(text)).correct,
    trySql: trySqlIn(bench.sql),
  };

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
        traceId: [experiment.id, bench.model, index, item.id].join(':'),
        promptId: item.id,
        thresholdFor: ledger && (() => ledger.thresholdFor(at)),
        evaluation,
        background: true,
      },
    }).trace;
    if (signal.aborted) return null;
    checkEngine(trace);
    // Time on the clock would count the whole batch, and nothing for a stage that arms share.
    for (const stage of trace.stages) if (stage.model) stage.latencyMs = stage.computeMs;
    const outcome: ArmResult = {
      traceId: trace.id,
      ...(await marksOf(trace, scorer, score)),
      ...(await spendingOf(trace, [generator, critic])),
      reflected: trace.stages.some(({ stage, model }) => model !== null && stage !== 'draft'),
      consulted:
        critic !== generator &&
        trace.stages.some((stage) => stage.model === critic.info && usedModel(stage)),
      gate: gateOf(trace, arm),
    };
    // Thinking first takes the place of the plain draft, so that is where its rounds start from.
    if (findStrategy(arm.strategy).draft) outcome.creditByRound.unshift(arms[0].creditByRound[0]);
    traces.push(trace);
    arms.push(outcome);
    if (index === 0) enterDraft(ledgers, at, trace, outcome.compute);
    ledger?.settle(at, outcome.compute - arms[0].compute);
  }

  const [{ gate, stages }] = traces;
  const question = messages.findLast(({ role }) => role === 'user')?.content ?? '';
  const result: ItemResult = {
    model: bench.model,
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
function enterDraft(ledgers: Bench['ledgers'], at: number, plain: Trace, draftCost: number): void {
  const { gate, stages, seed } = plain;
  const scoreBy = (signal: Signal): number | null =>
    gate && (signal === 'doubt' ? gate.score : controlScore(signal, stages[0].tokens, seed));
  const faulty = gate?.cause === 'check';
  for (const ledger of ledgers.values()) {
    ledger.enter(at, { score: scoreBy(ledger.budget.signal), faulty, draftCost });
  }
}

/** Every draft is weighed, but only some strategies act on doubt, or on a failed check. */
function gateOf({ gate, stages }: Trace, { settings }: Arm): ArmResult['gate'] {
  if (!gate) return null;
  const { score, cause } = gate;
  if ('threshold' in settings) return { score, cause };
  const isChecked = stages.some(({ stage }) => stage === 'check');
  return isChecked && cause === 'check' ? { score, cause } : null;
}
