import { MEASURE } from './units.ts';

/** Stands where `\frac{` stood, before a fraction of two whole numbers. */
export const FRACTION_MARK = '⁄';
export const CALCULATOR_NOTE = /<<([^<>\n]*)>>/g;

const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;
// Marks that say nothing about the value: bold, bullets and LaTeX's wrapping.
const DECORATION =
  /(?<![\d)] ?)\*\*|\*\*(?! ?[\d(])|^[ \t]*[-*•] |\\\\(?=\s{0,20}&?\s?=)|\\(?:left|right|text(?:bf)?|mathrm|mathbf|boxed|[()[\],;! ])|\\(?=[$%])|&(?= ?=)/gm;
const EQUATIONS = /\\(?:begin|end)\{(?:align(?:ed)?|equation|gather)\*?\}/g;
const TABLE_ROW = /^\| .* \|$/gm;
// Only at the head of a clause: "the first half of 2020 is 182 days" halves nothing.
const HALF_OR_TWICE =
  /(?<=^|[.:,] |\b(?:so|then) )(?:(half of)|twice) ([$€£]?\d[\d,.]{0,20})(?= is | equals | ?=)/gim;
const POWER_OF_A_UNIT = new RegExp(String.raw`(?<=\d ?(?:${MEASURE}))(?:\^[23]|[²³])`, 'g');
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

const filled = (filler: string) => (found: string) => filler.repeat(found.length);

export function withoutCode(text: string): string {
  return text.replace(CODE, filled(';'));
}

/** Sums in one notation. It is as long as `text`, and each result stays where it was. */
export function plain(text: string): string {
  const symbolic = withoutCode(text)
    .replace(CALCULATOR_NOTE, filled(' '))
    .replace(EQUATIONS, filled(';'))
    .replace(TABLE_ROW, (row) => row.replace(/(?<!\S)\|(?!\S)/g, ';'))
    .replace(HALF_OR_TWICE, (found, half, amount) =>
      `${amount} ${half ? '/' : '*'} 2`.padStart(found.length),
    )
    .replace(DECORATION, filled(' '))
    .replace(POWER_OF_A_UNIT, filled(' '))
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
