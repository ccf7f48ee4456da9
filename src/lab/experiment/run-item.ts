import { Fault } from '../../reflection/fault.ts';
import type { LanguageModel } from '../../reflection/model.ts';
import { deriveSeed } from '../../reflection/random.ts';
import { reply } from '../../reflection/reply.ts';
import { answerOf, fullText, versionsOf, type Trace } from '../../reflection/trace.ts';
import { findScorer } from '../scorers/index.ts';
import { describeExecution } from '../scorers/sql.ts';
import type { SqlSandbox } from '../sql.ts';
import type { Item, Score } from '../task.ts';
import {
  creditOf,
  type ArmResult,
  type Experiment,
  type FinishedItem,
  type Spending,
} from './experiment.ts';
import { remembering } from './remembering.ts';
import { spendingOf } from './spending.ts';

export interface Bench {
  experiment: Experiment;
  model: number;
  generator: LanguageModel;
  critic: LanguageModel;
  sql: SqlSandbox;
  signal: AbortSignal;
}

/** Runs every arm on one item. Null if it was stopped; a broken engine throws. */
export async function runItem(bench: Bench, item: Item): Promise<FinishedItem | null> {
  const { experiment, signal } = bench;
  const scorer = findScorer(experiment.scorer);
  const tools = { databases: experiment.databases, sql: bench.sql };
  const generator = remembering(bench.generator);
  const critic = bench.critic === bench.generator ? generator : remembering(bench.critic);
  const scores = new Map<string, Promise<Score>>();
  const score = (text: string): Promise<Score> => {
    if (!scores.has(text)) scores.set(text, scorer.score(text, item, tools));
    return scores.get(text)!;
  };

  const traces: Trace[] = [];
  const arms: ArmResult[] = [];
  for (const [index, arm] of experiment.arms.entries()) {
    const trace = await reply({
      strategy: arm.strategy,
      settings: { ...arm.settings, maxTokens: experiment.maxTokens },
      messages: scorer.prompt(item, experiment.databases),
      generator,
      critic,
      execute: (text) => describeExecution(text, item, tools),
      seed: deriveSeed(experiment.seed, item.id),
      traceId: [experiment.id, bench.model, index, item.id].join(':'),
      promptId: item.id,
      background: true,
      signal,
    });
    if (signal.aborted) return null;
    // An item that is too long is a result. Any other fault is the engine's, and must not be scored.
    if (trace.fault && trace.fault.code !== 'context-overflow') {
      throw new Fault(trace.fault.code, trace.fault.message);
    }
    if (trace.outcome?.kind === 'stopped') {
      throw new Fault(
        'cancelled',
        'The model stopped in the middle of an item. Resume the experiment.',
      );
    }
    // Time on the clock would count the whole batch, and nothing for a stage that arms share.
    for (const stage of trace.stages) if (stage.model) stage.latencyMs = stage.computeMs;
    traces.push(trace);
    arms.push({
      ...(await marked(trace, score)),
      ...(await spendingOf(trace, [generator, critic])),
    });
  }

  const [plain] = traces;
  const result = {
    model: bench.model,
    itemId: item.id,
    generator: generator.info,
    critic: critic === generator ? null : critic.info,
    prompt: plain.stages[0].input,
    gateScore: plain.gate?.score ?? null,
    arms,
  };
  return { result, traces };
}

async function marked(
  trace: Trace,
  score: (text: string) => Promise<Score>,
): Promise<Omit<ArmResult, keyof Spending>> {
  const versions = versionsOf(trace);
  const path = versions.slice(0, versions.findIndex(({ id }) => id === trace.answerId) + 1);
  const given = await Promise.all(path.map((version) => score(fullText(version))));
  // An empty reply can obey a rule such as "no commas", but an item that never ran earns nothing.
  const scores = trace.fault ? given.map(withoutCredit) : given;
  const { endReason } = path.at(-1)!;
  return {
    traceId: trace.id,
    answer: answerOf(trace),
    score: scores.at(-1)!,
    creditByRound: scores.map(creditOf),
    reflected: trace.stages.slice(1).some(({ model }) => model !== null),
    cutOff: endReason === 'token-limit' || endReason === 'context-full',
    fault: trace.fault?.message ?? null,
  };
}

function withoutCredit({ correct }: Score): Score {
  return { value: 0, correct: correct === null ? null : false, extracted: '' };
}
