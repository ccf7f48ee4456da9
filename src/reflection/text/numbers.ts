export const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const PARTS = 'half third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

const SCALES: Readonly<Record<string, number>> = {
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
  trillion: 1e12,
};

const anyOf = (words: string[]): string => `(?:${words.join('|')})\\b`;
const PART = `(?:halves|(?:quarter|${PARTS.join('|')})s?)\\b`;

/**
 * Builds the pattern from those for one word: zero to nine, zero to nineteen, and a multiple of
 * ten.
 */
function numberPattern(digit: string, unit: string, tens: string): string {
  const below100 = `(?:${tens}(?:[- ]${digit})?|${unit})`;
  const below1000 = `(?:(?:a|${below100}) hundred\\b(?: (?:and )?${below100})?|${below100})`;
  const scaled = `(?:a|${below1000}) ${anyOf(Object.keys(SCALES))}`;
  const whole = `(?:${scaled}(?:,? ${scaled}){0,3}(?:,? (?:and )?${below1000})?|${below1000})`;
  return (
    `(?:(?:${whole} and (?:an? |${digit}[- ])|${digit}[- ]|a (?=half|quarter))${PART}` +
    `|${whole}(?: point(?: ${digit}){1,12})?|half\\b)`
  );
}

/** The source of a regular expression for a number in English words. */
export const NUMBER_IN_WORDS = numberPattern(anyOf(UNITS.slice(0, 10)), anyOf(UNITS), anyOf(TENS));

// Unicode keeps these characters for a program's own use.
const [DIGIT_MARK, TEEN_MARK, TENS_MARK] = '\uFDD0\uFDD1\uFDD2';
const TO_MARK = new RegExp(`\\b${anyOf([...UNITS, ...TENS])}|[${DIGIT_MARK}-${TENS_MARK}]`, 'gi');
const marked = (marks: string): string => `[${marks}]\\w+\\b`;

/** Like `NUMBER_IN_WORDS`, for text from `markNumberWords`. It compiles much faster. */
const MARKED_NUMBER_IN_WORDS = numberPattern(
  marked(DIGIT_MARK),
  marked(DIGIT_MARK + TEEN_MARK),
  marked(TENS_MARK),
);

/** Puts a mark of its kind in place of the first letter of each word below a hundred. */
function markNumberWords(text: string): string {
  return text.replace(TO_MARK, (word) => {
    if (word.length === 1) return '\uFFFD';
    const unit = UNITS.indexOf(word.toLowerCase());
    return (unit < 0 ? TENS_MARK : unit < 10 ? DIGIT_MARK : TEEN_MARK) + word.slice(1);
  });
}

/** The value of text that `NUMBER_IN_WORDS` matched. */
export function valueOfWords(text: string): number {
  const words = text.toLowerCase().split(/[ ,-]+/);
  const denominator = denominatorOf(words[words.length - 1]);
  if (denominator) {
    const numerator = wholeValue(words.slice(-2, -1)) || 1;
    return wholeValue(words.slice(0, -2)) + numerator / denominator;
  }
  const point = words.indexOf('point');
  if (point < 0) return wholeValue(words);
  const decimals = words.slice(point + 1).map((word) => UNITS.indexOf(word));
  return Number(`${wholeValue(words.slice(0, point))}.${decimals.join('')}`);
}

function denominatorOf(word: string): number | null {
  const singular = word.replace('halves', 'half').replace('quarter', 'fourth').replace(/s$/, '');
  return PARTS.includes(singular) ? PARTS.indexOf(singular) + 2 : null;
}

function wholeValue(words: string[]): number {
  let total = 0;
  let group = 0;
  for (const word of words) {
    if (UNITS.includes(word)) group += UNITS.indexOf(word);
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else if (word === 'hundred') group = (group || 1) * 100;
    else if (word in SCALES) [total, group] = [total + (group || 1) * SCALES[word], 0];
  }
  return total + group;
}

const LARGEST_FIRST = Object.entries({ hundred: 100, ...SCALES }).reverse();

/** A whole number in English words. */
export function inWords(value: number): string {
  if (value < 20) return UNITS[value];
  if (value < 100)
    return TENS[Math.floor(value / 10) - 2] + (value % 10 ? `-${UNITS[value % 10]}` : '');
  const [name, size] = LARGEST_FIRST.find(([, step]) => value >= step)!;
  const rest = value % size;
  const tail = rest === 0 ? '' : `${rest < 100 ? ' and' : ''} ${inWords(rest)}`;
  return `${inWords(Math.floor(value / size))} ${name}${tail}`;
}

const DIGIT_WORD = `(?:${UNITS.slice(1, 10).join('|')})`;
const WORDS_BELOW_100 = `(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ]${DIGIT_WORD})?|(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven|twelve|${DIGIT_WORD})`;

/**
 * The source of a pattern for a count in a prompt, such as "a dozen". It is far smaller than
 * `NUMBER_IN_WORDS`, because the patterns that read instructions each hold it many times.
 */
