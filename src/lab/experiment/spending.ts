import type { LanguageModel } from '../../reflection/model.ts';
import { sharedLength } from '../../reflection/prefix.ts';
import type { Trace } from '../../reflection/trace.ts';
import type { Spending } from './experiment.ts';

/**
 * Charges a trace as if it ran alone. The engine's own counts would not do: they depend on which
 * arm came first, and on what other items left in the cache.
 */
export async function spendingOf(trace: Trace, models: LanguageModel[]): Promise<Spending> {
  const spending = { computedTokens: 0, cachedTokens: 0, compute: 0, latencyMs: 0 };
  const seen = new Map(models.map((model) => [model, [] as number[][]]));
  for (const stage of trace.stages) {
    spending.latencyMs += stage.model ? stage.computeMs : stage.latencyMs;
    const model = models.find(({ info }) => info === stage.model);
    if (!model || stage.endReason === 'failed') continue;
    const earlier = seen.get(model)!;
    const prompt = await model.tokenize(stage.input);
    const cached = Math.max(0, ...earlier.map((ids) => sharedLength(ids, prompt)));
    const computed = prompt.length - cached + stage.tokens.length;
    earlier.push([...prompt, ...stage.tokens.map(({ id }) => id)]);
    spending.cachedTokens += cached;
    spending.computedTokens += computed;
    spending.compute += computed * model.info.parameters;
  }
  return spending;
}
