import {
  draftsOf,
  type CalibrationRequest,
  type RunDraft,
} from '../../lab/experiments/calibration/calibrate.ts';
import type { Experiment, ItemResult } from '../../lab/experiments/experiment.ts';
import { titleOf } from '../../lab/runs/run.ts';
import { shippedFor } from '../../reflection/gate/calibration.ts';
import { calibrationFor } from '../settings/calibrations.ts';
import { loadTrace } from '../traces.ts';

/** What it takes to calibrate one model of a run. */
export interface CalibrationInput {
  drafts: RunDraft[];
  request: Omit<CalibrationRequest, 'labels'>;
}

export async function loadCalibrationInput(
  run: { experiment: Experiment; results: ItemResult[] },
  modelIndex: number,
): Promise<CalibrationInput> {
  const { experiment, results } = run;
  const { generator } = results.find(({ model }) => model === modelIndex)!;
  const source = `${titleOf(experiment)} (run ${experiment.id.slice(0, 8)})`;
  const current = await calibrationFor(generator);
  // Weights that were saved from this run have seen every fold, and would count each draft twice.
  const prior = current?.source === source ? shippedFor(generator) : current;
  return {
    drafts: await draftsOf(run, modelIndex, ({ arms }) => loadTrace(arms[0].traceId)),
    request: { model: generator.id, precision: generator.precision, source, prior },
  };
}
