export type Operator = '+' | '-' | '*' | '/';

export interface Quantity {
  kind: 'number';
  value: number;
  decimals: number;
  percent: boolean;
  /** The words after it, such as "cookies per bag", and its currency sign. */
  units: string[];
  /** Where its digits are, with a minus sign. */
  start: number;
  end: number;
}

export type Lexeme =
  | Quantity
  | { kind: 'operator'; operator: Operator; tight: boolean; start: number }
  | { kind: 'open' | 'close' | 'equals' | 'break' | 'unknown'; start: number }
  | { kind: 'word'; word: string; start: number };

const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;
// Marks that say nothing about the value: calculator notes, bold, bullets and LaTeX's wrapping.
const DECORATION =
  /<<[^<>\n]*>>|(?<![\d)] ?)\*\*|\*\*(?! ?[\d(])|^[ \t]*[-*•] |\\(?:left|right|text|mathrm|mathbf|boxed|[()[\],;! ])|\\(?=[$%])|&(?==)/gm;
// "Total = 41 * 53" and then "Total = 2173" are one chain.
const REPEATED_LABEL = /^([^=\n]{1,80})(=[^=\n]{1,200}\n)\1(?==[^-+*/×÷=\n]*$)/gm;
const FRACTION = /\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g;

const LEXEME = new RegExp(
  [
    String.raw`(?<unknown>\d+(?::\d+)+|\d+(?:\.\d+){2,}|[<>!=]=|=>|\d!)`,
    String.raw`(?<currency>[$€£])?(?<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d*\.\d+|\d+)(?<percent> ?%| percent\b)?`,
    String.raw`(?<operator>[-+*/×÷−–·]|\\(?:times|cdot|div)(?![a-z])|(?<=[\s\d)])(?:x|times|plus|minus|(?:divided|multiplied) by)(?=\s*[$€£(]?\.?\d))`,
    String.raw`(?<equals>\n?[ \t]{0,80}=|\b(?:equals|is equal to)\b)`,
    String.raw`\\[a-z]+|,(?= {2}\d{3})`,
    String.raw`(?<open>\()|(?<close>\))`,
    String.raw`(?<word>\p{L}+(?:['’/-]\p{L}+)*)`,
    String.raw`(?<break>[\n:;?!"“”→•\p{Emoji_Presentation}]|[.,](?!\d))`,
    String.raw`[^\s$]`,
  ].join('|'),
  'giu',
);

const OPERATORS: [RegExp, Operator][] = [
  [/^(?:\+|plus)/i, '+'],
  [/^(?:[-−–]|minus)/i, '-'],
  [/^(?:[/÷]|\\?div)/i, '/'],
  [/^/, '*'],
];

const MOST_UNIT_WORDS = 3;
const NOT_A_UNIT =
  /^(?:is|are|was|were|be|and|or|so|but|then|to|by|than|from|that|which|if|because|he|she|it|they|we|you|has|have|had|gives?|makes?|means?)$/;

/** Splits an answer into what its sums are made of. Every offset refers to the text as given. */
export function lex(answer: string): Lexeme[] {
  const text = plain(answer);
  const lexemes: Lexeme[] = [];
  for (const match of text.matchAll(LEXEME)) {
    const lexeme = toLexeme(match, text);
    const last = lexemes.at(-1);
    if (lexeme.kind === 'word' && last?.kind === 'number' && isUnit(lexeme, last)) {
      last.units.push(lexeme.word);
    } else if (lexeme.kind === 'number' && isMinusSign(lexemes, match.index)) {
      const sign = lexemes.pop()!;
      lexemes.push({ ...lexeme, value: -lexeme.value, start: sign.start });
    } else {
      lexemes.push(lexeme);
    }
  }
  return lexemes;
}

/** The same length as `text`, so that offsets hold. */
function plain(text: string): string {
  const filled = (filler: string) => (found: string) => filler.repeat(found.length);
  return text
    .replace(CODE, filled(';'))
    .replace(DECORATION, filled(' '))
    .replace(REPEATED_LABEL, (found, label, rest) => (label + rest).padEnd(found.length))
    .replace(FRACTION, (found, top, bottom) => `((${top})/(${bottom}))`.padStart(found.length))
    .replace(/[{}]/g, ' ');
}

function toLexeme(match: RegExpExecArray, text: string): Lexeme {
  const { digits, currency, percent, operator, word, ...marks } = match.groups!;
  const start = match.index;
  if (digits) {
    const first = start + (currency?.length ?? 0);
    return {
      kind: 'number',
      value: Number(digits.replaceAll(',', '')),
      decimals: digits.split('.')[1]?.length ?? 0,
      percent: percent !== undefined,
      units: currency ? ['dollars'] : [],
      start: first,
      end: first + digits.length,
    };
  }
  if (operator) {
    const tight = /^\d.\d$/.test(text.slice(start - 1, start + 2));
    const [, name] = OPERATORS.find(([spelling]) => spelling.test(operator))!;
    return { kind: 'operator', operator: name, tight, start };
  }
  if (word) return { kind: 'word', word: word.toLowerCase(), start };
  const kind = (['equals', 'open', 'close', 'break'] as const).find((name) => marks[name]);
  return { kind: kind ?? 'unknown', start };
}

/** A single letter may be a variable, and so may letters glued to the number, as in 2xy. */
function isUnit({ word, start }: Lexeme & { kind: 'word' }, quantity: Quantity): boolean {
  const isVariable = (word.length === 1 && word !== 'a') || start === quantity.end;
  return !isVariable && !NOT_A_UNIT.test(word) && quantity.units.length < MOST_UNIT_WORDS;
}

function isMinusSign(lexemes: Lexeme[], numberStart: number): boolean {
  const [before, sign] = [lexemes.at(-2), lexemes.at(-1)];
  if (sign?.kind !== 'operator' || sign.operator !== '-') return false;
  const followsValue = before && ['number', 'close', 'unknown'].includes(before.kind);
  const followsName = before?.kind === 'word' && !NOT_A_UNIT.test(before.word);
  return sign.start + 1 === numberStart && !followsValue && !followsName;
}
