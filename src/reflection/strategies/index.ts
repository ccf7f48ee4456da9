import { Fault } from '../fault.ts';
import type { Strategy } from '../strategy.ts';
import { auto } from './auto.ts';
import { critique } from './critique.ts';
import { none } from './none.ts';
import { rounds } from './rounds.ts';

export const STRATEGIES: readonly Strategy[] = [none, auto, critique, rounds];

export function findStrategy(id: string): Strategy {
  const strategy = STRATEGIES.find((candidate) => candidate.id === id);
  if (strategy) return strategy;
  const known = STRATEGIES.map((candidate) => candidate.id).join(', ');
  throw new Fault('bad-input', `There is no strategy "${id}". Choose one of: ${known}.`);
}
