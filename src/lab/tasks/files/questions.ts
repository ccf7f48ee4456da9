// Applies a mapping to a table, which gives the items and a report on each row that gave none.
import { badInput } from '../../../engine/fault.ts';
import { plural } from '../../../reflection/text/words.ts';
import type { SqlDatabase } from '../../../reflection/tools/sql.ts';
import { hasAmbiguousDate } from '../scorers/names.ts';
import type { Item, ItemSet } from '../task.ts';
import { createAnswerReader, looksNumeric } from './answers.ts';
import { columnsFor, keyOf, languageOfCode, type Mapping } from './columns.ts';
import {
  BadRow,
  cellMessages,
  cellText,
  checkSheetError,
  describeProblem,
  problemAt,
  quote,
  quoteAll,
  truncateList,
  type Problem,
  type Row,
  type Table,
} from './table.ts';

/** A sign that a row is the spreadsheet's work, and not what its author typed. */
interface Artefact {
  message: string;
  /** False where the author may well have meant it, so that the row is kept. */
  isLeftOut: boolean;
}

const TOTAL =
  /^(?:(?:grand|sub|running|overall)[ -]?)?(?:totals?|totale|totaal|sum|summe|suma|somme|gesamt(?:summe)?|average|avg|mean|median|overall|count|合計|合计|итого)(?: (?:of )?(?:all )?(?:marks|points|scores?|questions|answers|general|général))?(?: \([^()]*\))? ?[:=.]?$/i;

const MONTH =
  '(?:jan|feb|fév|m[aä]r|mrz|a[pbv]r|ma[yi]|ju[nl]|jui|aug|aoû|ago|sep|o[ck]t|nov|d[eé][cz]|ene|dic)';
// A spreadsheet turns 1/2, 3-4 or 1/50 into such a date. A person would write "2 January".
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

export interface Questions {
  /** Every question that was read. */
  listed: Item[];
  /** The questions that can be run: all but the SQL questions whose database is missing. */
  set: ItemSet;
  /** Every row that gave no question, in the order of the file. */
  problems: Problem[];
  notices: string[];
}

// Inspect runs samples in containers; these fields say how, and mean nothing here.
const INSPECT_ONLY = ['sandbox', 'files', 'setup', 'checkpoint'];

export function applyMapping(
  table: Table,
  mapping: Mapping,
  databases: SqlDatabase[] = [],
): Questions {
  const { input, target } = mapping;
  if (input.length === 0 || !target) throw mappingError(table, input.length === 0);
  const answers = createAnswerReader(table, { ...mapping, target });
  const readSetting = createSettingReader(table, mapping, databases);
  const problems = [...table.problems];
  const listed: Item[] = [];
  const ids = new Set<string>();
  const artefacts: string[] = [];
  for (const [index, row] of table.rows.entries()) {
    try {
      for (const column of [...input, target]) checkSheetError(row.cells.get(column), column);
      const question = readQuestion(row, input);
      const artefact =
        checksArtefacts(mapping) && artefactIn(question.input, row.cells.get(target));
      if (artefact) {
        const fate = artefact.isLeftOut ? 'This row is left out.' : 'Check this row.';
        artefacts.push(describeProblem(problemAt(row, `${fate} ${artefact.message}`)));
        if (artefact.isLeftOut) continue;
      }
      const answer = answers.read(row, question.input);
      let id = cellText(mapping.id && row.cells.get(mapping.id)) || `${index + 1}`;
      while (ids.has(id)) id = `${id}-${index + 1}`;
      ids.add(id);
      listed.push({ id, ...question, ...answer, ...readSetting(row) });
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      problems.push(problemAt(row, error.message));
    }
  }
  problems.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  const notices = [
    ...table.notices,
    ...answers.notices,
    ...truncateList(artefacts),
    ...ignoredFields(table),
  ];
  if (mapping.scorer === 'translation' && listed.some(({ language }) => !language)) {
    notices.push('The language to translate into is not known. Name it (--language).');
  }
  const set = mapping.scorer === 'sql' ? runnable(listed, databases, notices) : undefined;
  return { listed, set: set ?? { items: listed, databases: [] }, problems, notices };
}

