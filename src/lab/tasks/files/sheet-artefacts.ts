import { hasAmbiguousDate } from '../scorers/dates.ts';
import { cellText } from './cells.ts';
import { looksNumeric } from './numbers.ts';
import { quote } from './table.ts';

/** A sign that a row is the spreadsheet's work, and not what its author typed. */
export interface Artefact {
  message: string;
  /** False where the author may well have meant it, so that the row is kept. */
  isLeftOut: boolean;
}

const TOTAL =
  /^(?:(?:grand|sub|running|overall)[ -]?)?(?:totals?|totale|totaal|sum|summe|suma|somme|gesamt(?:summe)?|average|avg|mean|median|overall|count|合計|合计|итого)(?: (?:of )?(?:all )?(?:marks|points|scores?|questions|answers|general|général))?(?: \([^()]*\))? ?[:=.]?$/i;

const MONTH =
  '(?:jan|feb|fév|m[aä]r|mrz|a[pbv]r|ma[yi]|ju[nl]|jui|aug|aoû|ago|sep|o[ck]t|nov|d[eé][cz]|ene|dic)';
// What a spreadsheet makes of 1/2, 3-4 or 1/50. A person writes "2 January".
const SHORT_DATE = new RegExp(
  String.raw`^(?:\d\d?(?:-|\. ?)${MONTH}\p{L}?\.?(?:-\d\d(?:\d\d)?)?|${MONTH}\p{L}?\.?-\d\d?|\d\d?[月월] ?\d\d?[日일])$`,
  'iu',
);
const FULL_DATE =
  /^(?:\d\d?([/.-])\d\d?\1(?:20)?\d\d|20\d\d([/-])\d\d\2\d\d)(?:[ T]0?0:00(?::00)?)?$/;
const RATIO_AS_TIME = /^\d+:(?:0\d|\d\d:00)(?: [AP]M)?$/;
const ASKS_FOR_DATE = new RegExp(
  String.raw`\b(?:when (?:is|was|did|does|do|will|are|were)|wann|quand|cuándo|dat(?:e|um)|fecha|birthday|deadline|tomorrow|yesterday|(?:what|which) (?:day|month)|[何几幾]月|いつ|언제|${MONTH}[a-z]*\.? \d|\d\d?(?:st|nd|rd|th)?(?: of)?[ -]${MONTH}(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?\b)|\d[/.-]\d\d?[/.-]\d{4}|\d{4}-\d\d-`,
  'i',
);
const ASKS_FOR_FRACTION = /\b(?:fraction|ratio|probability|chance|odds|simplif\w+|score|range)\b/i;
// From twelve digits on, a spreadsheet shows and saves only the first six.
const SCIENTIFIC = /^-?\d(?:[.,](\d{1,5}))?E\+(?:1[1-9]|[2-9]\d)$/;
// The days since 1900 of a date from 1954 to 2064.
const DATE_SERIAL = /^[2-5]\d{4}$/;

const REMEDY = 'Format the column as text, and type the answer again.';

export function artefactIn(question: string, cell: unknown): Artefact | null {
  const answer = cellText(cell);
  if (TOTAL.test(question) && looksNumeric(answer)) {
    return {
      message: `${quote(question)} sums up other rows, and is no question.`,
      isLeftOut: true,
    };
  }
  const rounded = SCIENTIFIC.exec(answer);
  if (rounded && !/\b(?:scientific|standard form|significant)\b/i.test(question)) {
    // 6.02E+23 may be all that was typed, but six digits are a spreadsheet's own rounding.
    const isLeftOut = (rounded[1]?.length ?? 0) >= 4;
    const has = isLeftOut ? 'has' : 'may have';
    return {
      message: `The answer ${quote(answer)} ${has} lost its last digits. ${REMEDY}`,
      isLeftOut,
    };
  }
  if (RATIO_AS_TIME.test(answer) && /\b(?:ratio|odds)\b/i.test(question)) {
    return {
      message: `The answer ${quote(answer)} is a ratio that was turned into a time. ${REMEDY}`,
      isLeftOut: true,
    };
  }
  if (DATE_SERIAL.test(answer) && /^when\b|\b(?:what|which) date\b/i.test(question)) {
    return {
      message: `The answer ${quote(answer)} may be a date that was turned into a number. ${REMEDY}`,
      isLeftOut: false,
    };
  }
  const isShort = SHORT_DATE.test(answer);
  if (!isShort && !FULL_DATE.test(answer)) return ambiguityIn(answer);
  const wantsFraction = ASKS_FOR_FRACTION.test(question);
  if (!wantsFraction && ASKS_FOR_DATE.test(question)) return ambiguityIn(answer);
  const isLeftOut =
    wantsFraction || /\d ?[-+*/×÷] ?\d|\d\.\d|\d ?%|\b(?:half|quarter)\b/i.test(question);
  if (!isLeftOut && !isShort) return ambiguityIn(answer);
  const is = isLeftOut ? 'is' : 'may be';
  return {
    message: `The answer ${quote(answer)} ${is} a number that was turned into a date. ${REMEDY}`,
    isLeftOut,
  };
}

function ambiguityIn(answer: string): Artefact | null {
  if (!hasAmbiguousDate(answer)) return null;
  return {
    message: `The answer ${quote(answer)} may have its day or its month first, so only those very digits count as right. Write the month's name.`,
    isLeftOut: false,
  };
}
