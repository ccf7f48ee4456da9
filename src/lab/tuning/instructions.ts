import Papa from 'papaparse';
import { badInput } from '../../engine/fault.ts';
import { decodeText } from '../../reflection/text/decode.ts';
import { BULLET, isFence } from '../../reflection/text/markup.ts';
import { plural } from '../../reflection/text/words.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import { columnsFor, keyOf, type Mapping } from '../tasks/files/columns.ts';
import { guessMapping } from '../tasks/files/mapping.ts';
import { applyMapping, readQuestion } from '../tasks/files/questions.ts';
import { readTable, type ReadOptions } from '../tasks/files/read.ts';
import {
  atLine,
  BadRow,
  cellText,
  checkCount,
  checkSheetError,
  checkSize,
  describeProblem,
  linesOf,
  problemAt,
  quoteAll,
  type Row,
  type SourceFile,
  type Table,
} from '../tasks/files/table.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import type { Instruction } from './build.ts';
import { idOf, turnsOf } from './row.ts';

/** A file's answers are targets to score against, drafts to improve on, or ignored. */
export const ANSWER_USES = ['targets', 'drafts', 'ignore'] as const;
export type AnswerUse = (typeof ANSWER_USES)[number];

export interface InstructionChoices extends Partial<Pick<Mapping, 'input' | 'target' | 'scorer'>> {
  answers?: AnswerUse;
}

export interface InstructionsRead {
  instructions: Instruction[];
  mapping: Mapping;
  answers: AnswerUse;
  /** One message for each row that gave no instruction. */
  problems: string[];
  notices: string[];
}

