/** Shown text, and where it stands in the source. */
export interface Run {
  text: string;
  start: number;
}

/**
 * Finds where lexed text came from, as marked keeps no positions. It drops quote marks and
 * indentation and rewrites white space, but leaves all other characters in their order.
 */
export class SourceCursor {
  position = 0;
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** Moves past `text`, and returns it in runs that are each unbroken in the source. */
  take(text: string): Run[] {
    if (this.source.startsWith(text, this.position)) {
      this.position += text.length;
      return [{ text, start: this.position - text.length }];
    }
    const runs: Run[] = [];
    for (const character of text) {
      const start = this.find(character);
      if (start >= 0) this.position = start + character.length;
      const last = runs.at(-1);
      if (start >= 0 && last && last.start + last.text.length === start) last.text += character;
      else runs.push({ text: character, start: start >= 0 ? start : this.position });
    }
    return runs;
  }

  private find(character: string): number {
    if (this.source[this.position] === character) return this.position;
    return /\s/.test(character) ? -1 : this.source.indexOf(character, this.position);
  }
}
