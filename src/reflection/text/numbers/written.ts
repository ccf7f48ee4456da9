import { MARKED_NUMBER_IN_WORDS, markNumberWords, SCALES, valueOfWords } from './words.ts';

export interface WrittenNumber {
  /** As written: 25 for "25%". */
  value: number;
  percent: boolean;
  /** Without markup or currency, such as "1,200.50", "3/4" or "twelve". */
  text: string;
}

export interface Mention extends WrittenNumber {
  start: number;
  end: number;
}

const PLAIN_FORMS: [RegExp, string][] = [
  [/<<[^<>\n]*>>/g, ''], // GSM8K's calculator notes
  [/(?<=\d)(?=[¼-¾⅐-⅞]|\\[dtc]?frac)/g, ' '], // mixed numbers
  [/[²³]/g, '^$&'],
  [/(?<=\d)(?:\{,\}|,\\! ?|\\,|[\u00a0\u2009\u202f])(?=\d{3}(?!\d))/g, ','],
  [/\\[dtc]?frac *\{ *(-?[\d.,]+) *\} *\{ *([\d.,]+) *\}/g, '$1/$2'],
  [/\\[dtc]?frac *(\d) *(\d)/g, '$1/$2'],
  [/\\(?:times|cdot)/g, '×'],
  [/\\[dtc]?frac *\{([^{}]*)\} *\{([^{}]*)\}/g, '($1)÷($2)'],
  [/\\?sqrt *(?:\{ *([\d.]+) *\}|\( *([\d.]+) *\))/g, '√$1$2'],
  [/\\div/g, '÷'],
  [/\\pi(?![a-z])/g, 'π'],
  [/\\(?:alpha|beta|gamma|theta|lambda|phi|omega)(?![a-z])/g, 'θ'], // any letter will do
  [/\\pm(?![a-z])/g, '±'],
  [/\\leq?(?![a-z])/g, '≤'],
  [/\\geq?(?![a-z])/g, '≥'],
  [/\\sqrt/g, '√'],
  [/\\(?=(?:log|ln|exp|sin|cos|tan)(?![a-z]))/g, ''],
  [/\\approx|≈/g, '='],
  [/\\(?:mathbf|textbf) *\{([^{}]*)\}/g, '**$1**'],
  [/\\[a-zA-Z]+|\\[,;:! ]/g, ' '],
  [/\\[()[\]]|[\\{}$£€¥₹`]/g, ''],
  [/[−–]/g, '-'],
];

const WITH_CENTS =
  /(?<![\d.])(\d+) (?:dollars?|euros?|pounds?),?(?: and)? (\d\d?) (?:cents?|pence)\b/g;

/** Takes LaTeX, currency signs and typography out of the way of the numbers. */
export function plainText(text: string): string {
  return PLAIN_FORMS.reduce((result, [form, plain]) => result.replace(form, plain), text)
    .replace(WITH_CENTS, (_, whole: string, cents: string) => `${whole}.${cents.padStart(2, '0')}`)
    .normalize('NFKC')
    .replaceAll('⁄', '/')
    .replace(/[^\S\n]+/g, ' ');
}

// In threes, by one mark throughout; or as in India, in twos up to the last three.
const GROUPED =
  /(?<![\p{L}\d]|\d[.,:/'’ ])[1-9](?:\d{0,2}([ '’_\u00a0\u2009\u202f])\d{3}(?:\1\d{3}){0,6}|\d?(?:,\d\d){1,9},\d{3}|\d{0,2}(?:\.\d{3}){2,6})(?![\d/]|,\d{3}|-[a-z])/gu;
// Without a currency, "5m" is a length and "2B" a pencil.
const SHORT_SCALE =
  /(?<=\p{Sc} ?\d[\d.,]{0,20}) ?(?:[kKmMbB]|[bm]n)\b|(?<=\b\d[\d.,]{0,20})(?:[kKM]| ?[bm]n)\b/gu;
const SCALE_NAMES: Record<string, string> = { k: 'thousand', m: 'million', b: 'billion' };

/**
 * 14 500, 14'500 and 1,25,000 without their grouping. This is for an answer: in a table, a space
 * may as well part two numbers.
 */
export function ungrouped(text: string): string {
  return text.replace(GROUPED, (number) => number.replace(/\D/g, ''));
}

/** "$45k" as "$45 thousand". */
export function withScalesSpelt(text: string): string {
  return text.replace(SHORT_SCALE, (mark) => ` ${SCALE_NAMES[mark.trim()[0].toLowerCase()]}`);
}

const DECIMAL = String.raw`(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)`;
const NUMBER = new RegExp(
  // After a number or a bracket, a dash or "minus" subtracts.
  String.raw`(?<sign>(?<![\p{L}\d)]|[\d)%] )-|\bnegative |(?<![\d)] )\bminus )?(?<![\p{L}\d_^]|[\d.]\.)(?:` +
    String.raw`(?<multiple>\d+)?√(?<radicand>${DECIMAL})|(?<base>${DECIMAL})\^(?<power>-?\d+)(?![./]?\d)|` +
    String.raw`(?:(?<whole>\d+) (?:and )?(?=\d+/\d))?(?<digits>${DECIMAL})` +
    String.raw`(?: ?/ ?(?<denominator>${DECIMAL})|(?:e| ?[×x*] ?10\^)(?<exponent>[-+]?\d+))?` +
    String.raw`(?: (?<scale>${Object.keys(SCALES).join('|')})\b)?` +
    String.raw`|(?<words>${MARKED_NUMBER_IN_WORDS}))(?<percent> ?%| per ?cent\b)?`,
  'giu',
);

/** Every number in `plain`, which `plainText` has been over. */
export function mentionsIn(plain: string): Mention[] {
  return Array.from(markNumberWords(plain).matchAll(NUMBER), (match) => {
    const [start, end] = [match.index, match.index + match[0].length];
    const text = plain.slice(start, end);
    const { sign, words, percent, ...parts } = match.groups ?? {};
    const size = words
      ? valueOfWords(text.slice(sign?.length).slice(0, words.length))
      : valueOfDigits(parts);
    return {
      value: sign && size ? -size : size,
      percent: Boolean(percent),
      text,
      start,
      end,
    };
  }).filter(({ value }) => Number.isFinite(value));
}

/** A power or a root, which has a value but leaves the working to the reader. */
export function isUnworked({ text }: WrittenNumber): boolean {
  return /√|^-?[\d.,]+\^/.test(text);
}

const read = (decimal: string): number => Number(decimal.replaceAll(',', ''));

function valueOfDigits(parts: Record<string, string>): number {
  if (parts.radicand) return Number(parts.multiple ?? 1) * Math.sqrt(read(parts.radicand));
  if (parts.base) return read(parts.base) ** Number(parts.power);
  const { whole = '0', digits, denominator = '1', exponent = '0', scale } = parts;
  const power = Number(exponent) + (scale ? Math.log10(SCALES[scale.toLowerCase()]) : 0);
  return read(`${whole}e${power}`) + read(`${digits}e${power}`) / read(denominator);
}
