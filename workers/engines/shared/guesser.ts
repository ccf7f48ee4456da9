const LEAST_MATCH = 2;
const LONGEST_MATCH = 24;
// The weight of the latest outcome in the running share of guesses that land.
const RECENCY = 0.2;
// A guess costs about a third of a step on a CPU, so one less likely than this is a loss.
const LEAST_CHANCE = 0.4;

/**
 * Prompt lookup: guesses that the text goes on as it did where its last tokens stood before. Every
 * guess is marked, whether or not a pass checked it, so it turns itself off and on at no cost.
 */
export class Guesser {
  private readonly known: number[];
  /** Where the tokens that are guessed next stand in `known`. */
  private cursor: number | null = null;
  private landing = 0.5;

  /** `draft` is text that the reply may repeat, though the prompt does not hold it. */
  constructor(prompt: number[], draft: number[] = []) {
    this.known = [...draft, ...prompt];
    this.look();
  }

  hear(id: number): void {
    if (this.cursor !== null) {
      this.landing += RECENCY * (Number(this.known[this.cursor] === id) - this.landing);
    }
    this.known.push(id);
    this.look();
  }

  guess(most: number): number[] {
    const { known, cursor, landing } = this;
    const guesses: number[] = [];
    if (cursor === null) return guesses;
    for (let chance = landing; chance >= LEAST_CHANCE && guesses.length < most; chance *= landing) {
      // A match near the end is a repeating pattern, which goes on through the guesses themselves.
      guesses.push(known[cursor + (guesses.length % (known.length - cursor))]);
    }
    return guesses;
  }

  /** Finds the longest earlier match of the end, and of equal ones the latest. */
  private look(): void {
    const { known } = this;
    const last = known.length - 1;
    let longest = LEAST_MATCH - 1;
    this.cursor = null;
    for (let end = last - 1; end >= 0 && longest < LONGEST_MATCH; end--) {
      let length = 0;
      while (
        length <= end &&
        length < LONGEST_MATCH &&
        known[end - length] === known[last - length]
      )
        length++;
      if (length > longest) [longest, this.cursor] = [length, end + 1];
    }
  }
}