export const COUNT = `(?:\\d{1,3},\\d{3}|\\d{1,6}|(?:a |one )?single|a dozen|(?:a|${DIGIT_WORD}) (?:hundred|thousand)(?: (?:and )?${WORDS_BELOW_100})?|${WORDS_BELOW_100})`;

export function parseCount(count: string): number {
  if (/single/i.test(count)) return 1;
  if (/dozen/i.test(count)) return 12;
  return /\d/.test(count) ? parseNumeral(count) : valueOfWords(count);
}

export interface WrittenNumber {
  /** The value as written, so 25 for "25%". */
  value: number;
  percent: boolean;
  /** The text without markup or currency, such as "1,200.50", "3/4" or "twelve". */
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

/** Removes LaTeX, currency signs and typography from round the numbers. */
export function plainText(text: string): string {
  return PLAIN_FORMS.reduce((result, [form, plain]) => result.replace(form, plain), text)
    .replace(WITH_CENTS, (_, whole: string, cents: string) => `${whole}.${cents.padStart(2, '0')}`)
    .normalize('NFKC')
    .replaceAll('⁄', '/')
    .replace(/[^\S\n]+/g, ' ');
}

// Digits grouped in threes by one kind of mark, or in the Indian way.
const GROUPED =
  /(?<![\p{L}\d]|\d[.,:/'’ ])[1-9](?:\d{0,2}([ '’_\u00a0\u2009\u202f])\d{3}(?:\1\d{3}){0,6}|\d?(?:,\d\d){1,9},\d{3}|\d{0,2}(?:\.\d{3}){2,6})(?![\d/]|,\d{3}|-[a-z])/gu;
// Without a currency, "5m" is a length and "2B" a pencil.
const SHORT_SCALE =
  /(?<=\p{Sc} ?\d[\d.,]{0,20}) ?(?:[kKmMbB]|[bm]n)\b|(?<=\b\d[\d.,]{0,20})(?:[kKM]| ?[bm]n)\b/gu;
const SCALE_NAMES: Record<string, string> = { k: 'thousand', m: 'million', b: 'billion' };

/**
 * Removes the grouping from 14 500, 14'500 and 1,25,000. Use it only on an answer, because in a
 * table a space may separate two numbers.
 */
export function ungrouped(text: string): string {
  return text.replace(GROUPED, (number) => number.replace(/\D/g, ''));
}

/** Turns "$45k" into "$45 thousand". */
export function withScalesSpelt(text: string): string {
  return text.replace(SHORT_SCALE, (mark) => ` ${SCALE_NAMES[mark.trim()[0].toLowerCase()]}`);
}

/** The source of a pattern for a number in digits, such as "1,200.5". */
export const NUMERAL = String.raw`(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)`;
const NUMBER = new RegExp(
  // After a number or a bracket, a dash or "minus" subtracts.
  String.raw`(?<sign>(?<![\p{L}\d)]|[\d)%] )-|\bnegative |(?<![\d)] )\bminus )?(?<![\p{L}\d_^]|[\d.]\.)(?:` +
    String.raw`(?<multiple>\d+)?√(?<radicand>${NUMERAL})|(?<base>${NUMERAL})\^(?<power>-?\d+)(?![./]?\d)|` +
    String.raw`(?:(?<whole>\d+) (?:and )?(?=\d+/\d))?(?<digits>${NUMERAL})` +
    String.raw`(?: ?/ ?(?<denominator>${NUMERAL})|(?:e| ?[×x*] ?10\^)(?<exponent>[-+]?\d+))?` +
    String.raw`(?: (?<scale>${Object.keys(SCALES).join('|')})\b)?` +
    String.raw`|(?<words>${MARKED_NUMBER_IN_WORDS}))(?<percent> ?%| per ?cent\b)?`,
  'giu',
);

/** Every number in a text that has been through `plainText`. */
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

/** The value of every number in a text, in order. */
export function valuesIn(text: string): number[] {
  return mentionsIn(plainText(text)).map(({ value }) => value);
}

/** The word "one" is seldom a quantity: "in one sentence", "which one". */
export function isWordOne({ text }: WrittenNumber): boolean {
  return text.toLowerCase() === 'one';
}

/** Whether a number is a power or a root that was left unevaluated. */
export function isUnworked({ text }: WrittenNumber): boolean {
  return /√|^-?[\d.,]+\^/.test(text);
}

export function parseNumeral(numeral: string): number {
  return Number(numeral.replaceAll(',', ''));
}

function valueOfDigits(parts: Record<string, string>): number {
  if (parts.radicand) return Number(parts.multiple ?? 1) * Math.sqrt(parseNumeral(parts.radicand));
  if (parts.base) return parseNumeral(parts.base) ** Number(parts.power);
  const { whole = '0', digits, denominator = '1', exponent = '0', scale } = parts;
  const power = Number(exponent) + (scale ? Math.log10(SCALES[scale.toLowerCase()]) : 0);
  return (
    parseNumeral(`${whole}e${power}`) +
    parseNumeral(`${digits}e${power}`) / parseNumeral(denominator)
  );
}
