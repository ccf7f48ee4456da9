import { summariseProbe } from '../summary.ts';
import { trainingPoints } from '../training.ts';

const ITEMS = Array.from({ length: 40 }, (_, at) => ({ id: `i${at}`, wrong: null }));

/** Made-up points. The later a model and a trigger, the more is right. `idle` models have not run. */
export function madeUpTraining(models, triggers = ['none', 'Wait,'], idle: number[] = []) {
  const probe = { items: ITEMS, models, triggers, seed: 0, reflection: 'situational' };
  const results = models.flatMap(({ id, parameters }, model) => {
    const [, size, unit] = /([\d.]+)([MB])\b/.exec(id) ?? [];
    const generator = { parameters: parameters ?? size * (unit === 'M' ? 1e6 : 1e9) };
    return ITEMS.slice(0, idle.includes(model) ? 0 : undefined).map((item, at) => {
      const continuations = triggers.map((_, trigger) => ({
        verdict: at < (model + 1) * (trigger + 1) ? 'right' : 'planted',
        classified: at % 2 === 0,
      }));
      return { model, itemId: item.id, generator, wrong: { continuations }, clean: null };
    });
  });
  // A comparison with no trigger is slow to resample, and no part of a point.
  const named = { ...probe, triggers: triggers.map((_, at) => `t${at}`) };
  return trainingPoints(probe, summariseProbe(named, results));
}
