export const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
export const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const PARTS = 'half third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

export const SCALES: Readonly<Record<string, number>> = {
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
  trillion: 1e12,
};

const anyOf = (words: string[]): string => `(?:${words.join('|')})\\b`;
const PART = `(?:halves|(?:quarter|${PARTS.join('|')})s?)\\b`;

/** Given the patterns for one word: from zero to nine, from zero to nineteen, and a multiple of ten. */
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

/** The same for text from `markNumberWords`. It compiles in far less time, which a page needs. */
export const MARKED_NUMBER_IN_WORDS = numberPattern(
  marked(DIGIT_MARK),
  marked(DIGIT_MARK + TEEN_MARK),
  marked(TENS_MARK),
);

/** Puts a mark of its kind in place of the first letter of each word below a hundred. */
export function markNumberWords(text: string): string {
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
