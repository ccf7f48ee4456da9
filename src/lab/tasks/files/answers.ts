// Turns a column of answers into targets. The whole column decides what one cell cannot: the decimal
// mark, the set of labels, and how an answer refers to its choice.
import { badInput } from '../../../engine/fault.ts';
import { mentionsIn, plainText } from '../../../reflection/text/numbers.ts';
import { CLOSING_UNIT } from '../scorers/number.ts';
import type { Item, ScorerId } from '../task.ts';
import { DECIMAL_MARKS, firstOptionNumber, type DecimalMark, type Mapping } from './columns.ts';
import { BadRow, cellList, cellValues, quote, quoteAll, type Row, type Table } from './table.ts';

export const SENTIMENTS = ['negative', 'positive'];
// A small file may show only one label of such a pair.
const PAIRS = [SENTIMENTS, ['no', 'yes'], ['false', 'true'], ['invalid', 'valid']];
const FULL_LABELS = new Map([
  ['neg', 'negative'],
  ['pos', 'positive'],
]);
export const MAX_LABELS = 200;

const LETTER = /^\(?([a-z])[).]?$/i;
const BRACKETED_OPTION = /^\(([A-Z])\)(?= )/gm;
const ANY_OPTION = /(?<=^|\s)\(?([a-z])[).:](?=\s)/gi;

/** Gives 0 for "A", "a)" or "(A)", and so on. */
function positionOfLetter(text: string): number | undefined {
  const letter = LETTER.exec(text)?.[1].toUpperCase();
  return letter ? letter.charCodeAt(0) - 'A'.charCodeAt(0) : undefined;
}

export function isLetter(answer: string): boolean {
  return LETTER.test(answer);
}

/** The options that a question lists in its own text, as "(A)", "(B)" ... */
export function optionsWithin(question: string, answer: string): string[] {
  // "A)", "a." and "A:" also mark steps and speakers, so they count only if a letter is the answer.
  const marks = question.matchAll(isLetter(answer) ? ANY_OPTION : BRACKETED_OPTION);
  const options: string[] = [];
  for (const [, letter] of marks) {
    if (positionOfLetter(letter) === options.length) options.push(`(${letter.toUpperCase()})`);
  }
  return options.length > 1 ? options : [];
}

export function isCommonLabel(answer: string): boolean {
  return PAIRS.some((pair) => pair.includes(labelKey(answer)));
}

/** The form that all spellings of one label share. */
function labelKey(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');
}

