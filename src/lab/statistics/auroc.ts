/** The chance that a positive scores above a negative, a tie counting half. Null without both. */
export function auroc(cases: { score: number; positive: boolean }[]): number | null {
  const byScore = new Map<number, { positives: number; negatives: number }>();
  for (const { score, positive } of cases.toSorted((a, b) => a.score - b.score)) {
    const tally = byScore.get(score) ?? { positives: 0, negatives: 0 };
    tally[positive ? 'positives' : 'negatives']++;
    byScore.set(score, tally);
  }
  let wins = 0;
  let below = 0;
  for (const { positives, negatives } of byScore.values()) {
    wins += positives * (below + negatives / 2);
    below += negatives;
  }
  const pairs = below * (cases.length - below);
  return pairs === 0 ? null : wins / pairs;
}
