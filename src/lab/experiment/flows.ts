import type { ArmResult } from './experiment.ts';

export type Transition = 'stayedRight' | 'fixed' | 'broken' | 'stayedWrong';

/** How many items made each move in one round. */
export type RoundFlow = Record<Transition, number>;

/** Round 1 leads from the draft to the first revision. An item that stopped earlier stays put. */
export function transitionIn(round: number, { creditByRound }: ArmResult): Transition {
  const isRightAfter = (rounds: number): boolean =>
    creditByRound[Math.min(rounds, creditByRound.length - 1)] === 1;
  if (isRightAfter(round - 1)) return isRightAfter(round) ? 'stayedRight' : 'broken';
  return isRightAfter(round) ? 'fixed' : 'stayedWrong';
}

export function roundFlows(outcomes: ArmResult[]): RoundFlow[] {
  const versions = outcomes.reduce((most, each) => Math.max(most, each.creditByRound.length), 1);
  return Array.from({ length: versions - 1 }, (_, index) => {
    const flow = { stayedRight: 0, fixed: 0, broken: 0, stayedWrong: 0 };
    for (const outcome of outcomes) flow[transitionIn(index + 1, outcome)]++;
    return flow;
  });
}
