import type { Item } from '../../lab/task.ts';
import { BadRow, cellList } from './cells.ts';
import {
  chosenBy,
  findPointer,
  labelsAmong,
  MOST_LABELS,
  nameOfClass,
  optionsWithin,
} from './choices.ts';
import type { Mapping } from './mapping.ts';
import { finalAnswer, findDecimalMark, plainNumber } from './numbers.ts';
import { badInput, quote, quoteAll, type Row, type Table } from './table.ts';

type Answer = Pick<Item, 'target' | 'choices'>;

export interface AnswerReader {
  read(row: Row, question: string): Answer;
  /** What was assumed along the way. */
  notices: string[];
}

/** Reads each row's answer in the light of the whole column. */
export function createAnswerReader(
  table: Table,
  mapping: Mapping & { target: string },
): AnswerReader {
  const { scorer, target: column, labels } = mapping;
  const notices: string[] = [];
  const answersIn = ({ cells }: Row): string[] => cellList(cells.get(column), table);
  const choicesIn = ({ cells }: Row): string[] =>
    mapping.choices.flatMap((name) => cellList(cells.get(name), table));
  const all = table.rows.flatMap(answersIn).map(finalAnswer);
  const mark = mapping.decimal ?? findDecimalMark(all, table.separator);
  const pointer = findPointer(
    table.rows.map((row) => ({ answer: answersIn(row)[0] ?? '', choices: choicesIn(row) })),
  );
  const fileLabels = labels.length > 0 ? labels : labelsAmong(all);

  if (pointer.startsWith('from-')) {
    notices.push(
      `The answers are read as positions among the choices, ${pointer.replace('-', ' ')}.`,
    );
  }
  if (labels.length > 0) {
    notices.push(`The labels from 0 up are read as ${quoteAll(labels)} (--labels renames them).`);
  }

  function withChoices(row: Row, question: string, answers: string[]): Answer {
    const own = choicesIn(row);
    if (own.length > 0) {
      return { target: oneOrAll(answers.map((one) => chosenBy(one, own, pointer))), choices: own };
    }
    const named = answers.map((answer) => nameOfClass(answer, labels));
    const target = oneOrAll(named);
    if (scorer !== 'label') return { target };
    const within = named.every((answer) => /^[A-Z]$/.test(answer)) ? [] : optionsWithin(question);
    if (within.length === 0) return { target, choices: requireFew(fileLabels, column) };
    const strays = named.filter((answer) => !within.includes(answer));
    if (strays.length > 0) {
      notices.push(`On ${row.where}, ${quoteAll(strays)} is no option, and was added as one.`);
    }
    return { target, choices: [...within, ...strays] };
  }

  return {
    notices,
    read(row, question) {
      const written = answersIn(row);
      if (written.length === 0) throw new BadRow(`The answer (${quote(column)}) is missing.`);
      const isFreeText = scorer === 'translation' || scorer === 'sql' || scorer === 'constraints';
      const answers = isFreeText ? written : written.map(finalAnswer);
      if (scorer !== 'number') return withChoices(row, question, answers);
      // A number that the file holds as a number has no other reading.
      const isText = [row.cells.get(column)].flat().some((cell) => typeof cell === 'string');
      return { target: oneOrAll(answers.map((one) => plainNumber(one, isText ? mark : 'point'))) };
    },
  };
}

function oneOrAll(answers: string[]): Item['target'] {
  return answers.length === 1 ? answers[0] : answers;
}

function requireFew(labels: string[], column: string): string[] {
  if (labels.length <= MOST_LABELS) return labels;
  throw badInput(
    `The column ${quote(column)} has over ${MOST_LABELS} different answers, too many to be ` +
      'labels. Choose another column or another scorer.',
  );
}
