import { Fault } from '../../../engine/fault.ts';
import type { Scorer } from '../task.ts';
import { numberScorer } from './number.ts';
import { symbolicScorer } from './symbolic.ts';
import { sqlScorer } from './sql.ts';
import { labelScorer } from './label.ts';
import { translationScorer } from './translation.ts';
import { aliasesScorer, mixedScorer } from './mixed.ts';
import { constraintsScorer } from './constraints.ts';
import { everydayScorer } from './everyday.ts';
import { exactScorer } from './exact.ts';

export const SCORERS: readonly Scorer[] = [
  numberScorer,
  symbolicScorer,
  sqlScorer,
  labelScorer,
  translationScorer,
  aliasesScorer,
  constraintsScorer,
  exactScorer,
  mixedScorer,
  everydayScorer,
];

export function findScorer(id: string): Scorer {
  const scorer = SCORERS.find((candidate) => candidate.id === id);
  if (scorer) return scorer;
  const known = SCORERS.map((candidate) => candidate.id).join(', ');
  throw new Fault('bad-input', `There is no scorer "${id}". Choose one of: ${known}.`);
}
