import type { Experiment, FinishedItem } from '../../src/lab/experiment/experiment.ts';
import { RunDirectory } from '../run-directory.ts';

/** Writes a made-up run as `run --out` would, and returns its path. */
export async function saveRun(
  path: string,
  run: { experiment: Experiment; finished: FinishedItem[] },
) {
  const directory = new RunDirectory(path);
  await directory.begin(run.experiment);
  await Promise.all(run.finished.map((item) => directory.save(item)));
  return path;
}
