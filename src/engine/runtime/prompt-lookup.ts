import { range } from './decoder.ts';

const MIN_MATCH = 2;
const MAX_MATCH = 24;
// The weight of the latest outcome in the running acceptance rate.
const RECENCY = 0.2;
// The kernels compute this many tokens for the price of two, so guesses fill a whole tile.
const TILE = 4;
// A tile whose first guess is less likely than this costs a CPU more than it saves.
const MIN_CHANCE = 0.4;

/**
 * Speculative decoding by prompt lookup: it drafts the tokens that followed the last n-gram earlier. Every
 * guess is scored, whether or not a pass verified it, so it turns itself off and on at no cost.
 */
export class PromptLookup {
  private readonly known: number[];
  /** Where the tokens that are guessed next stand in `known`. */
  private cursor: number | null = null;
  private acceptance = 0.5;

  /** `draft` is text that the reply may repeat, though the prompt does not hold it. */
  constructor(prompt: number[], draft: number[] = []) {
    this.known = [...draft, ...prompt];
    this.findMatch();
  }

  accept(id: number): void {
    if (this.cursor !== null) {
      this.acceptance += RECENCY * (Number(this.known[this.cursor] === id) - this.acceptance);
    }
    this.known.push(id);
    this.findMatch();
  }

  guess(max: number): number[] {
    const { known, cursor, acceptance } = this;
    if (cursor === null || acceptance < MIN_CHANCE) return [];
    let count = TILE - 1;
    while (count < max && acceptance ** (count + 1) >= MIN_CHANCE) count += TILE;
    // A match near the end is a repeating pattern, which goes on through the guesses themselves.
    return range(0, Math.min(count, max)).map(
      (at) => known[cursor + (at % (known.length - cursor))],
    );
  }

  /** Finds the longest earlier match of the end, and of equal ones the latest. */
  private findMatch(): void {
    const { known } = this;
    const last = known.length - 1;
    let longest = MIN_MATCH - 1;
    this.cursor = null;
    for (let end = last - 1; end >= 0 && longest < MAX_MATCH; end--) {
      let length = 0;
      while (length <= end && length < MAX_MATCH && known[end - length] === known[last - length])
        length++;
      if (length > longest) [longest, this.cursor] = [length, end + 1];
    }
  }
}
