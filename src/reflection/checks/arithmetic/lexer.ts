import { maskCode } from '../../text/markup.ts';
import { UNIT_SYMBOL, type Quantity } from './quantity.ts';

/** Replaces `\frac{` before a fraction of two whole numbers. */
const FRACTION_MARK = '⁄';
export const CALCULATOR_NOTE = /<<([^<>\n]*)>>/g;

// Marks that say nothing about the value: bold, bullets and LaTeX's wrapping.
const DECORATION =
  /(?<![\d)] ?)\*\*|\*\*(?! ?[\d(])|^[ \t]*[-*•] |\\\\(?=\s{0,20}&?\s?=)|\\(?:left|right|text(?:bf)?|mathrm|mathbf|boxed|[()[\],;! ])|\\(?=[$%])|&(?= ?=)/gm;
const EQUATIONS = /\\(?:begin|end)\{(?:align(?:ed)?|equation|gather)\*?\}/g;
const TABLE_ROW = /^\| .* \|$/gm;
// This matches only at the start of a clause, since "the first half of 2020 is 182 days" halves
// nothing.
const HALF_OR_TWICE =
  /(?<=^|[.:,] |\b(?:so|then) )(?:(half of)|twice) ([$€£]?\d[\d,.]{0,20})(?= is | equals | ?=)/gim;
const POWER_OF_A_UNIT = new RegExp(String.raw`(?<=\d ?(?:${UNIT_SYMBOL}))(?:\^[23]|[²³])`, 'g');
// "Total = 41 * 53" and then "Total = 2173" are one chain.
const REPEATED_LABEL =
  /^([^=\n]{1,120})(=[^=\n]{1,200}\n\n?)\1(?=[=≈][^-+*/×÷=\n]*$|= -\d[^-+*/×÷=\n]*$)/gm;
// So are "41 * 53 = Total" and then "2173 = Total".
const TRAILING_LABEL =
  /(?<=[\d)a-z] =)( [a-z][^=\n]{3,120})(\n(?:[^=\d]{0,200}\n)?)(-?\$?\d[\d,.]{0,20}) =\1$/gim;
const WHOLE_FRACTION = /\\[dt]?frac\{(\d{1,9})\}\{(\d{1,9})\}/g;
const FRACTION = /\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g;
const GROUP = /(\^|\\sqrt)\{([^{}]*)\}/g;

const AMOUNT = String.raw`([$€£]?\d[\d,.]{0,20}(?<=\d)%?(?: [a-z]{2,20}){0,3}?)`;
const LAST_AMOUNT = String.raw`([$€£]?\d(?:[\d,.]{0,20}\d)?(?![\d/^]|[.,]\d| ?[-+*×÷(]| (?:of|x|times|plus|minus)\b)%?)`;
const IN_WORDS = (
  [
    ['(?:subtract(?:ing)?|tak(?:e|ing)(?: away)?)', '(?:away )?from', '$2 - $1'],
    ['add(?:ing)?', '(?:and|to)', '$1 + $2'],
    ['sum of', 'and', '$1 + $2'],
    ['multiply(?:ing)?', '(?:by|and)', '$1 * $2'],
    ['product of', 'and', '$1 * $2'],
    ['divid(?:e|ing)', 'by', '$1 / $2'],
  ] as const
).map(([verb, joint, symbols]) => ({
  wording: new RegExp(String.raw`\b${verb} ${AMOUNT} ${joint} ${LAST_AMOUNT}`, 'gi'),
  symbols,
}));

const fillWith = (filler: string) => (found: string) => filler.repeat(found.length);

/**
 * Rewrites all arithmetic in one notation. The text keeps its length, and each result keeps its
 * offset.
 */
function normaliseNotation(text: string): string {
  const symbolic = maskCode(text)
    .replace(CALCULATOR_NOTE, fillWith(' '))
    .replace(EQUATIONS, fillWith(';'))
    .replace(TABLE_ROW, (row) => row.replace(/(?<!\S)\|(?!\S)/g, ';'))
    .replace(HALF_OR_TWICE, (found, half, amount) =>
      `${amount} ${half ? '/' : '*'} 2`.padStart(found.length),
    )
    .replace(DECORATION, fillWith(' '))
    .replace(POWER_OF_A_UNIT, fillWith(' '))
    .replace(REPEATED_LABEL, (found, label, rest) => (label + rest.trim()).padEnd(found.length))
    .replace(TRAILING_LABEL, (found, label: string, gap: string, result: string) =>
      (' '.repeat(label.length + gap.length) + result).padEnd(found.length),
    )
    .replace(GROUP, '$1($2)')
    .replace(WHOLE_FRACTION, (found, top, bottom) =>
      `${top}/${bottom}`.padStart(found.length, FRACTION_MARK),
    )
    .replace(FRACTION, (found, top, bottom) => `((${top})/(${bottom}))`.padStart(found.length))
    .replace(/[{}]/g, ' ');
  return IN_WORDS.reduce(
    (result, { wording, symbols }) =>
      result.replace(wording, (found) => found.replace(wording, symbols).padStart(found.length)),
    symbolic,
  );
}

