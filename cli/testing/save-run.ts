import { randomUUID } from 'node:crypto';
import type { Experiment, FinishedItem } from '../../src/lab/experiments/experiment.ts';
import { ExperimentDirectory } from '../run-directory.ts';

/** Writes a made-up run as `run --out` would, under a real id, and returns its path. */
export async function saveRun(
  path: string,
  run: { experiment: Experiment; finished: FinishedItem[] },
) {
  const renamed = JSON.stringify(run).replaceAll(`"${run.experiment.id}`, `"${randomUUID()}`);
  const { experiment, finished }: typeof run = JSON.parse(renamed);
  const directory = new ExperimentDirectory(path);
  await directory.begin(experiment);
  await Promise.all(finished.map((item) => directory.save(item)));
  return path;
}