const HEADER_WITHIN = 30;
// In a data set for tuning, such as Alpaca, these hold an answer that someone once wrote.
const WRITTEN_ANSWER = /^(output|response|completion)$/;
// A list that is pasted from a chatbot or kept in Markdown comes with these.
const HEADING_OR_RULE = /^\s*(#+\s|[-*_=]{3,}\s*$)/;
// Unlike a list in a reply, one in a file may run past 999.
const LIST_MARK = new RegExp(String.raw`^\s*(?:${BULLET}|\d+[.)])\s+`);

/** Any file of questions, with or without answers, or plain text with one instruction a line. */
export async function readInstructionTable(
  file: SourceFile,
  options?: ReadOptions,
): Promise<Table> {
  checkSize(file.name, file.bytes.length);
  const text = (): Promise<string> => decodeText(file.name, file.bytes);
  if (/\.(txt|md)$/i.test(file.name)) return oneColumn(file.name, linesOf(await text()));
  const table = await readTable([file], options);
  if (
    !table.separator ||
    table.isSheet ||
    (table.columns.length > 1 && guessMapping(table).input.length > 0)
  ) {
    return table;
  }
  // With a single column, a comma is part of the instruction.
  const lines = [...quotedLines(await text())];
  return headerIn(lines) < 0 ? table : oneColumn(file.name, lines);
}

function* quotedLines(text: string): Generator<[number, string]> {
  let line = 1;
  for (const [field] of Papa.parse<string[]>(text, { delimiter: '\x1f', newline: '\n' }).data) {
    yield [line, field];
    line += field.split('\n').length;
  }
}

function headerIn(lines: [number, string][]): number {
  return lines
    .slice(0, HEADER_WITHIN)
    .findIndex(([, text]) => /^(instruction|prompt|question|input)s?:?$/i.test(text.trim()));
}

function oneColumn(name: string, lines: Iterable<[number, string]>): Table {
  const filled: [number, string][] = [];
  for (const line of lines) {
    if (line[1].trim() && !isFence(line[1])) checkCount(name, 'rows', filled.push(line));
  }
  const start = headerIn(filled);
  const body = filled.slice(start + 1);
  const asked = body.filter(([, text]) => text.includes('\n') || !HEADING_OR_RULE.test(text));
  if (asked.length === 0) throw badInput(`${name} has no instructions. Write one on each line.`);
  const isList = asked.every(([, text]) => LIST_MARK.test(text));
  const rows = asked.map(([line, text]) => ({
    ...atLine(name, line),
    cells: new Map([['instruction', isList ? text.replace(LIST_MARK, '') : text]]),
  }));
  const headings = body.length - asked.length;
  const notices = [
    ...(start > 0 ? [`${plural(start, 'line')} above the header left out.`] : []),
    ...(headings > 0 ? [`${plural(headings, 'line')} left out as a heading or a rule.`] : []),
  ];
  return { name, columns: ['instruction'], rows, problems: [], notices };
}

export async function instructionsIn(
  table: Table,
  { answers: asked, ...chosen }: InstructionChoices,
  sql: SqlSandbox,
): Promise<InstructionsRead> {
  const mapping = mappingOf(table, chosen);
  const { target, scorer } = mapping;
  const isWritten = target && !chosen.scorer && WRITTEN_ANSWER.test(keyOf(target));
  const answers = target ? (asked ?? (isWritten ? 'drafts' : 'targets')) : 'ignore';
  if (answers === 'targets' && scorer === 'sql') {
    throw badInput(
      'SQL answers are marked in their databases. Run the file as an experiment and build from that, or ignore its answers (--answers ignore).',
    );
  }
  const answerIn = ({ cells }: Row): string => cellText(target && cells.get(target));
  const marked = new Set(answers === 'targets' ? table.rows.filter(answerIn) : []);
  const questions =
    marked.size > 0 ? applyMapping({ ...table, rows: [...marked] }, mapping) : undefined;
  const problems = (questions ?? table).problems.map(describeProblem);
  const found: Omit<Instruction, 'id'>[] = [];

  for (const item of questions?.listed ?? []) {
    const problem = await findScorer(scorer).validateItem(item, { databases: [], sql });
    if (problem) problems.push(`${table.name}, item ${item.id}: ${problem}`);
    else found.push({ prompt: findScorer(scorer).prompt(item, []), known: { item, scorer } });
  }
  for (const row of table.rows.filter((each) => !marked.has(each))) {
    try {
      const draft = answers === 'drafts' && answerIn(row);
      const used = draft ? [...mapping.input, target!] : mapping.input;
      for (const column of used) checkSheetError(row.cells.get(column), column);
      const { input, history = [] } = readQuestion(row, mapping.input);
      if (isFence(input)) continue;
      found.push({
        prompt: [...history, { role: 'user', content: input }],
        ...(draft && { draft }),
      });
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      problems.push(describeProblem(problemAt(row, error.message)));
    }
  }

  const byId = new Map(found.map((one) => [idOf([turnsOf(one.prompt), one.draft ?? null]), one]));
  const repeats = found.length - byId.size;
  const notices = [
    ...(questions ?? table).notices,
    ...(repeats > 0 ? [`${plural(repeats, 'repeated instruction')} left out.`] : []),
  ];
  const instructions = [...byId].map(([id, one]) => ({ id, ...one }));
  return { instructions, mapping, answers, problems, notices };
}

function mappingOf(table: Table, chosen: Partial<Mapping>): Mapping {
  const { name, columns, separator } = table;
  // A lone column of text that has no known name may be a first instruction, taken for a header.
  const isLone = columns.length === 1 && (!separator || columns[0] === '1');
  const plurals = columns.filter((one) => columnsFor('input', [one.replace(/s$/i, '')]).length > 0);
  const guessed = guessMapping(table, chosen);
  if (guessed.input.length > 0) return guessed;
  if (isLone || plurals.length === 1) {
    return guessMapping(table, { ...chosen, input: isLone ? columns : plurals });
  }
  throw badInput(
    `It is not clear which column of ${name} holds the instructions. Choose from ${quoteAll(columns)} (--input), head one "instruction", or save plain lines as a .txt file.`,
  );
}
