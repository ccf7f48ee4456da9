import * as v from 'valibot';
import { modelName } from '../../experiments/labels.ts';
import { checkLevel } from '../../experiments/plan.ts';
import { findGenerator } from '../generators/index.ts';
import { checkTriggers, MOST_PROBE_MODELS } from '../plan.ts';
import type { Probe, ProbeModel } from '../probe.ts';
import { tidyTriggers } from '../triggers.ts';
import { parseModelName } from '../../../engine/spec.ts';
import { badInput } from '../../../engine/fault.ts';
import { plural, quote } from '../../tasks/files/table.ts';
import { count } from '../../runs/folder/trace-schema.ts';
import { ProbeSchema } from '../files/schema.ts';

/** The most that a student is set, and the most of the teacher's own that a set-up carries. */
export const MOST_SHARED_ITEMS = 2000;

/** A many-problems probe, as a teacher sets it. */
export const AssignmentSchema = v.object({
  kind: v.literal('probe'),
  /** Its items are the teacher's own, to draw from. A generator needs none. */
  probe: ProbeSchema,
  /** How many items a student gets. */
  count: v.pipe(count, v.minValue(1)),
  /** The items that the probe's seed draws, or those of a seed of the student's own. */
  sample: v.picklist(['same', 'own']),
});

export type Assignment = v.InferOutput<typeof AssignmentSchema>;

/** It keeps nothing of the teacher's device, nor of when it was made. */
export function assignmentOf(
  { origin, ...probe }: Probe,
  draw: Pick<Assignment, 'count' | 'sample'>,
): Assignment {
  const anywhere = (model: ProbeModel): ProbeModel => ({
    ...model,
    device: 'cpu',
    precision: null,
  });
  const models = new Map(probe.models.map((model) => [modelName(model), anywhere(model)]));
  const shared: Probe = {
    ...probe,
    id: '',
    createdAt: 0,
    models: [...models.values()],
    critic: probe.critic && anywhere(probe.critic),
    items: probe.source.kind === 'task' ? [] : probe.items,
  };
  return { kind: 'probe', probe: shared, ...draw };
}

/** Refuses what a student's form could not hold, both as it is shared and as it is opened. */
export function checkAssignment({ probe, count }: Assignment): void {
  const { source, items, triggers, models, critic } = probe;
  if (Math.max(count, items.length) > MOST_SHARED_ITEMS) {
    throw badInput(`A set-up takes up to ${plural(MOST_SHARED_ITEMS, 'item')}. Share fewer.`);
  }
  if (source.kind === 'task') checkLevel(findGenerator(source.task), source.level);
  else if (items.length === 0) throw badInput('This set-up holds no items. Share it again.');
  checkTriggers(triggers);
  const names = models.map(modelName);
  if (new Set(names).size < names.length || tidyTriggers(triggers).length < triggers.length) {
    throw badInput('This set-up names a model or a trigger twice. Share it again.');
  }
  if (models.length > MOST_PROBE_MODELS) {
    throw badInput(`A set-up takes up to ${MOST_PROBE_MODELS} models. Share fewer.`);
  }
  for (const model of critic ? [...models, critic] : models) checkOnHub(model);
}

function checkOnHub(model: ProbeModel): void {
  const name = modelName(model);
  try {
    if (parseModelName(name).id === model.id) return;
  } catch {
    // Its advice is for a name that was typed.
  }
  throw badInput(
    `${quote(name)} is not on the hub, so no other device can load it. Share a model that is.`,
  );
}
