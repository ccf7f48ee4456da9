import type { Probe, ProbeResult } from '../../lab/probes/probe.ts';
import { wrongForAll, type ProbeSummary } from '../../lab/probes/summary.ts';
import { probeStore } from './probes.ts';
import { startProbesWorker } from '../../lab/probes/worker.ts';
import { findingOf, type Finding } from '../../lab/probes/report.ts';

/** Results and their figures travel together, so that every figure agrees with its items. */
export interface Analysis {
  probe: Probe;
  results: ProbeResult[];
  summary: ProbeSummary;
  finding: Finding;
}

/** A snapshot of a probe's results. */
export interface Findings extends Analysis {
  /** In self-reflection with several models, the analysis of the questions that all got wrong. */
  hardest: Analysis | null;
}

let worker: ReturnType<typeof startProbesWorker> | undefined;

export async function loadFindings(probe: Probe): Promise<Findings> {
  const results = await probeStore.loadResults(probe.id);
  const whole = await analyse(probe, results);
  const comparesModels = probe.reflection === 'self' && probe.models.length > 1;
  const hardest = comparesModels ? await analyse(probe, wrongForAll(probe, results)) : null;
  await probeStore.saveVerdict(probe.id, results.length, whole.finding.sentence);
  return { ...whole, hardest };
}

async function analyse(probe: Probe, results: ProbeResult[]): Promise<Analysis> {
  const done = new Set(results.map(({ itemId }) => itemId));
  // Copying to the worker blocks the page, so it is sent only the finished items.
  const needed = { ...probe, items: probe.items.filter(({ id }) => done.has(id)) };
  worker ??= startProbesWorker();
  const summary = await worker.api.summariseProbe(needed, results);
  return { probe, results, summary, finding: findingOf(probe, summary) };
}
