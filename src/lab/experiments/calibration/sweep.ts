export interface Gated {
  score: number;
  /** A failed check fires the gate at any threshold. */
  faulty?: boolean;
}

/** One place for the threshold, and the share of drafts on which the gate then fires. */
export interface Cut {
  threshold: number;
  activation: number;
}

/**
 * Lowers the threshold through every score, and gives the drafts that the gate newly fires on at
 * each. The first step has only the failed checks; the last is 0, which fires on everything.
 */
export function sweep<T extends Gated>(drafts: readonly T[]): (Cut & { joining: T[] })[] {
  const sorted = drafts.toSorted((a, b) => b.score - a.score);
  const waiting = sorted.filter(({ faulty }) => !faulty);
  const faulty = sorted.filter((draft) => draft.faulty);
  let next = 0;
  return [...new Set([...sorted.map(({ score }) => score), 0])].map((threshold, step) => {
    const from = next;
    while (next < waiting.length && (waiting[next].score > threshold || threshold === 0)) next++;
    const joining = [...(step === 0 ? faulty : []), ...waiting.slice(from, next)];
    return { threshold, activation: (faulty.length + next) / drafts.length, joining };
  });
}