/** `of` is the product in "20% of 50", and `beside` the one in "2(3 + 4)". */
export type Operator = '+' | '-' | '*' | '/' | '^' | 'of' | 'beside';

/** `says` is a word such as "is" or "gives", which only sometimes means an equals sign. */
export type Relation = 'equals' | 'about' | 'says';

export type Lexeme =
  | Quantity
  | { kind: 'operator'; operator: Operator; tight: boolean; start: number }
  | { kind: 'relation'; relation: Relation; start: number }
  | { kind: 'open' | 'close' | 'root' | 'break' | 'unknown'; start: number }
  | { kind: 'word'; word: string; start: number };

const MARKS = `${FRACTION_MARK}{8,9}`;
const ROUGHLY = '(?:approximately|about|roughly|around)';
const SAYS =
  '(?:(?:, )?(?:which|that|this) )?(?:is|(?:gives|leaves)(?: us| you)?|makes|yields|results in|comes to)|(?:, )?(?:we|you|to) get';
const LEXEME = new RegExp(
  [
    String.raw`(?<unknown>\d+(?::\d+)+|\d+(?:\.\d+){2,}|[<>!=]=|=>|\d!|\d+ and \d+\/\d+)`,
    String.raw`(?:(?<beforeGlyph>\d{1,9}) ?)?(?<glyph>[¼-¾⅐-⅞])`,
    String.raw`(?:(?<whole>\d+)(?: ?${MARKS}| )|${MARKS})(?<top>\d{1,9})\/(?<bottom>\d{1,9})(?!\.?\d)`,
    String.raw`(?<currency>[$€£])?(?<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!,?\d)|(?<stray>\d+(?:,\d+)+)|\d*\.\d+|\d+)(?<percent> ?%| percent\b)?`,
    String.raw`(?:(?:, )?(?:with|and) (?:a )?|, |\()?(?:remainder(?: of| is)?|r)\s{0,9}(?<remainder>\d+)(?![.,]?\d)`,
    String.raw`(?<rate>(?<=\d)\/(?:${UNIT_SYMBOL})\b)|(?<= )\((?<note>[a-z][a-z'’ ,-]{2,60})\)`,
    String.raw`(?<power>[²³](?![⁰-⁹¹²³])|(?<=\d )(?:squared|cubed)\b)|(?<root>√|\\?sqrt|(?:the )?square root of)`,
    String.raw`(?<operator>(?<=[\d)])\*\*(?=[\d(])|(?<= )\*\*(?= )|[-+*/×÷−–·^]|\\(?:times|cdot|div)(?![a-z])|(?<=[\s\d)])(?:x|times|plus|minus|(?:divided|multiplied) by|to the power of)(?=\s{0,20}[$€£(]?\.?\d))`,
    String.raw`(?<about>\n{0,2}[ \t]{0,80}(?:≈|\\approx|= ?~)|(?:=|\bis|\bequals) ${ROUGHLY}(?: equal to)?\b)`,
    String.raw`(?<equals>\n{0,2}[ \t]{0,80}=|(?:, which )?\b(?:equals|is equal to)\b)|(?<says>(?:${SAYS})\b)`,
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
  [/^(?:\^|\*\*|to)/i, '^'],
  [/^/, '*'],
];

const MAX_UNIT_WORDS = 5;
const KNOWN_UNIT = new RegExp(`^/?(?:${UNIT_SYMBOL})$`);
const NOT_A_UNIT =
  /^(?:are|was|were|be|and|or|so|but|then|to|by|than|from|that|which|if|because|he|she|it|they|we|you|has|have|had|give|make|means?)$/;

/**
 * Splits an answer into numbers, operators and words. A result's offsets refer to the original
 * text.
 */
export function lex(answer: string): Lexeme[] {
  const text = normaliseNotation(answer);
  const lexemes: Lexeme[] = [];
  for (const match of text.matchAll(LEXEME)) {
    const { remainder, note, power } = match.groups!;
    const [start, end] = [match.index, match.index + match[0].length];
    const last = lexemes.at(-1);
    if (remainder && last?.kind === 'number') {
      last.remainder = { value: Number(remainder), start: end - remainder.length, end };
    } else if (note && last?.kind === 'number') {
      last.units.push(...note.toLowerCase().split(/[ ,]+/));
    } else if (power) {
      lexemes.push(operatorAt(start, '^'), quantityAt(start, /²|sq/i.test(power) ? '2' : '3'));
    } else {
      append(lexemes, toLexeme(match, text), text);
    }
  }
  return lexemes;
}

function append(lexemes: Lexeme[], lexeme: Lexeme, text: string): void {
  const last = lexemes.at(-1);
  if (lexeme.kind === 'word' && last?.kind === 'number' && joinUnit(lexeme, last)) return;
  if (lexeme.kind === 'number' && isMinusSign(lexemes, text, lexeme.start)) {
    const { start } = lexemes.pop()!;
    lexemes.push({ ...lexeme, value: -lexeme.value, text: `-${lexeme.text}`, start });
    return;
  }
  if (lexeme.kind === 'number' && last?.kind === 'number' && isShareOf(lexemes, last)) {
    last.units = [];
    lexemes.push(operatorAt(last.end, 'of'));
  } else if (
    lexeme.kind === 'open' &&
    /^[\d)]\(/.test(text.slice(lexeme.start - 1, lexeme.start + 1))
  ) {
    lexemes.push(operatorAt(lexeme.start, 'beside'));
  }
  lexemes.push(lexeme);
}

function toLexeme(match: RegExpExecArray, text: string): Lexeme {
  const groups = match.groups!;
  const { digits, top, glyph, operator, word, rate, note } = groups;
  const start = match.index;
  if (digits) return toDecimal(match);
  if (top ?? glyph) return toFraction(match);
  if (operator) {
    const [, name] = OPERATORS.find(([spelling]) => spelling.test(operator))!;
    return operatorAt(start, name, /^\d.\d$/.test(text.slice(start - 1, start + 2)));
  }
  if (word || rate || note) return { kind: 'word', word: match[0].toLowerCase(), start };
  const relation = (['equals', 'about', 'says'] as const).find((name) => groups[name]);
  if (relation) return { kind: 'relation', relation, start };
  const kind = (['open', 'close', 'root', 'break'] as const).find((name) => groups[name]);
  return { kind: kind ?? 'unknown', start };
}

function toDecimal({ groups, index }: RegExpExecArray): Quantity {
  const { digits, stray, currency, percent } = groups!;
  return {
    ...quantityAt(index + (currency?.length ?? 0), digits),
    percent: percent !== undefined,
    units: currency ? ['dollars'] : [],
    otherValues: stray ? [parseInt(stray), parseFloat(stray.replace(',', '.'))] : undefined,
  };
}

function toFraction({ 0: found, groups, index }: RegExpExecArray): Lexeme {
  const { glyph, beforeGlyph, whole = beforeGlyph } = groups!;
  const [top, bottom] = glyph
    ? glyph.normalize('NFKD').split(FRACTION_MARK)
    : [groups!.top, groups!.bottom];
  const part = Number(top) / Number(bottom);
  if (whole && !(part < 1)) return { kind: 'unknown', start: index };
  return {
    ...quantityAt(index, found),
    value: Number(whole ?? 0) + part,
    text: `${whole ?? ''} ${top}/${bottom}`.trim(),
    fraction: true,
  };
}

function quantityAt(start: number, digits: string): Quantity {
  const text = digits.replaceAll(',', '');
  const [decimals, end] = [text.split('.')[1]?.length ?? 0, start + digits.length];
  return {
    kind: 'number',
    value: Number(text),
    text,
    decimals,
    percent: false,
    units: [],
    start,
    end,
  };
}

function operatorAt(start: number, operator: Operator, tight = false): Lexeme {
  return { kind: 'operator', operator, tight, start };
}

/** A single letter may be a variable, and so may letters glued to the number, as in 2xy. */
function joinUnit({ word, start }: Lexeme & { kind: 'word' }, quantity: Quantity): boolean {
  if (NOT_A_UNIT.test(word) || quantity.units.length >= MAX_UNIT_WORDS) return false;
  const isGlued = start === quantity.end && !KNOWN_UNIT.test(word);
  if (!isGlued && (word.length > 1 || word === 'a')) quantity.units.push(word);
  else if (/^[ghlm]$/.test(word) && quantity.units.length === 0) quantity.symbol = word;
  else return false;
  return true;
}

/** Whether the lexemes end as "20% of" or "3/4 of" does. */
function isShareOf(lexemes: Lexeme[], last: Quantity): boolean {
  const before = lexemes.at(-2);
  const endsFraction = before?.kind === 'operator' && before.operator === '/' && before.tight;
  return last.units.join() === 'of' && (last.percent || last.fraction === true || endsFraction);
}

function isMinusSign(lexemes: Lexeme[], text: string, numberStart: number): boolean {
  const [before, sign] = [lexemes.at(-2), lexemes.at(-1)];
  if (sign?.kind !== 'operator' || sign.operator !== '-') return false;
  const followsValue = before && ['number', 'close', 'unknown'].includes(before.kind);
  const followsName = before?.kind === 'word' && !NOT_A_UNIT.test(before.word);
  const touches = /^[$€£]?$/.test(text.slice(sign.start + 1, numberStart));
  return touches && !followsValue && !followsName;
}
