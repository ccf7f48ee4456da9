import { textOf, type Alternative, type Token } from '../../engine/model.ts';
import { sentencesIn } from './sentences.ts';
import { spansOf, type Span } from './words.ts';

/** A range of token indices. `to` is exclusive. */
export interface TokenRange {
  from: number;
  to: number;
}

/** The tokens that a new version keeps from an old one, and the text that code puts after them. */
interface Prefix {
  lead: Token[];
  insert: string;
}

/** The index of the token that holds a character, or else of the last token. */
export function tokenAt(tokens: readonly Token[], character: number): number {
  let offset = 0;
  const index = tokens.findIndex(({ text }) => (offset += text.length) > character);
  return index < 0 ? tokens.length - 1 : index;
}

/** What a model might have written first. A server that lists no alternatives gives only its choice. */
export function firstChoicesIn([first]: readonly Token[]): Alternative[] {
  return first?.alternatives.length ? first.alternatives : [first ?? []].flat();
}

/** The tokens that spell a span. One that straddles an edge keeps only the text inside. */
export function tokensWithin(tokens: Token[], { start, end }: Span): Token[] {
  let offset = 0;
  return tokens.flatMap((token) => {
    const at = offset;
    offset += token.text.length;
    if (at >= end || (at < start && offset <= start)) return [];
    return [{ ...token, text: token.text.slice(Math.max(0, start - at), end - at) }];
  });
}

/** Drops the last tokens if they have no text. Those end the turn, or hold part of a character. */
export function trimEmptyTokens(tokens: Token[]): Token[] {
  return tokens.slice(0, tokens.findLastIndex(({ text }) => text !== '') + 1);
}

export function tokensBefore(tokens: Token[], character: number): Token[] {
  return trimEmptyTokens(tokens.slice(0, tokenAt(tokens, character)));
}

/** The start of a version in which `replacement` takes the place of a span. */
export function splice(tokens: Token[], { start, end }: Span, replacement: string): Prefix {
  const lead = tokensBefore(tokens, start);
  const offset = textOf(lead).length;
  // The character after a value goes in too, or the model may add digits to the new value.
  let rest = '';
  for (const token of tokens.slice(lead.length)) {
    if (/[^.,]/.test(rest.slice(end - offset))) break;
    rest += token.text;
  }
  return { lead, insert: rest.slice(0, start - offset) + replacement + rest.slice(end - offset) };
}

/** Splits `text` into the tokens that it shares with an earlier version, and the rest. */
export function reusePrefix(tokens: Token[], text: string): Prefix {
  let offset = 0;
  const firstChanged = tokens.findIndex((token) => {
    offset += token.text.length;
    return !text.startsWith(token.text, offset - token.text.length);
  });
  const lead = trimEmptyTokens(firstChanged < 0 ? tokens : tokens.slice(0, firstChanged));
  return { lead, insert: text.slice(textOf(lead).length) };
}

/** Splits tokens after each sentence, or else after each `ending`. No step is blank. */
export function stepsOf(tokens: readonly Token[], ending?: RegExp): TokenRange[] {
  const whole = textOf(tokens);
  const ends = ending
    ? spansOf(ending, whole).map(({ end }) => end)
    : sentencesIn(whole).map(({ end }) => (whole[end] === '\n' ? end + 1 : end));
  const steps: TokenRange[] = [];
  let [from, offset, passed, hasText] = [0, 0, 0, false];
  tokens.forEach(({ text }, index) => {
    offset += text.length;
    hasText ||= text.trim() !== '';
    const before = passed;
    while (ends[passed] <= offset) passed++;
    if (passed === before || !hasText) return;
    steps.push({ from, to: index + 1 });
    [from, hasText] = [index + 1, false];
  });
  if (hasText) steps.push({ from, to: tokens.length });
  else if (steps.length > 0) steps.at(-1)!.to = tokens.length;
  return steps;
}
