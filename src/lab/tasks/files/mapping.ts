import type { ScorerId } from '../task.ts';
import { badInput } from '../../../engine/fault.ts';
import { cellList, cellText } from './cells.ts';
import { labelInFull, SENTIMENTS } from './choices.ts';
import { columnsFor, keyOf, optionColumns } from './columns.ts';
import { guessScorer } from './guess-scorer.ts';
import { languageOfCode, languageOfColumn } from './languages.ts';
import type { DecimalMark } from './numbers.ts';
import { quote, quoteAll, type Table } from './table.ts';

/** What each column means. Plain data, for a person to see and change. */
export interface Mapping {
  /** The columns that make up the question, in order. Empty if none was recognised. */
  input: string[];
  target: string | null;
  /** One column of lists, or a column for each option. */
  choices: string[];
  id: string | null;
  database: string | null;
  scorer: ScorerId;
  /** For translation: the language of the answers, where no column gives it. */
  language: string | null;
  /** The names of the classes 0, 1 ..., where the answers are such numbers. */
  labels: string[];
  /** Null lets the answers show it. */
  decimal: DecimalMark | null;
}

/** Keeps what the person has `chosen`, and guesses the rest to suit it. */
export function guessMapping(table: Table, chosen: Partial<Mapping> = {}): Mapping {
  const named = (name: string): string => findColumn(table, name);
  const single = (role: 'id' | 'database'): string | null => {
    const name = chosen[role];
    return name === undefined ? (columnsFor(role, table.columns)[0] ?? null) : name && named(name);
  };
  const asked = chosen.language && (languageOfCode(chosen.language) ?? chosen.language);
  const choices = chosen.choices?.map(named) ?? guessChoices(table.columns);
  const spent = [...choices, ...questionNumbers(table)];
  const { input, target } = guessQuestionAndAnswer(
    table.columns.filter((column) => !spent.includes(column)),
    { input: chosen.input?.map(named), target: chosen.target && named(chosen.target) },
    asked,
  );
  const isPair = target && input.length === 1 && languageOfColumn(input[0]);
  const columns = {
    input,
    target,
    choices,
    id: single('id'),
    database: single('database'),
    language: asked || table.language || (isPair && languageOfColumn(target)) || null,
    labels: chosen.labels ?? guessLabels(table, input, target),
    decimal: chosen.decimal ?? null,
  };
  return { ...columns, scorer: chosen.scorer ?? guessScorer(table, columns) };
}

function findColumn({ name: file, columns }: Table, name: string): string {
  const column = columns.includes(name) ? name : columns.find((one) => keyOf(one) === keyOf(name));
  if (column !== undefined) return column;
  throw badInput(`${file} has no column ${quote(name)}. Choose from ${quoteAll(columns)}.`);
}

function guessChoices(columns: string[]): string[] {
  const lists = columnsFor('choices', columns).slice(0, 1);
  return lists.length > 0 ? lists : optionColumns(columns);
}

/** A "Question" column that only numbers the rows, beside another that could hold their text. */
function questionNumbers({ columns, rows }: Table): string[] {
  const [best, next] = columnsFor('input', columns);
  const counts = rows.every(({ cells }) => /^(q ?)?\d*[.)]?$/i.test(cellText(cells.get(best))));
  return next && counts && /^q(uestion)?$/.test(keyOf(best)) ? [best] : [];
}

function guessQuestionAndAnswer(
  columns: string[],
  chosen: Partial<Pick<Mapping, 'input' | 'target'>>,
  language: string | null | undefined,
): Pick<Mapping, 'input' | 'target'> {
  const without = (taken: (string | null | undefined)[]): string[] =>
    columns.filter((column) => !taken.includes(column));
  const input = chosen.input ?? guessInput(without([chosen.target]));
  const target = chosen.target ?? unrivalled('target', without(input));
  if (input.length > 0 && target) return { input, target };

  const texts = without([...input, target]).filter(languageOfColumn);
  const inLanguage = (name: string): string | undefined =>
    texts.find((column) => keyOf(languageOfColumn(column) ?? '') === keyOf(name));
  const into = target ?? (language ? inLanguage(language) : undefined);
  const sources = [inLanguage('English') ?? [], texts].flat().filter((column) => column !== into);
  const source = input.length > 0 ? input : sources.slice(0, 1);
  const others = texts.filter((column) => !source.includes(column));
  return { input: source, target: into ?? (others.length === 1 && !language ? others[0] : null) };
}

function guessInput(columns: string[]): string[] {
  const question = unrivalled('input', columns);
  if (!question) return [];
  // An instruction is followed by the text that it applies to, as in Alpaca's files.
  const applied = keyOf(question) === 'instruction' && columns.find((c) => keyOf(c) === 'input');
  return [...columnsFor('context', columns).slice(0, 1), question, ...(applied ? [applied] : [])];
}

/** The likeliest column, unless a second has the very same header. */
function unrivalled(role: 'input' | 'target', columns: string[]): string | null {
  const [best] = columnsFor(role, columns);
  if (best === undefined) return null;
  return columns.some((column) => column.startsWith(`${best} (column `)) ? null : best;
}

function guessLabels(table: Table, input: string[], target: string | null): string[] {
  if (!target) return [];
  const named = table.labels?.get(target);
  if (named) return named.map(labelInFull);
  const headers = [...input, target].map(keyOf).join(' ');
  const isBinary = table.rows.every(({ cells }) =>
    cellList(cells.get(target), table).every((answer) => answer === '0' || answer === '1'),
  );
  return isBinary && /^(text|review|sentence) label$| sentiment$/.test(headers) ? SENTIMENTS : [];
}
