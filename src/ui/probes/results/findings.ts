import type { Probe, ProbeResult } from '../../../lab/probes/probe.ts';
import { wrongForAll, type ProbeSummary } from '../../../lab/probes/summary.ts';
import { probeStore } from '../../../store/runs/probes.ts';
import { startProbesWorker } from '../../../lab/probes/worker.ts';
import { findingOf, type Finding } from '../../../lab/probes/report.ts';

/** Some results with their figures, so that every number agrees with the items behind it. */
export interface Tally {
  probe: Probe;
  results: ProbeResult[];
  summary: ProbeSummary;
  finding: Finding;
}

/** One moment of a probe. */
export interface Findings extends Tally {
  /** Of the questions that every model got wrong, in the self-reflection of several. */
  hardest: Tally | null;
}

let thread: ReturnType<typeof startProbesWorker> | undefined;

export async function loadFindings(probe: Probe): Promise<Findings> {
  const results = await probeStore.loadResults(probe.id);
  const whole = await tally(probe, results);
  const hasRivals = probe.reflection === 'self' && probe.models.length > 1;
  const hardest = hasRivals ? await tally(probe, wrongForAll(probe, results)) : null;
  await probeStore.saveVerdict(probe.id, results.length, whole.finding.sentence);
  return { ...whole, hardest };
}

async function tally(probe: Probe, results: ProbeResult[]): Promise<Tally> {
  const done = new Set(results.map(({ itemId }) => itemId));
  // Copying to the thread holds up the page, so it gets only the items that count.
  const needed = { ...probe, items: probe.items.filter(({ id }) => done.has(id)) };
  thread ??= startProbesWorker();
  const summary = await thread.api.summariseProbe(needed, results);
  return { probe, results, summary, finding: findingOf(probe, summary) };
}
