import type { Experiment, ItemResult } from '../../../lab/experiment/experiment.ts';
import type { Summary } from '../../../lab/experiment/summary.ts';
import { loadResults, saveVerdict } from '../../../store/experiments.ts';
import { LabThread } from '../lab-thread.ts';

/** One moment of an experiment, so that every number agrees with the items behind it. */
export interface Findings {
  experiment: Experiment;
  results: ItemResult[];
  summary: Summary;
}

let thread: LabThread | undefined;

/** Also saves the verdict, for the list to show. */
export async function loadFindings(experiment: Experiment): Promise<Findings> {
  const results = await loadResults(experiment.id);
  const done = new Set(results.map(({ itemId }) => itemId));
  // Copying to the thread holds up the page, so it gets only what the figures need.
  const needed = {
    ...experiment,
    items: experiment.items.filter(({ id }) => done.has(id)),
    databases: [],
  };
  thread ??= new LabThread();
  const summary = await thread.ask((lab) => lab.summarise(needed, results));
  await saveVerdict(experiment.id, results.length, summary.verdict.sentence);
  return { experiment, results, summary };
}
