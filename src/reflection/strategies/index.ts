import { Fault } from '../../engine/fault.ts';
import type { Strategy } from '../strategy.ts';
import { auto } from './auto.ts';
import { backtrack } from './backtrack.ts';
import { critique } from './critique.ts';
import { escalate } from './escalate.ts';
import { reflexion } from './reflexion.ts';
import { rounds } from './rounds.ts';
import { tags } from './tags.ts';
import { tree } from './tree.ts';
import { verify } from './verify.ts';
import { vote } from './vote.ts';
import { wait } from './wait.ts';

export const none: Strategy = {
  id: 'none',
  label: 'Off',
  description: 'The plain draft, with no reflection.',
  uses: [],
  reflect: async () => ({ kind: 'unreflected', reason: 'Reflection is off.' }),
};

export const STRATEGIES: readonly Strategy[] = [
  none,
  auto,
  verify,
  vote,
  escalate,
  critique,
  rounds,
  reflexion,
  tags,
  wait,
  backtrack,
  tree,
];

export function findStrategy(id: string): Strategy {
  const strategy = STRATEGIES.find((candidate) => candidate.id === id);
  if (strategy) return strategy;
  const known = STRATEGIES.map((candidate) => candidate.id).join(', ');
  throw new Fault('bad-input', `There is no strategy "${id}". Choose one of: ${known}.`);
}
