import { createRandom } from '../../../engine/random.ts';
import { scriptedModel } from '../../../reflection/testing/scripted-model.ts';
import type { ModelChoice } from '../../runs/run.ts';
import { expandArms } from '../arms.ts';
import type { Experiment, ItemResult } from '../experiment.ts';
import { summarise } from '../summary.ts';

export const choice = (id: string): ModelChoice => ({
  id,
  revision: 'main',
  device: 'cpu',
  precision: null,
});

interface Cell {
  item: number;
  arm: number;
  model: number;
}

interface Design extends Partial<Experiment> {
  count: number;
  patterns?: number;
  /** An arm's credit on an item, or its credit after each round from the draft on. */
  credit: (cell: Cell) => number | number[];
  /** Laid over each arm's result. */
  outcome?: (cell: Cell) => object;
}

/** Results with no model behind them, for tests of statistics and exports. */
export function madeUpRun({ count, patterns, credit, outcome, ...rest }: Design) {
  const experiment: Experiment = {
    format: 1,
    id: 'made-up',
    createdAt: Date.UTC(2026, 0, 2, 3, 4, 5),
    appVersion: '0.1.0',
    source: { kind: 'task', task: 'arithmetic', level: null },
    scorer: 'number',
    seed: 7,
    maxTokens: 64,
    models: [choice('test/small')],
    critic: null,
    arms: expandArms(['rounds']),
    items: Array.from({ length: count }, (_, at) => ({
      id: `q${at}`,
      input: `What is ${at} + 1?`,
      target: String(at + 1),
      ...(patterns && { pattern: `p${at % patterns}` }),
    })),
    databases: [],
    ...rest,
  };
  const results: ItemResult[] = experiment.models.flatMap(({ id }, model) =>
    experiment.items.map(({ id: itemId, input }, item) => ({
      model,
      itemId,
      generator: scriptedModel([], { id, parameters: 135e6 }).info,
      critic: null,
      prompt: `[user]${input}`,
      gateScore: item,
      arms: experiment.arms.map((_, arm) => {
        const creditByRound = [credit({ item, arm, model })].flat();
        const value = creditByRound.at(-1)!;
        const correct = experiment.scorer === 'translation' ? null : value === 1;
        const size = (arm + 1) * (model + 1);
        return {
          traceId: `made-up:${model}:${arm}:${itemId}`,
          answer: `It is ${item + value}.`,
          score: { value, correct, extracted: String(item + value) },
          creditByRound,
          reflected: arm > 0,
          cutOff: false,
          fault: null,
          computedTokens: 10 * (arm + 1),
          cachedTokens: 10 * arm,
          compute: 1000 * size,
          latencyMs: 400 * size,
          ...outcome?.({ item, arm, model }),
        };
      }),
    })),
  );
  return { experiment, results, summary: summarise(experiment, results) };
}

/** A grid in which each round fixes some answers and breaks others. */
export function madeUpGrid(rest: Partial<Design> = {}) {
  const arms = rest.arms ?? expandArms(['auto', 'rounds'], { rounds: [0, 1, 3] });
  const credit = ({ item, arm, model }: Cell) => {
    const path = [Number(createRandom(item).float() < 0.35 + 0.2 * model)];
    const random = createRandom(item * 100 + arms[arm].strategy.length + 5000);
    const breaking = arms[arm].strategy === 'auto' ? 0.02 : 0.25;
    for (let round = 0; round < (arms[arm].settings.rounds ?? 0); round++)
      path.push(Number(random.float() < (path[round] ? 1 - breaking : 0.12)));
    return path;
  };
  const outcome = ({ arm, model }: Cell) => {
    const { strategy, settings } = arms[arm];
    const size = (1 + (settings.rounds ?? 0) * (strategy === 'auto' ? 0.2 : 1.3)) * 3 ** model;
    return { compute: 1000 * size, latencyMs: 700 * size, reflected: Boolean(settings.rounds) };
  };
  return madeUpRun({ count: 200, patterns: 20, arms, credit, outcome, ...rest });
}