/** Reviews and translations are not checked, since they may well be "Average" or a date. */
function checksArtefacts({ scorer, labels }: Mapping): boolean {
  return scorer !== 'translation' && labels.length === 0;
}

function mappingError({ name, columns, separator, problems }: Table, lacksInput: boolean): Error {
  if (columns.length === 0 && problems.length > 0) {
    return badInput(
      `${name} has no row that can be read. On ${problems[0].where}: ${problems[0].message}`,
    );
  }
  if (columns.length === 1 && separator) {
    return badInput(
      `${name} has only one column, ${quote(columns[0])}. Part questions from answers with a ` +
        'comma, semicolon or tab, or add the file of its translations (--reference).',
    );
  }
  const headerless = separator ? ', or say that the file has no header (--no-header)' : '';
  return badInput(
    `It is not clear which column of ${name} holds the ${lacksInput ? 'questions' : 'answers'}. ` +
      `Choose from ${quoteAll(columns)} (--input, --target)${headerless}.`,
  );
}

export function readQuestion({ cells }: Row, columns: string[]): Pick<Item, 'input' | 'history'> {
  const main = columnsFor('input', columns)[0] ?? columns[columns.length - 1];
  const messages = cellMessages(cells.get(main));
  const history = messages?.slice(0, -1) ?? [];
  const asked = cellText(messages?.at(-1)?.content ?? cells.get(main));
  if (!asked) throw new BadRow(`The question (${quote(main)}) is missing.`);
  const parts = columns.map((column) => (column === main ? asked : cellText(cells.get(column))));
  // SVAMP's body breaks off in the middle of the sentence that its question ends.
  const input = parts.filter(Boolean).join(keyOf(columns[0]) === 'body' ? ' ' : '\n\n');
  return history.length > 0 ? { input, history } : { input };
}

function createSettingReader(
  table: Table,
  mapping: Mapping,
  databases: SqlDatabase[],
): (row: Row) => Pick<Item, 'database' | 'language'> {
  const [languageColumn] = columnsFor('language', table.columns);
  const onlyDatabase = databases.length === 1 ? databases[0].name : '';
  return ({ cells }) => {
    if (mapping.scorer === 'sql') {
      const database = cellText(mapping.database && cells.get(mapping.database)) || onlyDatabase;
      return database ? { database } : {};
    }
    const language = mapping.language ?? cellText(cells.get(languageColumn));
    if (mapping.scorer !== 'translation' || !language) return {};
    return { language: languageOfCode(language) ?? language };
  };
}

function ignoredFields({ columns }: Table): string[] {
  const fields = INSPECT_ONLY.filter((field) => columns.some((c) => c.split('.')[0] === field));
  return fields.length > 0 ? [`These Inspect fields are ignored: ${fields.join(', ')}.`] : [];
}

function runnable(listed: Item[], databases: SqlDatabase[], notices: string[]): ItemSet {
  const given = new Set<string | undefined>(databases.map(({ name }) => name));
  const items = listed.filter(({ database }) => given.has(database));
  const wanted = new Set(listed.map(({ database }) => database));
  if (items.length < listed.length) {
    const missing = [...wanted].flatMap((name) => (name && !given.has(name) ? [name] : []));
    const which = missing.length > 0 ? ` (${quoteAll(missing)})` : '';
    notices.push(
      `${plural(listed.length - items.length, 'question')} of ${listed.length.toLocaleString('en')} ` +
        `cannot be run for want of a database${which}. Add the databases (--databases).`,
    );
  }
  return { items, databases: databases.filter(({ name }) => wanted.has(name)) };
}
