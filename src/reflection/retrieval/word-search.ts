import { fold, LETTER, termOf, UNSPACED } from './terms.ts';

// The usual constants of BM25.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const IS_UNSPACED = new RegExp(UNSPACED, 'u');

/** The BM25 score of each text, for terms with their weights. */
export function scoreByWords(texts: string[], query: Map<string, number>): number[] {
  if (query.size === 0) return texts.map(() => 0);
  // Only words that could stem to a term are stemmed, so a whole book needs no index.
  const candidates = new RegExp([...query.keys()].map(patternOf).join('|'), 'gu');
  const spread = new Map<string, number>();
  const counts = texts.map((text) => {
    const found = new Map<string, number>();
    for (const term of (fold(text).match(candidates) ?? []).map(termOf)) {
      if (query.has(term)) found.set(term, (found.get(term) ?? 0) + 1);
    }
    for (const term of found.keys()) spread.set(term, (spread.get(term) ?? 0) + 1);
    return found;
  });
  const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
  return counts.map((found, at) => {
    const damping =
      SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * texts[at].length) / meanLength);
    let score = 0;
    for (const [term, count] of found) {
      const holders = spread.get(term)!;
      const rarity = Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
      score += (query.get(term)! * rarity * count * (SATURATION + 1)) / (count + damping);
    }
    return score;
  });
}

/** A stem may end in letters that its word lacks: "policy" becomes "polici". */
function patternOf(term: string): string {
  if (/^\d/.test(term)) return String.raw`${term[0]}(?<![\d.,].)\d*(?:[.,]\d+)*`;
  if (IS_UNSPACED.test(term)) return term;
  const letters = [...term];
  const opening = letters.slice(0, Math.max(1, Math.min(4, letters.length - 1))).join('');
  return `${opening}(?<!${LETTER}${opening})${LETTER}*`;
}
