import { Fault } from '../../reflection/fault.ts';
import type { Scorer } from '../task.ts';
import { sqlScorer } from './sql.ts';

export const SCORERS: readonly Scorer[] = [sqlScorer];

export function findScorer(id: string): Scorer {
  const scorer = SCORERS.find((candidate) => candidate.id === id);
  if (scorer) return scorer;
  const known = SCORERS.map((candidate) => candidate.id).join(', ');
  throw new Fault('bad-input', `There is no scorer "${id}". Choose one of: ${known}.`);
}
