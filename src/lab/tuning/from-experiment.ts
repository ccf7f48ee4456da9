import { creditOf, type Experiment, type FinishedItem } from '../experiments/experiment.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import { candidateOf, judged, remarksBefore } from './evidence.ts';
import { heldToContent } from './on-content.ts';
import { fingerprint, type Row } from './row.ts';

/** Returns what turns an item into a row: its plain draft, and the best other answer of any arm. */
export function experimentRows(experiment: Experiment): (finished: FinishedItem) => Row[] {
  const items = new Map(experiment.items.map((item) => [item.id, item]));
  const scorer = findScorer(experiment.scorer);
  return ({ result, traces }) => {
    const [plain, ...reflected] = result.arms.map(({ score, fault }, arm) => {
      const trace = traces[arm];
      const version = trace.stages.find(({ id }) => id === trace.answerId);
      if (fault || !version) return null;
      return { ...candidateOf(trace, version), score, remarks: remarksBefore(trace, version) };
    });
    if (!plain) return [];
    const [best = null] = reflected
      .flatMap((one) => (one?.text && one.text !== plain.text ? [one] : []))
      .sort((a, b) => Number(b.whole) - Number(a.whole) || creditOf(b.score) - creditOf(a.score));
    const item = items.get(result.itemId)!;
    const prompt = scorer.prompt(item, experiment.databases);
    const texts = { prompt, ...judged(plain, best, best?.remarks ?? []) };
    const known = { targets: [item.target].flat(), scorer: scorer.id };
    return [heldToContent({ id: fingerprint(texts), origin: experiment.source, ...texts, known })];
  };
}
