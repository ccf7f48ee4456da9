import { textOf, type LanguageModel } from '../../engine/model.ts';
import { sharedLength } from '../../engine/prefix.ts';
import { answerOf, fullText, type Stage, type Trace } from '../../reflection/trace.ts';
import type { Score, Scorer } from '../tasks/task.ts';
import { creditOf, type ArmResult, type Spending } from './experiment.ts';

type Marks = Pick<ArmResult, 'answer' | 'score' | 'creditByRound' | 'cutOff' | 'fault'>;

/** Scores the answer, and each version that led to it. */
export async function marksOf(
  trace: Trace,
  { needsWholeAnswer }: Scorer,
  score: (text: string) => Promise<Score>,
): Promise<Marks> {
  const path = pathToAnswer(trace);
  const mark = async (version: Stage | undefined): Promise<Score> => {
    const given = await score(version ? fullText(version) : '');
    // An empty reply can obey a rule such as "no commas", but an item that never ran earns nothing.
    if (trace.fault) return withoutCredit(given);
    return needsWholeAnswer && isCutOff(version)
      ? { ...withoutCredit(given), note: 'An answer that is cut off earns nothing.' }
      : given;
  };
  const scores = await Promise.all((path.length > 0 ? path : [undefined]).map(mark));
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
export async function spendingOf(trace: Trace, models: LanguageModel[]): Promise<Spending> {
  const spending = { computedTokens: 0, cachedTokens: 0, compute: 0, latencyMs: 0 };
  const seen = new Map(models.map((model) => [model, [] as number[][]]));
  for (const stage of trace.stages) {
    spending.latencyMs += stage.model ? stage.computeMs : stage.latencyMs;
    const model = models.find(({ info }) => info === stage.model);
    if (!model || !usedModel(stage)) continue;
    const earlier = seen.get(model)!;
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
export function usedModel({ endReason, tokens, promptTokens, cachedTokens }: Stage): boolean {
  return endReason !== 'failed' && tokens.length + promptTokens + cachedTokens > 0;
}

/**
 * The lead keeps its own token ids, because its text might tokenize differently and miss the cache.
 */
async function promptOf({ input, lead }: Stage, model: LanguageModel): Promise<number[]> {
  const rendered = input.slice(0, input.length - textOf(lead).length);
  return [...(await model.tokenize(rendered)), ...lead.map(({ id }) => id)];
}
