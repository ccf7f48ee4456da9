import { fencedBlocks } from '../fences.ts';

export interface Statement {
  text: string;
  /** The text in lower case, with its strings, quoted names and comments blanked. */
  bare: string;
  start: number;
  /** Where its block or paragraph begins. */
  shownAt: number;
}

const QUOTED = /(['"`])[^]*?(?:\1|$)|\[[^\]]*(?:\]|$)|--.*|\/\*[^]*?(?:\*\/|$)/g;
// Outside a fence, only capitals or a semicolon tell SQL from "Select a file from the list".
const UNFENCED = /^(?:SELECT\s|WITH \w+ AS\b|select\s(?=[^\n]{0,500};))/gm;
const PROSE_RESUMES = /;|\n[ \t]*\n|\n(?=[A-Z][a-z]+[ :])|\.(?=\s|$)|$/;
const TABLE = /\bcreate\s+table\s+(?:if not exists\s+)?[\w"`[\]]+\s*\(/gi;
const LONGEST_STATEMENT = 20_000;
const MOST_PIECES = 200;

/** The statements in an answer's SQL blocks; where it has no block, the queries that open a line. */
export function statementsIn(answer: string): Statement[] {
  const blocks = fencedBlocks(answer);
  if (blocks.length === 0) return unfencedIn(answer);
  return blocks
    .filter(({ language, code }) =>
      language ? /^sql(?:ite3?)?$/.test(language) : /^\s*(?:SELECT|CREATE TABLE)\s/.test(code),
    )
    .filter(({ closed }) => closed)
    .flatMap(({ code, start, fenceStart }) => split(code, start, fenceStart));
}

function unfencedIn(answer: string): Statement[] {
  let reached = 0;
  return startsOf(UNFENCED, answer).flatMap((start) => {
    if (start < reached) return [];
    const rest = answer.slice(start, start + LONGEST_STATEMENT);
    reached = start + blanked(rest).search(PROSE_RESUMES);
    const query = answer.slice(start, reached);
    return /\sFROM\s/.test(query) || answer[reached] === ';' ? split(query, start, start) : [];
  });
}

/** Each CREATE TABLE with a list of columns, wherever it stands. None of them can run for long. */
export function tablesIn(text: string): string[] {
  return startsOf(TABLE, text).map((start) => {
    const rest = text.slice(start, start + LONGEST_STATEMENT);
    let depth = 0;
    for (const { 0: mark, index } of blanked(rest).matchAll(/[();]/g)) {
      depth += mark === '(' ? 1 : -1;
      if (mark === ';') return rest.slice(0, index);
      if (depth === 0) return rest.slice(0, index + 1);
    }
    return rest;
  });
}

function startsOf(pattern: RegExp, text: string): number[] {
  return Array.from(text.matchAll(pattern), ({ index }) => index).slice(0, MOST_PIECES);
}

function blanked(sql: string): string {
  return sql.replace(QUOTED, (part) => (/^[-/]/.test(part) ? ' ' : '_').repeat(part.length));
}

function split(sql: string, offset: number, shownAt: number): Statement[] {
  return Array.from(blanked(sql).matchAll(/[^;\s][^;]*/g), ({ 0: found, index }) => {
    const bare = found.trimEnd();
    const text = sql.slice(index, index + bare.length);
    return { text, bare: bare.toLowerCase(), start: offset + index, shownAt };
  }).filter(({ text }) => text.length < LONGEST_STATEMENT);
}
