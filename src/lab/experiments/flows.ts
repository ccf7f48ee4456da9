import type { ArmResult } from './experiment.ts';

export type Transition = 'stayedRight' | 'fixed' | 'broken' | 'stayedWrong';

/** How many items made each move in one round. */
export type RoundFlow = Record<Transition, number>;

/** Round 0 is the draft. An item that stopped earlier stays put. */
export function isRightAfter(round: number, { creditByRound }: ArmResult): boolean {
  return creditByRound[Math.min(round, creditByRound.length - 1)] === 1;
}

export function transitionIn(round: number, outcome: ArmResult): Transition {
  const isRight = isRightAfter(round, outcome);
  if (isRightAfter(round - 1, outcome)) return isRight ? 'stayedRight' : 'broken';
  return isRight ? 'fixed' : 'stayedWrong';
}

export function roundFlows(outcomes: ArmResult[]): RoundFlow[] {
  const versions = outcomes.reduce((most, each) => Math.max(most, each.creditByRound.length), 1);
  return Array.from({ length: versions - 1 }, (_, index) => {
    const flow = { stayedRight: 0, fixed: 0, broken: 0, stayedWrong: 0 };
    for (const outcome of outcomes) flow[transitionIn(index + 1, outcome)]++;
    return flow;
  });
}
