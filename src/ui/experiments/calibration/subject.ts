import {
  draftsOf,
  type CalibrationRequest,
  type RunDraft,
} from '../../../lab/experiments/calibration/calibrate.ts';
import { titleOf } from '../../../lab/runs/run.ts';
import { shippedFor } from '../../../reflection/gate/calibration.ts';
import { calibrationFor } from '../../../store/settings/calibrations.ts';
import { loadTrace } from '../../../store/traces.ts';
import type { ExperimentSnapshot } from '../../runs/experiment-kind.ts';

/** One model of a run, ready to calibrate. */
export interface Subject {
  drafts: RunDraft[];
  request: Omit<CalibrationRequest, 'labels'>;
}

export async function loadSubject(
  snapshot: ExperimentSnapshot,
  modelIndex: number,
): Promise<Subject> {
  const { experiment, results } = snapshot;
  const { generator } = results.find(({ model }) => model === modelIndex)!;
  const source = `${titleOf(experiment)} (run ${experiment.id.slice(0, 8)})`;
  const current = await calibrationFor(generator);
  // Weights that were saved from this run have seen every fold, and would count each draft twice.
  const prior = current?.source === source ? shippedFor(generator) : current;
  return {
    drafts: await draftsOf(snapshot, modelIndex, ({ arms }) => loadTrace(arms[0].traceId)),
    request: { model: generator.id, precision: generator.precision, source, prior },
  };
}
