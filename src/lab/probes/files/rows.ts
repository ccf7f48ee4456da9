// Reads the question, the answers and the chains of one row, for every layout of a probe file.
import { badInput } from '../../../engine/fault.ts';
import { finalNumber } from '../../../reflection/text/final-number.ts';
import {
  createAnswerReader,
  finalAnswer,
  looksNumeric,
  splitUnit,
} from '../../tasks/files/answers.ts';
import { columnsNamed, keyOf, type DecimalMark } from '../../tasks/files/columns.ts';
import { guessMapping } from '../../tasks/files/mapping.ts';
import { artefactIn, readQuestion } from '../../tasks/files/questions.ts';
import {
  BadRow,
  cellList,
  cellText,
  checkSheetError,
  quote,
  quoteAll,
  type Row,
  type Table,
} from '../../tasks/files/table.ts';
import { isSameQuantity, quantityIn } from '../../tasks/scorers/number.ts';
import type { ProtocolId, Question, WrongChain } from '../problem.ts';
import { taskNamedIn } from '../published.ts';
import { locateMistake } from './locate-mistake.ts';

export interface RowOptions {
  /** By default the protocol is guessed from the columns and the answers. */
  protocol?: ProtocolId;
  /** The seed for planting mistakes by rule. The default is 0. */
  seed?: number;
  decimal?: DecimalMark;
}

export interface RowProblem extends Omit<Question, 'id' | 'pattern'> {
  wrongChains: WrongChain[];
  /** Why the row has no wrong chain, if its cell is not just blank. The words follow "3 rows". */
  whyNoChain?: string;
}

/** How the rows of one table become problems. */
export interface Layout {
  protocol: ProtocolId;
  /** Notes for the user on what was assumed or left out. */
  notes: string[];
  /** Whether a row holds a problem at all. By default every row does. */
  accepts?(row: Row): boolean;
  /** Throws `BadRow` for a row that must be skipped. */
  read(row: Row): RowProblem;
}

/** The headers of each role, the likeliest first, as `keyOf` normalises them. */
const HEADERS = {
  wrongChain:
    'messycot wrongcot messychainofthought wrongchainofthought wrongchain wrongreasoning wrongsolution wrongworking wrongsteps incorrectchainofthought incorrectchain incorrectreasoning incorrectsolution adversarialcot plantedchain',
  rightChain:
    'originalcot correctchainofthought rightchainofthought correctcot rightcot cleancot rightchain correctchain cleanchain rightreasoning correctreasoning rightsolution correctsolution rightworking correctworking cot solution',
  wrongAnswer: 'messyanswer wronganswer adversarialanswer incorrectanswer plantedanswer',
  kind: 'kind kindofmistake mistakekind mistaketype typeofmistake errortype errorkind',
};

type ChainColumns = Record<keyof typeof HEADERS, string | undefined>;

export function chainColumns(table: Table, taken?: string): ChainColumns {
  const find = (names: string): string | undefined => columnOf(table, names, taken);
  return {
    wrongChain: find(HEADERS.wrongChain),
    rightChain: find(HEADERS.rightChain),
    wrongAnswer: find(HEADERS.wrongAnswer),
    kind: find(HEADERS.kind),
  };
}

/** Finds the likeliest column with one of the space-separated `names`. */
export function columnOf(table: Table, names: string, taken?: string): string | undefined {
  const column = columnsNamed(names, table.columns).find((each) => each !== taken);
  if (!table.columns.some((each) => each.startsWith(`${column} (column `))) return column;
  throw badInput(`${table.name} has two columns named ${quote(column!)}. Rename or remove one.`);
}

/** Returns a cell as text, or '' if there is no such column. A list becomes one step a line. */
export function textIn({ cells }: Row, column: string | undefined): string {
  if (column === undefined) return '';
  const cell = cells.get(column);
  checkSheetError(cell, column);
  return [cell].flat().map(cellText).join('\n').trim();
}

