import type { Use } from '../reflection/gate/budget.ts';
import type { ModelInfo } from '../engine/model.ts';
import type { Stage, Trace } from '../reflection/trace.ts';
import { db } from './database.ts';

type Model = Pick<ModelInfo, 'id' | 'precision'>;

const USES_KEPT = 200;

const keyOf = ({ id, precision }: Model): string => `${id} ${precision}`;

/** What the gate did with this model's latest replies, oldest first. They hold no text. */
export function loadUses(model: Model): Promise<Use[]> {
  return db.gateUse.where('model').equals(keyOf(model)).toArray();
}

/** Counts a reply against the budget. One whose draft never reached the gate does not count. */
export async function recordUse(model: Model, { gate, stages }: Trace): Promise<void> {
  if (!gate?.kind) return;
  const costOf = (some: Stage[]): number => some.reduce((sum, each) => sum + each.computeMs, 0);
  const afterDraft = stages.findIndex(({ stage }) => stage === 'draft') + 1;
  const use: Use = {
    score: gate.score,
    kind: gate.kind,
    faulty: gate.cause === 'check',
    fired: gate.fired,
    draftCost: costOf(stages.slice(0, afterDraft)),
    extraCost: costOf(stages.slice(afterDraft)),
  };
  await db.transaction('rw', db.gateUse, async () => {
    await db.gateUse.add({ ...use, model: keyOf(model) });
    const ids = await db.gateUse.where('model').equals(keyOf(model)).primaryKeys();
    await db.gateUse.bulkDelete(ids.slice(0, -USES_KEPT));
  });
}
