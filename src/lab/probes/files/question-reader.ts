import { badInput } from '../../../engine/fault.ts';
import {
  createAnswerReader,
  finalAnswer,
  looksNumeric,
  splitUnit,
} from '../../tasks/files/answers.ts';
import { artefactIn, readQuestion } from '../../tasks/files/questions.ts';
import { keyOf } from '../../tasks/files/columns.ts';
import { guessMapping } from '../../tasks/files/mapping.ts';
import {
  BadRow,
  cellList,
  quoteAll,
  refuseSheetError,
  type Row,
  type Table,
} from '../../tasks/files/table.ts';
import type { ProtocolId } from '../problem.ts';
import { columnOf, type RowOptions, type RowProblem } from './layout.ts';
import { taskNamedIn } from './published.ts';

export interface QuestionReader {
  protocol: ProtocolId;
  columns: { question: string; answer: string };
  read(row: Row): Pick<RowProblem, 'input' | 'given' | 'target'>;
  /** A reader of another column of answers. It gives a blank for a blank. */
  answersIn(column: string | undefined): (row: Row) => string;
}

// To look for one of these within a text, as the trivia protocol does, would find it by chance.
const OPTION = /^(?:\(?[a-z]\)?|yes|no|true|false|valid|invalid)$/i;

/** Reads a question and its answers as a question file's are read. */
export function createQuestionReader(table: Table, options: RowOptions): QuestionReader {
  const mapping = guessMapping(table, { scorer: 'exact', choices: [], decimal: options.decimal });
  const { input, target } = mapping;
  if (input.length === 0 || !target) throw unmapped(table, input.length === 0);
  const task = taskNamedIn(table.name);
  const protocol = options.protocol ?? guessProtocol(table, target, task !== undefined);
  const readerOf = (column: string): ((row: Row) => string[]) => {
    const scorer = protocol === 'maths' ? 'number' : 'exact';
    const answers = createAnswerReader(table, { ...mapping, scorer, target: column });
    const plain = (answer: string): string =>
      (protocol === 'maths' && bareNumber(answer)) || answer;
    return (row) => [answers.read(row, '').target].flat().map(plain);
  };
  const targetsOf = readerOf(target);
  return {
    protocol,
    columns: { question: input.at(-1)!, answer: target },
    read(row) {
      for (const column of [...input, target]) refuseSheetError(row.cells.get(column), column);
      const question = readQuestion(row, input).input;
      const artefact = artefactIn(question, row.cells.get(target));
      if (artefact?.isLeftOut) throw new BadRow(artefact.message);
      return {
        input: question,
        ...(protocol === 'logic' && task && { given: task }),
        target: targetsOf(row),
      };
    },
    answersIn(column) {
      if (column === undefined) return () => '';
      const read = readerOf(column);
      return (row) => {
        if (cellList(row.cells.get(column), table).length === 0) return '';
        return read(row)[0];
      };
    },
  };
}

/** Without its unit, currency or per cent sign. Blank if it is no single number. */
function bareNumber(answer: string): string {
  const number = splitUnit(answer).number.replace(/[\p{Sc}%\s]/gu, '');
  return /^-?\d+(?:\.\d+)?$/.test(number) ? number : '';
}

function guessProtocol(table: Table, target: string, isKnownTask: boolean): ProtocolId {
  if (columnOf(table, 'adversarialanswer')) return 'trivia';
  const isBigBench = keyOf(target) === 'target' && columnOf(table, 'input');
  if (isBigBench && (isKnownTask || columnOf(table, 'wrongcot mistakeindex'))) return 'logic';
  const answers = table.rows.flatMap(({ cells }) =>
    cellList(cells.get(target), table).slice(0, 1).map(finalAnswer),
  );
  const isUsual = (holds: (answer: string) => boolean): boolean =>
    answers.filter(holds).length > answers.length / 2;
  if (isUsual((answer) => looksNumeric(splitUnit(answer).number))) return 'maths';
  return isBigBench || isUsual((answer) => OPTION.test(answer)) ? 'logic' : 'trivia';
}

function unmapped({ name, columns }: Table, lacksQuestion: boolean): Error {
  const role = lacksQuestion ? 'question' : 'answer';
  return badInput(
    `It is not clear which column of ${name} holds the ${role}s; it has ${quoteAll(columns)}. Give one column the header "${role}".`,
  );
}
