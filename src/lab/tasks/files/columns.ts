// The roles that a column can have, and how its header shows its role or its language.
import type { ScorerId } from '../task.ts';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** What each column means. It is plain data, which the user can see and change. */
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
  /** If null, the mark is inferred from the answers. */
  decimal: DecimalMark | null;
}

/** The headers that each role goes by, likeliest first, as `keyOf` writes them. */
const NAMES = {
  input:
    'question questiontext instruction prompt problem input inputs text review sentence source src query q messages frage pregunta',
  context: 'body context passage story code',
  target:
    'target targets correctanswer expectedanswer goldanswer finalanswer answeraliases answer answers answerstext answerkey ideal expected expectedoutput gold groundtruth solution antwort respuesta réponse a label sentiment reference references translation tgt output response completion query sql class',
  choices: 'choices choicestext options',
  id: 'id uniqueid questionid sampleid',
  database: 'dbid database db',
  language: 'targetlanguage language lang',
};
type Role = keyof typeof NAMES;

const KNOWN = new Set([NAMES.input, NAMES.target].join(' ').split(' '));

/** A header without its letter case, spacing and punctuation. "Question #" is "Question No". */
export function keyOf(header: string): string {
  return header
    .normalize()
    .toLowerCase()
    .replace(/[#№]\)?$/, 'no')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function isKnownHeader(header: string): boolean {
  return KNOWN.has(keyOf(header));
}

/** The columns that could play a role, likeliest first: "Answer" comes before "Answer?". */
export function columnsFor(role: Role, columns: readonly string[]): string[] {
  return columnsNamed(NAMES[role], columns);
}

/** The columns that have one of `names`, which are separated by spaces. */
export function columnsNamed(names: string, columns: readonly string[]): string[] {
  const isAdorned = (column: string): number => Number(column.toLowerCase() !== keyOf(column));
  const ranked = columns.toSorted((a, b) => isAdorned(a) - isAdorned(b));
  const keys = ranked.map(keyOf);
  return names.split(' ').flatMap((name) => ranked.filter((_, i) => keys[i] === name));
}

/** Columns that each hold one option, in order: "A" ..., "Option 1" ... or "choice_a" ... */
export function optionColumns(columns: readonly string[]): string[] {
  const matching = (pattern: RegExp): string[] =>
    columns
      .filter((name) => pattern.test(keyOf(name)))
      .sort((a, b) => keyOf(a).localeCompare(keyOf(b), 'en', { numeric: true }));
  const answers = matching(/^answer(option|choice)?([a-j]|\d+)$/);
  // "Answer 1" ... are options only from the first on, and where another column gives the key.
  const areOptions =
    /[a01]$/.test(keyOf(answers[0] ?? '')) && columnsFor('target', columns).length > 0;
  const kinds = [
    matching(/^(option|choice)([a-j]|\d+)$/),
    areOptions ? answers : [],
    matching(/^[a-j]$/),
  ];
  return kinds.find((options) => options.length >= 2) ?? [];
}

/** A list counts its options from 0. Columns count from 1, unless their headers start at 0. */
export function firstOptionNumber(choices: readonly string[]): 0 | 1 {
  return choices.length > 1 && !keyOf(choices[0]).endsWith('0') ? 1 : 0;
}

const LANGUAGE_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const CODE = /^(?:sentence_)?([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}))?$/i;
// Each is also the code of a language, but in a file's name it hardly ever means that.
const NOT_LANGUAGES = new Set(['src', 'ref', 'tgt', 'dev', 'txt', 'new', 'raw']);

/** Gives "German" for "de", "deu", "de-AT" or "deu_Latn". */
export function languageOfCode(code: string): string | undefined {
  const language = CODE.exec(code)?.[1].toLowerCase();
  return language && !NOT_LANGUAGES.has(language) ? LANGUAGE_NAMES.of(language) : undefined;
}

/** The language in a name such as "news-ref.deu.txt", "train.de" and "deu_Latn.devtest". */
export function languageOfFile(path: string): string | undefined {
  const parts = path.slice(path.lastIndexOf('/') + 1).split('.');
  return parts.map(languageOfCode).findLast(Boolean);
}

/** The language of "translation.de", "de" or "German". */
export function languageOfColumn(column: string): string | undefined {
  const name = column.replace(/^translation\./i, '');
  // Alone, these two head a column of row numbers, not of Indonesian or Norwegian.
  if (/^(id|no)$/i.test(column)) return undefined;
  return languageOfCode(name) ?? namesInEnglish().get(name.toLowerCase());
}

let byName: Map<string, string> | undefined;

function namesInEnglish(): Map<string, string> {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  return (byName ??= new Map(
    letters
      .flatMap((first) => letters.flatMap((second) => LANGUAGE_NAMES.of(first + second) ?? []))
      .map((name) => [name.toLowerCase(), name]),
  ));
}
