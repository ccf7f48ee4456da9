import type { GenerateRequest, Token } from '../model.ts';

const INCOMPLETE = '\uFFFD';
// A full stop after a digit may be a decimal point, or the number of an item.
const SENTENCE_END = /(?:[^\d\s]\.|[!?。！？])["'”’)*]*\s*$|\S\s*\n\s*$/u;

/** Whether a token with this entropy, after which the text ends in `tail`, meets `stopWhen`. */
export function meetsCondition(
  { entropyAbove = Infinity, sentenceEnds = false }: GenerateRequest['stopWhen'] = {},
  entropyBits: number,
  tail: string,
): boolean {
  return entropyBits > entropyAbove || (sentenceEnds && SENTENCE_END.test(tail));
}

/**
 * Gives each token its text. Tokens are held back while they end inside a character or may begin
 * a stop string, so what is emitted is final, and adds up to the whole text.
 */
export class TokenStream {
  /** Those emitted so far. */
  readonly tokens: Token[] = [];
  private held: Token[] = [];
  private openIds: number[] = [];
  private openLength = 0;
  private readonly decode: (ids: number[]) => string;
  private readonly stops: string[];
  private readonly emit?: (token: Token) => void;

  constructor(decode: (ids: number[]) => string, stops: string[], emit?: (token: Token) => void) {
    this.decode = decode;
    this.stops = stops.filter(Boolean);
    this.emit = emit;
  }

  /** Returns true when a stop string has ended the text. */
  push(record: Omit<Token, 'text'>): boolean {
    return this.pushDecoded({ ...record, text: this.textAddedBy(record.id) });
  }

  /** The same for a token that comes with its text. */
  pushDecoded(token: Token): boolean {
    this.held.push(token);
    const text = this.held.map((token) => token.text).join('');
    const found = this.stops.map((stop) => text.indexOf(stop)).filter((index) => index >= 0);
    if (found.length > 0) {
      this.cutAt(Math.min(...found));
      return true;
    }
    this.release(text.length - this.longestOpenStop(text));
    return false;
  }

  /** Emits all that is held, then the end-of-turn token if there was one. */
  finish(end?: Omit<Token, 'text'>): void {
    if (this.openIds.length > 0) this.held[this.held.length - 1].text += INCOMPLETE;
    this.openIds = [];
    if (end) this.held.push({ ...end, text: '' });
    this.release(Infinity);
  }

  private textAddedBy(id: number): string {
    this.openIds.push(id);
    const decoded = this.decode(this.openIds);
    const isOpen = decoded.endsWith(INCOMPLETE);
    const settled = isOpen ? decoded.slice(0, -1) : decoded;
    const added = settled.slice(this.openLength);
    this.openLength = isOpen ? settled.length : 0;
    if (!isOpen) this.openIds = [];
    return added;
  }

  private longestOpenStop(text: string): number {
    for (let length = text.length; length > 0; length--) {
      const tail = text.slice(-length);
      if (this.stops.some((stop) => stop.startsWith(tail))) return length;
    }
    return 0;
  }

  private cutAt(length: number): void {
    let left = length;
    this.held = this.held.flatMap((token) => {
      if (left <= 0) return [];
      const text = token.text.slice(0, left);
      left -= token.text.length;
      return [{ ...token, text }];
    });
    this.openIds = [];
  }

  /** Emits the held tokens that lie wholly within the first `length` characters. */
  private release(length: number): void {
    const keep = this.openIds.length > 0 ? 1 : 0;
    let left = length;
    while (this.held.length > keep && left > 0 && this.held[0].text.length <= left) {
      const token = this.held.shift()!;
      left -= token.text.length;
      this.tokens.push(token);
      this.emit?.(token);
    }
  }
}
