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
