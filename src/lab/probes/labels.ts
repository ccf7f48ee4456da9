import { modelLabels } from '../runs/labels.ts';
import type { Probe } from './probe.ts';
import type { ProbeArm } from './summary.ts';
import { triggerLabel } from './triggers.ts';

const LONGEST_TRIGGER = 40;

/** Short enough for a heading, and no two alike. */
export function triggerLabels(triggers: string[]): string[] {
  return triggers.map((trigger, at) =>
    trigger.length > LONGEST_TRIGGER
      ? `${triggerLabel(`${trigger.slice(0, LONGEST_TRIGGER)}…`)} #${at + 1}`
      : triggerLabel(trigger),
  );
}

/** The revision already says that it is a checkpoint. */
export function shortModelLabels(models: Probe['models']): string[] {
  return modelLabels(
    models.map((model) => ({ ...model, id: model.id.replace('-intermediate-checkpoints', '') })),
  );
}

/** Its trigger, after its model where there are several. */
export function armLabel(
  { models, triggers }: Pick<Probe, 'models' | 'triggers'>,
  { modelIndex, trigger }: ProbeArm,
): string {
  const label = triggerLabels(triggers)[triggers.indexOf(trigger)];
  return models.length > 1 ? `${shortModelLabels(models)[modelIndex]} · ${label}` : label;
}
