// Shorter runs recur in any two texts on one subject.
const RUN = 4;

/** The share of `ids` that lie in a run of four or more which `source` has too. */
export function repeatedShare(ids: number[], source: number[]): number {
  const runsOf = (all: number[]): string[] =>
    all.slice(RUN - 1).map((_, at) => all.slice(at, at + RUN).join());
  const known = new Set(runsOf(source));
  const repeated = ids.map(() => false);
  runsOf(ids).forEach((run, at) => known.has(run) && repeated.fill(true, at, at + RUN));
  return repeated.filter(Boolean).length / Math.max(1, ids.length);
}