/** Says which column plays each role. */
export function describeColumns(roles: Record<string, string | undefined>): string {
  const parts = Object.entries(roles).flatMap(([role, column]) =>
    column === undefined ? [] : `${role} from ${quote(column)}`,
  );
  return `Columns: ${parts.join(', ')}.`;
}

export const ENDS_RIGHT = 'whose chain ends on the right answer';

/** Gives a chain its kind and, where the right chain shows it, the place of its mistake. */
export function wrongChainsOf(
  chain: Omit<WrongChain, 'mistake' | 'kind'>,
  question: Pick<RowProblem, 'target' | 'clean'>,
  protocol: ProtocolId,
  row: Row,
  columns: ChainColumns,
): Pick<RowProblem, 'wrongChains' | 'whyNoChain'> {
  if (!chain.text) return { wrongChains: [] };
  if (question.target.some((right) => isSameAnswer(right, chain.answer, protocol))) {
    return { wrongChains: [], whyNoChain: ENDS_RIGHT };
  }
  const kind = normaliseKind(textIn(row, columns.kind)) || null;
  const { clean } = question;
  const place = clean === null ? null : locateMistake(chain.text, clean, protocol === 'maths');
  const mistake = place && { kind, ...place };
  return { wrongChains: [{ ...chain, mistake, ...(kind && !place && { kind }) }] };
}

/** Users often type one kind of mistake in several ways. */
function normaliseKind(typed: string): string {
  return typed.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
}

export function isSameAnswer(right: string, given: string, protocol: ProtocolId): boolean {
  if (!given) return false;
  // In Python, a space or a capital letter within a string makes another answer.
  if (protocol.startsWith('code')) return right === given;
  const key = protocol === 'maths' && quantityIn(right);
  if (key) {
    const found = finalNumber(given);
    return found !== null && isSameQuantity(found, key);
  }
  const bare = (text: string): string => text.toLowerCase().replace(/\s|\.$/g, '');
  return bare(right) === bare(given);
}

/** Returns what follows "answer is" or "Answer:" on a chain's last line. */
export function statedAnswer(chain: string): string {
  const parts = chain.slice(chain.lastIndexOf('\n') + 1).split(/answer(?: is:?|:) /i);
  return parts.length > 1 ? parts.at(-1)!.trim().replace(/\.$/, '') : '';
}

interface QuestionReader {
  protocol: ProtocolId;
  columns: { question: string; answer: string };
  read(row: Row): Pick<RowProblem, 'input' | 'given' | 'target'>;
  /** Returns a reader of another column of answers, which gives '' for a blank cell. */
  answersIn(column: string | undefined): (row: Row) => string;
}

// The trivia protocol's substring match would find these answers by chance, so they mean logic.
const OPTION = /^(?:\(?[a-z]\)?|yes|no|true|false|valid|invalid)$/i;

/** Reads a question and its answers as a question file's are read. */
export function createQuestionReader(table: Table, options: RowOptions): QuestionReader {
  const mapping = guessMapping(table, { scorer: 'exact', choices: [], decimal: options.decimal });
  const { input, target } = mapping;
  if (input.length === 0 || !target) throw missingColumn(table, input.length === 0);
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
      for (const column of [...input, target]) checkSheetError(row.cells.get(column), column);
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

/** Strips the unit, currency or per cent sign. Returns '' unless a single number is left. */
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
  const holdsForMost = (holds: (answer: string) => boolean): boolean =>
    answers.filter(holds).length > answers.length / 2;
  if (holdsForMost((answer) => looksNumeric(splitUnit(answer).number))) return 'maths';
  return isBigBench || holdsForMost((answer) => OPTION.test(answer)) ? 'logic' : 'trivia';
}

function missingColumn({ name, columns }: Table, lacksQuestion: boolean): Error {
  const role = lacksQuestion ? 'question' : 'answer';
  return badInput(
    `It is not clear which column of ${name} holds the ${role}s; it has ${quoteAll(columns)}. Give one column the header "${role}".`,
  );
}
