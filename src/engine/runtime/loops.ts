const PHRASE_TOKENS = 8;
const LOOPING_AT = 3;

/** Call the result with each new token. It says when one phrase has come round a third time. */
export function loopDetector(): (id: number) => boolean {
  const counts = new Map<string, number>();
  let phrase: number[] = [];
  return (id) => {
    phrase = [...phrase, id].slice(-PHRASE_TOKENS);
    const count = (counts.get(phrase.join()) ?? 0) + 1;
    counts.set(phrase.join(), count);
    return count >= LOOPING_AT;
  };
}
