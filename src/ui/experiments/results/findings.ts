import type { Experiment, ItemResult } from '../../../lab/experiments/experiment.ts';
import type { Summary } from '../../../lab/experiments/summary.ts';
import { experimentStore } from '../../../store/runs/runs.ts';
import { LabThread } from '../lab-thread.ts';

/** One moment of an experiment, so that every number agrees with the items behind it. */
export interface Findings {
  experiment: Experiment;
  results: ItemResult[];
  summary: Summary;
}

let thread: LabThread | undefined;

export async function loadFindings(experiment: Experiment): Promise<Findings> {
  const results = await experimentStore.loadResults(experiment.id);
  const done = new Set(results.map(({ itemId }) => itemId));
  // Copying to the thread holds up the page, so it gets only what the figures need.
  const needed = {
    ...experiment,
    items: experiment.items.filter(({ id }) => done.has(id)),
    databases: [],
  };
  thread ??= new LabThread();
  const summary = await thread.ask((lab) => lab.summarise(needed, results));
  await experimentStore.saveVerdict(experiment.id, results.length, summary.verdict.sentence);
  return { experiment, results, summary };
}
