// Guesses which column holds what, and which scorer suits the answers.
import { badInput } from '../../../engine/fault.ts';
import { isQuery } from '../../../reflection/tools/sql.ts';
import { kindOf, type Kind } from '../scorers/mixed.ts';
import type { ScorerId } from '../task.ts';
import {
  finalAnswer,
  isCommonLabel,
  isLetter,
  labelInFull,
  labelsAmong,
  looksNumeric,
  MAX_LABELS,
  optionsWithin,
  SENTIMENTS,
  splitUnit,
} from './answers.ts';
import {
  columnsFor,
  keyOf,
  languageOfCode,
  languageOfColumn,
  optionColumns,
  type Mapping,
} from './columns.ts';
import { cellList, cellText, quote, quoteAll, type Table } from './table.ts';

const SAMPLE_ROWS = 1000;
// Answers are labels if there are few of them and each comes up this often.
const FEW_LABELS = { max: 20, uses: 4 };
const MAX_NAME_WORDS = 5;
const UNDECIDED = /^(?:maybe|neutral|mixed|unknown)$/i;
// A formula has no words, and the symbolic scorer would hold a reply to their very spelling.
const WORDS = /^\p{L}[\p{L} .'’/-]*\p{L}{2}|^n\/a$/iu;

/** The kind of an answer that may still be a spreadsheet's number, such as "2,5" or "(7)". */
function kindIn(answer: string): Kind {
  if (answer.includes('\\frac')) return 'maths';
  return looksNumeric(splitUnit(answer).number) ? 'number' : kindOf(answer);
}

/** The one scorer that suits every row, or else `mixed`, which scores each by its own kind. */
function guessScorer(table: Table, mapping: Omit<Mapping, 'scorer'>): ScorerId {
  const { input, target } = mapping;
  if (!target) return 'exact';
  // Spread over the whole file, which may be sorted by its answers.
  const step = Math.ceil(table.rows.length / SAMPLE_ROWS);
  const rows = table.rows.filter((_, index) => index % step === 0);
  const lists = rows.map(({ cells }) => cellList(cells.get(target), table).map(finalAnswer));
  const answers = lists.flat();
  const share = (test: (answer: string) => boolean): number =>
    answers.filter(test).length / answers.length;
  const headers = [...input, target].map(keyOf).join(' ');

  if (share((answer) => isQuery(answer) && /\sfrom\s/i.test(answer)) > 0.5) return 'sql';
  if (mapping.database && share(isQuery) > 0.5) return 'sql';
  if (mapping.language || isTranslation(headers, table)) return 'translation';
  if (share((answer) => /^\[?\s*\{.*"kind"/s.test(answer)) > 0.5) return 'constraints';
  if (mapping.labels.length > 0) return 'label';

  // One odd row is enough to make a file mixed, so from here on every row counts.
  const allAnswers = table.rows.map(({ cells }) =>
    cellList(cells.get(target), table).map(finalAnswer),
  );
  const sorts = table.rows.flatMap(({ cells }, index) => {
    const [answer] = allAnswers[index];
    if (answer === undefined) return [];
    const listsOptions = optionsWithin(cellText(cells.get(input.at(-1)!)), answer).length > 0;
    const hasOwn = mapping.choices.some((column) => cellList(cells.get(column), table).length > 0);
    if (hasOwn || (listsOptions && isLetter(answer))) return 'choice';
    return listsOptions || isLetter(answer) ? 'either' : 'open';
  });
  const choices = sorts.filter((sort) => sort === 'choice').length;
  if (choices > 0) return choices > sorts.length / 2 && !sorts.includes('open') ? 'label' : 'mixed';

  const kinds = new Map([...new Set(allAnswers.flat())].map((answer) => [answer, kindIn(answer)]));
  const shareOf = (kind: Kind): number => share((answer) => kinds.get(answer) === kind);
  const areAll = (...allowed: Kind[]): boolean =>
    [...kinds.values()].every((kind) => allowed.includes(kind));
  const hasWords = [...kinds].some(
    ([answer, kind]) =>
      kind === 'truth' || kind === 'time' || (kind === 'name' && WORDS.test(answer)),
  );
  const isNamedLabel = /^(label|sentiment|class)$/.test(keyOf(target));
  const labels = labelsAmong(answers).size;
  if (isNamedLabel && labels < answers.length && labels <= MAX_LABELS) return 'label';
  if (shareOf('maths') > 0.05 && !hasWords) return 'symbolic';
  if (areAll('number')) return 'number';
  if (shareOf('number') + shareOf('maths') > 0.5) return 'mixed';
  // Lists name the aliases that are accepted.
  if (lists.filter((list) => list.length > 1).length > lists.length / 4) return 'aliases';
  if (shareOf('marks') > 0.5) return 'exact';
  const areFew = labels <= Math.min(FEW_LABELS.max, answers.length / FEW_LABELS.uses);
  const areVerdicts = [...kinds.keys()].every((one) => isCommonLabel(one) || UNDECIDED.test(one));
  // A name that comes up once among many a yes and no is an answer, not a third label.
  const hasStray = (): boolean =>
    [...kinds.keys()].some(
      (one) => !isCommonLabel(one) && answers.indexOf(one) === answers.lastIndexOf(one),
    );
  if (areVerdicts || (areFew && labels > 1 && !(shareOf('truth') > 0 && hasStray())))
    return 'label';
  if (!areAll('name', 'marks', 'maths')) return 'mixed';
  const isName = (answer: string): boolean =>
    answer.split(' ', MAX_NAME_WORDS + 1).length <= MAX_NAME_WORDS;
  if (share(isName) <= 0.5) return 'exact';
  return areAll('name') ? 'aliases' : 'mixed';
}

function isTranslation(headers: string, table: Table): boolean {
  if (/^(source|src) (reference|references|tgt)$| translation$/.test(headers)) return true;
  return headers === 'source target' && columnsFor('language', table.columns).length > 0;
}

/** Keeps what the user has `chosen`, and guesses the rest to suit it. */
export function guessMapping(table: Table, chosen: Partial<Mapping> = {}): Mapping {
  const named = (name: string): string => findColumn(table, name);
  const single = (role: 'id' | 'database'): string | null => {
    const name = chosen[role];
    return name === undefined ? (columnsFor(role, table.columns)[0] ?? null) : name && named(name);
  };
  const asked = chosen.language && (languageOfCode(chosen.language) ?? chosen.language);
  const choices = chosen.choices?.map(named) ?? guessChoices(table.columns);
  const used = [...choices, ...questionNumbers(table)];
  const { input, target } = guessQuestionAndAnswer(
    table.columns.filter((column) => !used.includes(column)),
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
  const target = chosen.target ?? bestColumn('target', without(input));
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
  const question = bestColumn('input', columns);
  if (!question) return [];
  // An instruction is followed by the text that it applies to, as in Alpaca's files.
  const applied = keyOf(question) === 'instruction' && columns.find((c) => keyOf(c) === 'input');
  return [...columnsFor('context', columns).slice(0, 1), question, ...(applied ? [applied] : [])];
}

/** The likeliest column, unless a second has the very same header. */
function bestColumn(role: 'input' | 'target', columns: string[]): string | null {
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