/** The labels that the answers use, by key and in its order, each in its commonest spelling. */
export function labelsAmong(answers: string[]): Map<string, string> {
  const uses = new Map<string, number>();
  for (const answer of answers) uses.set(answer, (uses.get(answer) ?? 0) + 1);
  // Between equals, the spelling that is nearest to its key wins.
  const distanceOf = (text: string): number => Number(text.toLowerCase() !== labelKey(text));
  const ranked = [...uses].sort(([a, m], [b, n]) => n - m || distanceOf(a) - distanceOf(b));
  const labels = new Map(ranked.reverse().map(([text]) => [labelKey(text), text]));
  const pair = labels.size === 1 && PAIRS.find((both) => both.some((label) => labels.has(label)));
  for (const label of pair || []) labels.set(label, labels.get(label) ?? label);
  return new Map([...labels].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function labelInFull(label: string): string {
  return FULL_LABELS.get(label) ?? label;
}

/** The name of a numbered class. Any other answer stays as it is. */
function nameOfClass(answer: string, names: string[]): string {
  if (names.length === 0 || !/^-?\d+$/.test(answer)) return answer;
  const name = names[Number(answer)];
  if (name !== undefined) return name;
  throw new BadRow(`The label ${answer} has no name; those from 0 up are ${quoteAll(names)}.`);
}

/** How a file's answers refer to their choices. One answer such as "2" or "A" does not show it. */
type KeyFormat = 'text' | 'letter' | 'from-0' | 'from-1';

function choiceFor(answer: string, choices: string[], format: KeyFormat): string | undefined {
  if (format === 'text') {
    const same = (choice: string): boolean => labelKey(choice) === labelKey(answer);
    return choices.includes(answer) ? answer : choices.find(same);
  }
  if (format === 'letter') {
    return choices[positionOfLetter(answer) ?? -1];
  }
  return /^\d+$/.test(answer) ? choices[Number(answer) - Number(format === 'from-1')] : undefined;
}

/** The format that fits the most rows. If positions from 0 and from 1 both fit, `first` decides. */
function findKeyFormat(rows: { answer: string; choices: string[] }[], first: 0 | 1): KeyFormat {
  const formats: KeyFormat[] = ['letter', 'text', `from-${first}`, first ? 'from-0' : 'from-1'];
  const fits = formats.map(
    (format) =>
      rows.filter(
        ({ answer, choices }) => answer && choiceFor(answer, choices, format) !== undefined,
      ).length,
  );
  return formats[fits.indexOf(Math.max(...fits))];
}

/**
 * An answer as the label scorer takes it: the text of its choice, or the letter that it was.
 * Blank `choices` keep their places here, though the scorer never sees them.
 */
function chosenBy(answer: string, choices: string[], format: KeyFormat): string {
  const shown = choices.filter(Boolean);
  for (const way of [format, 'text', 'letter'] as const) {
    const choice = choiceFor(answer, choices, way);
    if (choice === '') throw new BadRow(`The answer ${quote(answer)} names a blank choice.`);
    if (choice === undefined) continue;
    const isUnmistakable =
      choiceFor(answer, shown, 'letter') === choice && !choiceFor(answer, shown, 'text');
    return way === 'letter' && isUnmistakable ? answer : choice;
  }
  throw new BadRow(`The answer ${quote(answer)} is none of the choices: ${quoteAll(shown)}.`);
}

// Around the digits: a sign and a currency before; an exponent, a per cent sign or a currency after.
const NUMBER =
  /^([-+−]?)(\p{Sc}? ?)([.,]?\d(?:[\d.,'’\s]{0,60}\d)?)(e[-+]?\d\d?)?(\s?[%\p{Sc}])?$/iu;
// As accounts write a negative number: (7) or 7-. With one comma and no more, (1,2) is a pair.
const NEGATIVE = /^\((?!\d+,\d+\))(.+)\)$|^(.+)-$/;
const IN_FULL = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });
const DIGITS = {
  point: /^(\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[,'’\s]\d{3})+)(?:\.(\d+))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d+))?$/,
};

/** The answer of a worked solution that closes as GSM8K's do, or else the text itself. */
export function finalAnswer(text: string): string {
  return /(?:^|\s)####([^\n#]+)$/.exec(text)?.[1].trim() ?? text;
}

export function looksNumeric(text: string): boolean {
  return /^-?\d+\/\d+$/.test(text) || DECIMAL_MARKS.some((mark) => readAs(mark, text) !== null);
}

/** Splits "12 km" into "12" and " km". Any other text is all `number`. */
export function splitUnit(text: string): { number: string; unit: string } {
  const unit = CLOSING_UNIT.exec(text)?.[0] ?? '';
  const number = text.slice(0, text.length - unit.length);
  // The number scorer takes a target with one number in it, which "3 times two" is not.
  const isQuantity = unit && looksNumeric(number) && mentionsIn(plainText(`1${unit}`)).length === 1;
  return isQuantity ? { number, unit } : { number: text, unit: '' };
}

/**
 * The mark that the answers themselves show, or else the one that the separator implies. Null where
 * they show both, or where nothing tells: semicolons and tabs are used with either.
 */
function findDecimalMark(answers: string[], separator = ','): DecimalMark | null {
  const shown = DECIMAL_MARKS.filter((mark) => {
    const other = mark === 'point' ? 'comma' : 'point';
    return answers.some((text) => readAs(mark, text) !== null && readAs(other, text) === null);
  });
  if (shown.length > 0) return shown.length === 1 ? shown[0] : null;
  if (separator === ',') return 'point';
  return separator === ';' || answers.some((text) => /\d,\d/.test(text)) ? null : 'point';
}

/** A number with a decimal point and no grouping; any other text as it is. */
export function plainNumber(text: string, mark: DecimalMark | null): string {
  const readings = { point: readAs('point', text), comma: readAs('comma', text) };
  const { point, comma } = readings;
  if (point === null || comma === null || point === comma) return point ?? comma ?? text;
  if (mark) return readings[mark] ?? text;
  throw new BadRow(
    `The answer ${quote(text)} could be ${point} or ${comma}. ` +
      'Say whether the decimal mark is a point or a comma (--decimal).',
  );
}

function readAs(mark: DecimalMark, text: string): string | null {
  const parts = NUMBER.exec(text.normalize('NFKC').replace(NEGATIVE, '-$1$2'));
  const digits = parts && DIGITS[mark].exec(parts[3]);
  if (!digits) return null;
  const [, sign, currency, , exponent, suffix = ''] = parts;
  const whole = digits[1].replace(/\D/g, '') || '0';
  const fraction = digits[2]?.replace(/0+$/, '');
  const decimal = fraction ? `${whole}.${fraction}` : whole;
  const size = exponent ? IN_FULL.format(Number(decimal + exponent)) : decimal;
  return `${sign && sign !== '+' ? '-' : ''}${currency}${size}${suffix}`;
}

type Answer = Pick<Item, 'target' | 'choices'>;
type TargetMapping = Mapping & { target: string };

interface AnswerReader {
  read(row: Row, question: string): Answer;
  /** What was assumed, or is in doubt. */
  notices: string[];
}

/** Turns the answers of one row, of which there is at least one, into its target. */
type ToTarget = (answers: string[], row: Row, question: string) => Answer;

interface Column {
  table: Table;
  mapping: TargetMapping;
  /** The answers of each row of the table. */
  answers: string[][];
  notices: string[];
}

const CONVERTERS: Partial<Record<ScorerId, (column: Column) => ToTarget>> = {
  label: asLabels,
  number: asNumbers,
  mixed: asMixed,
};

export function createAnswerReader(table: Table, mapping: TargetMapping): AnswerReader {
  const { scorer, target } = mapping;
  const isFreeText = scorer === 'translation' || scorer === 'sql' || scorer === 'constraints';
  const answersIn = ({ cells }: Row): string[] =>
    cellList(cells.get(target), table).map((text) => (isFreeText ? text : finalAnswer(text)));
  const column: Column = { table, mapping, answers: table.rows.map(answersIn), notices: [] };
  const toTarget = (CONVERTERS[scorer] ?? asText)(column);
  return {
    notices: column.notices,
    read(row, question) {
      const answers = answersIn(row);
      if (answers.length === 0) throw new BadRow(`The answer (${quote(target)}) is missing.`);
      return toTarget(answers, row, question);
    },
  };
}

function asNumbers({ table, mapping, answers: all, notices }: Column): ToTarget {
  const numberIn = (answer: string): string => splitUnit(answer).number;
  const mark = mapping.decimal ?? findDecimalMark(all.flat().map(numberIn), table.separator);
  const odd = table.rows.filter((_, index) => !all[index].map(numberIn).every(looksNumeric));
  if (odd.length > 0 && mapping.scorer === 'number') {
    const more = odd.length > 1 ? ` (nor are ${odd.length - 1} more)` : '';
    notices.push(`The answer on ${odd[0].where} is not a plain number${more}. Check the scorer.`);
  }
  return (answers, { cells }) => {
    // A number that the file holds as a number has no other reading.
    const isText = [cells.get(mapping.target)].flat().some((cell) => typeof cell === 'string');
    const plain = answers
      .map(splitUnit)
      .map(({ number, unit }) => plainNumber(number, isText ? mark : 'point') + unit);
    return { target: oneOrAll(plain) };
  };
}

/** A row with options is read as labels are, and any other as a number if it is one. */
function asMixed(column: Column): ToTarget {
  const { table, mapping } = column;
  const [asLabel, asNumber] = [asLabels(column), asNumbers(column)];
  return (answers, row, question) => {
    const hasOptions =
      mapping.choices.some((name) => cellList(row.cells.get(name), table).length > 0) ||
      (isLetter(answers[0]) && optionsWithin(question, answers[0]).length > 0);
    return (hasOptions ? asLabel : asNumber)(answers, row, question);
  };
}

/** Text stays as it is, but for the decimal commas that a spreadsheet gave to numbers among it. */
function asText({ table: { separator = ',' }, mapping, answers: all }: Column): ToTarget {
  const mark =
    mapping.decimal ?? (separator === ',' ? null : findDecimalMark(all.flat(), separator));
  const plain = (text: string): string =>
    mark === 'comma' && text.includes(',') ? plainNumber(text, mark) : text;
  return (answers) => ({ target: oneOrAll(answers.map(plain)) });
}

function asLabels({ table, mapping, answers: all, notices }: Column): ToTarget {
  const choicesIn = ({ cells }: Row): string[] =>
    mapping.choices.flatMap((name) => cellValues(cells.get(name), table));
  const format = findKeyFormat(
    table.rows.map((row, index) => ({ answer: all[index][0] ?? '', choices: choicesIn(row) })),
    firstOptionNumber(mapping.choices),
  );
  const names = mapping.labels;
  const spellings = labelsAmong(names.length > 0 ? names : all.flat());
  const labels = [...spellings.values()];
  if (format.startsWith('from-')) {
    notices.push(`The answers are read as positions among the choices, from ${format.at(-1)}.`);
  } else if (names.length > 0) {
    notices.push(`The labels from 0 up are read as ${quoteAll(names)} (--labels renames them).`);
  }
  return (answers, row, question) => {
    const own = choicesIn(row);
    if (own.some(Boolean)) {
      const target = oneOrAll(answers.map((one) => chosenBy(one, own, format)));
      return { target, choices: own.filter(Boolean) };
    }
    const named = answers.map((answer) => nameOfClass(answer, names));
    const target = oneOrAll(named.map((label) => spellings.get(labelKey(label)) ?? label));
    const within = optionsWithin(question, answers[0]);
    if (within.length > 0) return { target, choices: within };
    if (labels.length <= MAX_LABELS) return { target, choices: labels };
    throw badInput(
      `The column ${quote(mapping.target)} has over ${MAX_LABELS} different answers, too many ` +
        'to be labels. Choose another column or another scorer.',
    );
  };
}

function oneOrAll(answers: string[]): Item['target'] {
  return answers.length === 1 ? answers[0] : answers;
}
