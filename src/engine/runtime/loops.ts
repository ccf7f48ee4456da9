const PHRASE_TOKENS = 8;
const LOOPING_AT = 3;

// Thinking restates formulas and redrafts code, so there a loop must fill most of the recent text.
const SUSTAINED = { at: 4, recentTokens: 256, share: 0.75 };

/**
 * Returns a function to call with each new token. It is true once an 8-gram occurs a third time, or,
 * for `sustained`, once most of the recent 8-grams have occurred four times.
 */
export function loopDetector(kind: true | 'sustained' = true): (id: number) => boolean {
  const countOf = phraseCounter();
  if (kind === true) return (id) => countOf(id) >= LOOPING_AT;
  const { at, recentTokens, share } = SUSTAINED;
  const isStale: boolean[] = [];
  let stale = 0;
  return (id) => {
    isStale.push(countOf(id) >= at);
    stale += Number(isStale.at(-1)) - Number(isStale.at(-1 - recentTokens) ?? false);
    return stale >= share * recentTokens;
  };
}

/** Returns a function that counts the occurrences of the 8-gram that a token ends, including this one. */
function phraseCounter(): (id: number) => number {
  const counts = new Map<string, number>();
  let phrase: number[] = [];
  return (id) => {
    phrase = [...phrase, id].slice(-PHRASE_TOKENS);
    const count = (counts.get(phrase.join()) ?? 0) + 1;
    counts.set(phrase.join(), count);
    return count;
  };
}
