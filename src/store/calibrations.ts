import {
  laidOver,
  shippedFor,
  type Calibrated as Model,
  type Calibration,
} from '../reflection/gate/calibration.ts';
import { db } from './database.ts';

export function listOwnCalibrations(): Promise<Calibration[]> {
  return db.calibrations.toArray();
}

/** Only what the person saved. */
export async function ownCalibration({ id, precision }: Model): Promise<Calibration | null> {
  return (await db.calibrations.get([id, precision])) ?? null;
}

/** The person's own over the shipped one, kind by kind. */
export async function calibrationFor(model: Model): Promise<Calibration | null> {
  return laidOver(await ownCalibration(model), shippedFor(model));
}

/** Kinds of answer that were saved earlier, and that this calibration leaves out, are kept. */
export async function saveCalibration(calibration: Calibration): Promise<void> {
  await db.transaction('rw', db.calibrations, async () => {
    const earlier = await ownCalibration({ ...calibration, id: calibration.model });
    await db.calibrations.put(laidOver(calibration, earlier)!);
  });
}

export async function deleteCalibration({ id, precision }: Model): Promise<void> {
  await db.calibrations.delete([id, precision]);
}
