import type { Finding } from '../../trace.ts';
import { withoutCode } from './plain.ts';

type Groups = Record<string, string>;

/** A statement whose `result` code can work out. `correct` gives null where it is right. */
interface Form {
  pattern: RegExp;
  correct: (groups: Groups) => { subject: string; value: string } | null;
}

const NUMERAL = String.raw`\d{1,9}(?:,\d{3}){0,2}(?:\.\d{1,12})?`;
// Anywhere else the first number may be the tail of something larger: "the inverse of 3 mod 7".
const OPENS = String.raw`(?<=^|[.:,] |^[-*] |\b(?:so|then|and) )`;
const RESULT = String.raw`,? (?:is|=|equals|gives(?: us)?|becomes|we get) [*$€£]{0,3}(?<result>${NUMERAL})(?=\*{0,2}(?:$|[.,;!](?!\d)))`;
const PLACES: Record<string, number> = {
  thousand: -3,
  hundred: -2,
  ten: -1,
  'whole number': 0,
  integer: 0,
  dollar: 0,
  tenth: 1,
  hundredth: 2,
  cent: 2,
  thousandth: 3,
};
const SMALL = ['zero', 'one', 'two', 'three', 'four', 'five'];
const PRECISION = `to (?:the nearest (?<nearest>${Object.keys(PLACES).join('|')})|(?<places>[0-5]|${SMALL.join('|')}) decimal places?)`;

const valueOf = (numeral: string): number => Number(numeral.replaceAll(',', ''));
const statement = (source: string): RegExp => new RegExp(source + RESULT, 'dgim');

const ROUNDING: Form = {
  pattern: statement(
    `${OPENS}(?:rounding )?[$€£]?(?<number>${NUMERAL}),? (?:rounded )?(?<precision>${PRECISION})`,
  ),
  correct({ number, precision, nearest, places, result }) {
    const digits = nearest
      ? PLACES[nearest.toLowerCase()]
      : Math.max(SMALL.indexOf(places.toLowerCase()), Number(places) || 0);
    const step = 10 ** -digits;
    // A tie may go either way, and 3.14 is a fair way to write 3.140.
    if (Math.abs(valueOf(result) - valueOf(number)) <= step * 0.500001) return null;
    const rounded = Math.round(valueOf(number) / step + 1e-9) * step;
    return {
      subject: `${number} rounded ${precision}`,
      value: rounded.toFixed(Math.max(0, digits)),
    };
  },
};

const REMAINDER: Form = {
  pattern: statement(
    String.raw`(?:\bremainder (?:when|of) (?=\d+ (?:is )?divided)|${OPENS}(?=\d+ mod))(?<dividend>\d{1,12}) (?:(?:is )?divided by|mod(?:ulo)?) (?<divisor>[1-9]\d{0,8})`,
  ),
  correct({ dividend, divisor, result }) {
    const left = Number(dividend) % Number(divisor);
    if (valueOf(result) % Number(divisor) === left) return null;
    return { subject: `The remainder of ${dividend} ÷ ${divisor}`, value: String(left) };
  },
};

/** Wrong roundings and remainders that stand as sentences of their own, with no sum. */
export function wordedSlips(answer: string, question: string): Required<Finding>[] {
  const text = withoutCode(answer);
  return [ROUNDING, REMAINDER].flatMap(({ pattern, correct }) =>
    [...text.matchAll(pattern)].flatMap(({ 0: found, groups, indices }) => {
      const right = correct(groups!);
      if (!right || question.includes(found)) return [];
      const [start, end] = indices!.groups!.result!;
      const message = `${right.subject} is ${right.value}, not ${groups!.result}.`;
      return { check: 'arithmetic', message, start, end, replacement: right.value };
    }),
  );
}
