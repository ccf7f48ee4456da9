import { searchSteps, valueOf, type Path } from './search/beam.ts';
import type { Strategy } from '../strategy.ts';
import { fullText, fullTokens, isWhole } from '../trace.ts';

// A small critic's ratings are noisy, and a sampled path is on average worse than a greedy one.
const CLEAR_MARGIN = 0.1;

export const tree: Strategy = {
  id: 'tree',
  label: 'Tree',
  description:
    'Tries several next steps at a time, and follows those that checks and critic favour.',
  uses: ['samples'],
  async reflect(session, draft) {
    if (!fullText(draft).trim()) {
      return { kind: 'unreflected', reason: 'The draft has no step to search from.' };
    }
    const { own, rivals } = await searchSteps(session, draft);
    const rival = rivals.find(({ steps }) => isWhole(steps.at(-1)!));
    const advantage = rival && advantageOf(rival, own);
    const { steps } = advantage ? rival : own;
    const answer = session.adopt('revise', steps.at(-1)!, steps.flatMap(fullTokens));
    session.accept(answer);
    await session.faultsIn(answer);

    const count = session.trace.stages.filter(({ stage }) => stage === 'step').length;
    const searched = `The search tried ${count} steps.`;
    return advantage
      ? { kind: 'revised', reason: `${searched} ${advantage}` }
      : { kind: 'kept', reason: `${searched} No path was clearly better than the draft's.` };
  },
};

function advantageOf(rival: Path, own: Path): string | null {
  if (rival.faults < own.faults) return 'Another path has fewer faults than the draft.';
  const [theirs, ours] = [valueOf(rival), valueOf(own)];
  if (rival.faults > own.faults || theirs - ours < CLEAR_MARGIN) return null;
  return `The critic rated another path ${theirs.toFixed(2)}, against the draft's ${ours.toFixed(2)}.`;
}
