import { PRECISIONS } from '../../engine/model.ts';
import type { ModelSpec } from '../../engine/spec.ts';
import type { GatedReply } from '../../reflection/gate/budget.ts';
import {
  mergeCalibrations,
  shippedFor,
  type Calibrated as Model,
  type Calibration,
} from '../../reflection/gate/calibration.ts';
import type { Stage, Trace } from '../../reflection/trace.ts';
import { db } from '../database.ts';

export function listOwnCalibrations(): Promise<Calibration[]> {
  return db.calibrations.toArray();
}

/** The calibration that the user saved for this model, without the shipped one. */
export async function ownCalibration({ id, precision }: Model): Promise<Calibration | null> {
  return (await db.calibrations.get([id, precision])) ?? null;
}

/** The shipped calibration, overridden by the user's own for each kind of answer. */
export async function calibrationFor(model: Model): Promise<Calibration | null> {
  return mergeCalibrations(await ownCalibration(model), shippedFor(model));
}

/** Kinds of answer that were saved earlier, and that this calibration leaves out, are kept. */
export async function saveCalibration(calibration: Calibration): Promise<void> {
  await db.transaction('rw', db.calibrations, async () => {
    const earlier = await ownCalibration({ ...calibration, id: calibration.model });
    await db.calibrations.put(mergeCalibrations(calibration, earlier)!);
  });
}

export async function deleteCalibration({ id, precision }: Model): Promise<void> {
  await db.calibrations.delete([id, precision]);
}

const USES_KEPT = 200;

const keyOf = ({ id, precision }: Model): string => `${id} ${precision}`;

/** What the gate did with this model's latest replies, oldest first. The rows hold no text. */
export function loadUses(model: Model): Promise<GatedReply[]> {
  return db.gateUse.where('model').equals(keyOf(model)).toArray();
}

/** Counts a reply against the budget, unless its draft never reached the gate. */
export async function recordUse(model: Model, { gate, stages, confidence }: Trace): Promise<void> {
  if (!gate?.kind) return;
  const costOf = (some: Stage[]): number => some.reduce((sum, each) => sum + each.computeMs, 0);
  const afterDraft = stages.findIndex(({ stage }) => stage === 'draft') + 1;
  // Doubt that has no remedy spends nothing, like open prose, and must not use up the budget.
  const isIdle = gate.cause === 'doubt' && confidence?.isUnchecked;
  const use: GatedReply = {
    score: gate.score,
    kind: isIdle ? 'open' : gate.kind,
    faulty: gate.cause === 'check',
    fired: gate.fired && !isIdle,
    draftCost: costOf(stages.slice(0, afterDraft)),
    extraCost: costOf(stages.slice(afterDraft)),
  };
  await db.transaction('rw', db.gateUse, async () => {
    await db.gateUse.add({ ...use, model: keyOf(model) });
    const ids = await db.gateUse.where('model').equals(keyOf(model)).primaryKeys();
    await db.gateUse.bulkDelete(ids.slice(0, -USES_KEPT));
  });
}

/**
 * The user's calibrations for these models at every precision, which is known only after loading.
 */
export async function ownCalibrations(models: ModelSpec[]): Promise<Calibration[]> {
  const ids = [...new Set(models.map(({ id }) => id))];
  const candidates = ids.flatMap((id) => PRECISIONS.map((precision) => ({ id, precision })));
  const found = await Promise.all(
    candidates.map(async (model) => (await ownCalibration(model)) && calibrationFor(model)),
  );
  return found.filter((calibration) => calibration !== null);
}
