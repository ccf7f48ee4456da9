// Measures Auto on held-out items, beside the plain model, always thinking and two control gates.
// Usage: npm run bench:reflection -- CALLS_FOLDER MODEL [SUITE[:ITEMS]...]
import { mean, sum } from 'simple-statistics';
import { estimateText } from '../../src/lab/experiments/calibration/assess.ts';
import { estimateAuroc } from '../../src/lab/experiments/calibration/curves.ts';
import { bootstrapInterval, clusteredWilson, wilsonInterval } from '../../src/lab/statistics.ts';
import { CONFIDENCE_LEVELS, type StageKind } from '../../src/reflection/trace.ts';
import { alwaysThinking, openModel, type Marked } from './replies.ts';
import { SUITES, type Question, type SuiteName } from './suites.ts';

/** What an arm did on one item. `right` is a probability where the arm's gate is random. */
interface Result {
  right: number;
  tokens: number;
}

const [folder, id, ...chosen] = process.argv.slice(2);
const { model, run } = await openModel(id, 'q4', folder);

const percent = (share: number): string => String(Math.round(100 * share));

function resultOf({ trace, isRight }: Marked, leftOut: StageKind[] = []): Result {
  const counted = trace.stages.filter(({ stage }) => !leftOut.includes(stage));
  return { right: Number(isRight), tokens: sum(counted.map(({ tokens }) => tokens.length)) };
}

/** Items of one generated pattern are not independent, so intervals resample whole patterns. */
function clustersOf(questions: Question[], values: number[]): number[][] {
  const clusters = new Map<string, number[]>();
  for (const [at, value] of values.entries()) {
    const key = questions[at].pattern ?? String(at);
    clusters.set(key, [...(clusters.get(key) ?? []), value]);
  }
  return [...clusters.values()];
}

function rowOf(questions: Question[], arm: Result[], plain: Result[]): object {
  const rights = arm.map(({ right }) => right);
  const gains = rights.map((right, at) => right - plain[at].right);
  const right = clusteredWilson(clustersOf(questions, rights));
  const gain = bootstrapInterval(clustersOf(questions, gains), 0, -1);
  return {
    items: arm.length,
    right: `${percent(mean(rights))}% (${percent(right.low)} to ${percent(right.high)})`,
    gain: `${percent(mean(gains))} (${percent(gain.low)} to ${percent(gain.high)})`,
    fixes: Number(sum(gains.filter((each) => each > 0)).toFixed(1)),
    breaks: Number(Math.abs(sum(gains.filter((each) => each < 0))).toFixed(1)),
    tokens: Math.round(mean(arm.map(({ tokens }) => tokens))),
  };
}

/** Gates that choose between the same two replies as Auto's does, and write no more tokens than it. */
function controlsFor(
  auto: Result[],
  never: Result[],
  always: Result[],
  lengths: number[],
): Record<string, Result[]> {
  const extraOf = (arm: Result[]): number[] =>
    arm.map(({ tokens }, at) => tokens - never[at].tokens);
  const [budget, costs] = [sum(extraOf(auto)), extraOf(always)];
  const rate = Math.min(1, budget / sum(costs));
  const random = never.map(({ right, tokens }, at) => ({
    right: right + rate * (always[at].right - right),
    tokens: tokens + rate * costs[at],
  }));
  const byLength = [...never];
  let left = budget;
  for (const at of [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a])) {
    if ((left -= costs[at]) < 0) break;
    byLength[at] = always[at];
  }
  return { 'Random gate': random, 'Length gate': byLength };
}

function printLabels(replies: Marked[]): void {
  const wrong = replies.filter(({ isRight }) => !isRight).length;
  const rows = [...CONFIDENCE_LEVELS, null].map((level) => {
    const own = replies.filter(({ trace }) => trace.confidence!.level === level);
    const right = own.filter(({ isRight }) => isRight).length;
    const { low, high } = wilsonInterval(right, own.length);
    const share = `${percent(right / own.length)}% (${percent(low)} to ${percent(high)})`;
    return { level, replies: own.length, right: share, wrong: `${own.length - right} of ${wrong}` };
  });
  console.table(rows.filter((row) => row.replies > 0));
}

const labelled: Marked[] = [];
for (const choice of chosen.length > 0 ? chosen : Object.keys(SUITES)) {
  const [name, count = Infinity] = choice.split(':') as [SuiteName, string?];
  const questions = (await SUITES[name]('test')).slice(0, Number(count));
  const resultsOf = (replies: Marked[]): Result[] => replies.map((each) => resultOf(each));
  const [drafts, replies] = [await run(questions, { strategy: 'none' }), await run(questions, {})];
  const [plain, auto] = [resultsOf(drafts), resultsOf(replies)];
  const arms: Record<string, Result[]> = { Plain: plain, Auto: auto };
  labelled.push(...replies);

  // Thinking on every item is slow, so it is compared only where no program or check helps.
  if (name === 'bbh' && model.info.thinking) {
    const thought = await run(questions, { strategy: alwaysThinking });
    // A model that always thinks writes no draft and no trial answer.
    arms['Always thinking'] = thought.map((each) => resultOf(each, ['draft', 'trial']));
    const never = resultsOf(await run(questions, { threshold: 99 }));
    const always = resultsOf(await run(questions, { threshold: 0 }));
    const lengths = plain.map(({ tokens }) => tokens);
    Object.assign(arms, { Thorough: always }, controlsFor(auto, never, always, lengths));
  }

  const scores = drafts.map(({ trace, isRight }) => ({
    score: trace.gate!.score,
    wrong: !isRight,
  }));
  const area = estimateAuroc(scores, 0);
  console.log(`\n${name}: the gate's AUROC is ${area ? estimateText(area) : 'undefined'}`);
  const rows = Object.entries(arms).map(([arm, results]) => [
    arm,
    rowOf(questions, results, plain),
  ]);
  console.table(Object.fromEntries(rows));
}
printLabels(labelled);
await model.dispose();
