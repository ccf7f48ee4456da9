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
const DIGIT = anyOf(UNITS.slice(0, 10));
const BELOW_100 = `(?:${anyOf(TENS)}(?:[- ]${DIGIT})?|${anyOf(UNITS)})`;
const BELOW_1000 = `(?:(?:a|${BELOW_100}) hundred\\b(?: (?:and )?${BELOW_100})?|${BELOW_100})`;
const SCALED = `(?:a|${BELOW_1000}) ${anyOf(Object.keys(SCALES))}`;
const WHOLE = `(?:${SCALED}(?:,? ${SCALED}){0,3}(?:,? (?:and )?${BELOW_1000})?|${BELOW_1000})`;
const PART = `(?:halves|(?:quarter|${PARTS.join('|')})s?)\\b`;

/** The source of a regular expression for a number in English words. */
export const NUMBER_IN_WORDS =
  `(?:(?:${WHOLE} and (?:an? |${DIGIT}[- ])|${DIGIT}[- ]|a (?=half|quarter))${PART}` +
  `|${WHOLE}(?: point(?: ${DIGIT}){1,12})?|half\\b)`;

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
