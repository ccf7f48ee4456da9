import type { Item, ScorerId } from '../task.ts';
import { badInput } from '../../../engine/fault.ts';
import { BadRow, cellList, cellValues } from './cells.ts';
import {
  chosenBy,
  findPointer,
  isLetter,
  labelKey,
  labelsAmong,
  MOST_LABELS,
  nameOfClass,
  optionsWithin,
} from './choices.ts';
import { firstOptionNumber } from './columns.ts';
import type { Mapping } from './mapping.ts';
import { finalAnswer, findDecimalMark, looksNumeric, plainNumber, splitUnit } from './numbers.ts';
import { quote, quoteAll, type Row, type Table } from './table.ts';

type Answer = Pick<Item, 'target' | 'choices'>;
type TargetMapping = Mapping & { target: string };

export interface AnswerReader {
  read(row: Row, question: string): Answer;
  /** What was assumed, or is in doubt. */
  notices: string[];
}

/** Turns the answers of one row, of which there is at least one, into its target. */
type Refine = (answers: string[], row: Row, question: string) => Answer;

interface Column {
  table: Table;
  mapping: TargetMapping;
  /** The answers of each row of the table. */
  answers: string[][];
  notices: string[];
}

const REFINERS: Partial<Record<ScorerId, (column: Column) => Refine>> = {
  label: asLabels,
  number: asNumbers,
  mixed: asMixed,
};

/** Reads each row's answer in the light of the whole column. */
export function createAnswerReader(table: Table, mapping: TargetMapping): AnswerReader {
  const { scorer, target } = mapping;
  const isFreeText = scorer === 'translation' || scorer === 'sql' || scorer === 'constraints';
  const answersIn = ({ cells }: Row): string[] =>
    cellList(cells.get(target), table).map((text) => (isFreeText ? text : finalAnswer(text)));
  const column: Column = { table, mapping, answers: table.rows.map(answersIn), notices: [] };
  const refine = (REFINERS[scorer] ?? asText)(column);
  return {
    notices: column.notices,
    read(row, question) {
      const answers = answersIn(row);
      if (answers.length === 0) throw new BadRow(`The answer (${quote(target)}) is missing.`);
      return refine(answers, row, question);
    },
  };
}

function asNumbers({ table, mapping, answers: all, notices }: Column): Refine {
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
function asMixed(column: Column): Refine {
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
function asText({ table: { separator = ',' }, mapping, answers: all }: Column): Refine {
  const mark =
    mapping.decimal ?? (separator === ',' ? null : findDecimalMark(all.flat(), separator));
  const plain = (text: string): string =>
    mark === 'comma' && text.includes(',') ? plainNumber(text, mark) : text;
  return (answers) => ({ target: oneOrAll(answers.map(plain)) });
}

function asLabels({ table, mapping, answers: all, notices }: Column): Refine {
  const choicesIn = ({ cells }: Row): string[] =>
    mapping.choices.flatMap((name) => cellValues(cells.get(name), table));
  const pointer = findPointer(
    table.rows.map((row, index) => ({ answer: all[index][0] ?? '', choices: choicesIn(row) })),
    firstOptionNumber(mapping.choices),
  );
  const names = mapping.labels;
  const spellings = labelsAmong(names.length > 0 ? names : all.flat());
  const labels = [...spellings.values()];
  if (pointer.startsWith('from-')) {
    notices.push(`The answers are read as positions among the choices, from ${pointer.at(-1)}.`);
  } else if (names.length > 0) {
    notices.push(`The labels from 0 up are read as ${quoteAll(names)} (--labels renames them).`);
  }
  return (answers, row, question) => {
    const own = choicesIn(row);
    if (own.some(Boolean)) {
      const target = oneOrAll(answers.map((one) => chosenBy(one, own, pointer)));
      return { target, choices: own.filter(Boolean) };
    }
    const named = answers.map((answer) => nameOfClass(answer, names));
    const target = oneOrAll(named.map((label) => spellings.get(labelKey(label)) ?? label));
    const within = optionsWithin(question, answers[0]);
    if (within.length > 0) return { target, choices: within };
    if (labels.length <= MOST_LABELS) return { target, choices: labels };
    throw badInput(
      `The column ${quote(mapping.target)} has over ${MOST_LABELS} different answers, too many ` +
        'to be labels. Choose another column or another scorer.',
    );
  };
}

function oneOrAll(answers: string[]): Item['target'] {
  return answers.length === 1 ? answers[0] : answers;
}
