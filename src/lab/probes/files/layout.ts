import { badInput } from '../../../engine/fault.ts';
import { columnsNamed } from '../../tasks/files/columns.ts';
import type { DecimalMark } from '../../tasks/files/answers.ts';
import {
  cellText,
  quote,
  refuseSheetError,
  type Row,
  type Table,
} from '../../tasks/files/table.ts';
import type { ProtocolId, Question, WrongChain } from '../problem.ts';

export interface RowOptions {
  /** Unless given, the columns and the answers show it. */
  protocol?: ProtocolId;
  /** For corruption by rule; 0 unless given. */
  seed?: number;
  decimal?: DecimalMark;
}

export interface RowProblem extends Omit<Question, 'id' | 'pattern'> {
  wrongChains: WrongChain[];
  /** Why there is no wrong chain, where it is not just blank. Follows "3 rows". */
  lack?: string;
}

/** How the rows of one table become problems. */
export interface Layout {
  protocol: ProtocolId;
  /** What was assumed or left out. */
  notes: string[];
  /** Whether a row is one of the problems at all. Every row is, unless this is given. */
  takes?(row: Row): boolean;
  /** Throws `BadRow`. */
  read(row: Row): RowProblem;
}

/** The headers that each role goes by, likeliest first, as `keyOf` writes them. */
const NAMES = {
  wrongChain:
    'messycot wrongcot messychainofthought wrongchainofthought wrongchain wrongreasoning wrongsolution wrongworking wrongsteps incorrectchainofthought incorrectchain incorrectreasoning incorrectsolution adversarialcot plantedchain',
  rightChain:
    'originalcot correctchainofthought rightchainofthought correctcot rightcot cleancot rightchain correctchain cleanchain rightreasoning correctreasoning rightsolution correctsolution rightworking correctworking cot solution',
  wrongAnswer: 'messyanswer wronganswer adversarialanswer incorrectanswer plantedanswer',
  kind: 'kind kindofmistake mistakekind mistaketype typeofmistake errortype errorkind',
};

export type ChainColumns = Record<keyof typeof NAMES, string | undefined>;

export function chainColumns(table: Table, taken?: string): ChainColumns {
  const find = (names: string): string | undefined => columnOf(table, names, taken);
  return {
    wrongChain: find(NAMES.wrongChain),
    rightChain: find(NAMES.rightChain),
    wrongAnswer: find(NAMES.wrongAnswer),
    kind: find(NAMES.kind),
  };
}

/** The likeliest column that goes by one of `names`. */
export function columnOf(table: Table, names: string, taken?: string): string | undefined {
  const column = columnsNamed(names, table.columns).find((each) => each !== taken);
  if (!table.columns.some((each) => each.startsWith(`${column} (column `))) return column;
  throw badInput(`${table.name} has two columns named ${quote(column!)}. Rename or remove one.`);
}

/** Blank where there is no such column. A list is a chain's steps. */
export function textIn({ cells }: Row, column: string | undefined): string {
  if (column === undefined) return '';
  const cell = cells.get(column);
  refuseSheetError(cell, column);
  return [cell].flat().map(cellText).join('\n').trim();
}

/** Says which column plays each role. */
export function describeColumns(roles: Record<string, string | undefined>): string {
  const parts = Object.entries(roles).flatMap(([role, column]) =>
    column === undefined ? [] : `${role} from ${quote(column)}`,
  );
  return `Columns: ${parts.join(', ')}.`;
}
