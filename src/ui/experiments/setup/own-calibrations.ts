import type { ModelSpec } from '../../../engine/spec.ts';
import type { Calibration } from '../../../reflection/gate/calibration.ts';
import { PRECISIONS } from '../../../engine/model.ts';
import { calibrationFor, ownCalibration } from '../../../store/settings/calibrations.ts';

/** Those that the person made, as chat uses them. A precision may be known only once a model loads. */
export async function ownCalibrations(models: ModelSpec[]): Promise<Calibration[]> {
  const ids = [...new Set(models.map(({ id }) => id))];
  const candidates = ids.flatMap((id) => PRECISIONS.map((precision) => ({ id, precision })));
  const found = await Promise.all(
    candidates.map(async (model) => (await ownCalibration(model)) && calibrationFor(model)),
  );
  return found.filter((calibration) => calibration !== null);
}
