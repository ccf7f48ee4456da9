import { textOf, type LanguageModel } from '../../engine/model.ts';
import { sharedLength } from '../../engine/prefix.ts';
import type { Stage, Trace } from '../../reflection/trace.ts';
import type { Spending } from './experiment.ts';

/**
 * Charges a trace as if it ran alone. The engine's own counts would not do: they depend on which
 * arm came first, and on what other items left in the cache. A prefix that stages share is charged
 * once, so the order of stages that ran side by side does not matter.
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

/** False for a stage that failed, or that is only made of tokens which another stage wrote. */
export function usedModel({ endReason, tokens, promptTokens, cachedTokens }: Stage): boolean {
  return endReason !== 'failed' && tokens.length + promptTokens + cachedTokens > 0;
}

/** The lead keeps its own ids: its text might be split into other tokens, and miss the cache. */
async function promptOf({ input, lead }: Stage, model: LanguageModel): Promise<number[]> {
  const rendered = input.slice(0, input.length - textOf(lead).length);
  return [...(await model.tokenize(rendered)), ...lead.map(({ id }) => id)];
}
