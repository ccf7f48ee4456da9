const LONGEST_GRAM = 6;
// Recall counts twice as much as precision: beta is 2.
const BETA_SQUARED = 4;

function gramsOf(characters: string[], length: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let start = 0; start + length <= characters.length; start++) {
    const gram = characters.slice(start, start + length).join('');
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

function against(written: string[], wanted: string[]): number {
  // Lengths that either text is too short for are left out of the means.
  const orders = Math.min(LONGEST_GRAM, written.length, wanted.length);
  let [precision, recall] = [0, 0];
  for (let length = 1; length <= orders; length++) {
    const available = gramsOf(wanted, length);
    let shared = 0;
    for (const [gram, count] of gramsOf(written, length)) {
      shared += Math.min(count, available.get(gram) ?? 0);
    }
    precision += shared / (written.length - length + 1);
    recall += shared / (wanted.length - length + 1);
  }
  if (precision === 0) return 0;
  return ((1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall) / orders;
}

const charactersOf = (text: string): string[] => [...text.replace(/\p{White_Space}/gu, '')];

/** Sentence chrF (Popović, 2015) with sacreBLEU's defaults, from 0 to 1, against the best reference. */
export function chrf(hypothesis: string, references: readonly string[]): number {
  const written = charactersOf(hypothesis);
  return Math.max(0, ...references.map((reference) => against(written, charactersOf(reference))));
}
