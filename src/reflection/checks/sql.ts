import { fencedBlocks } from '../text/markup.ts';
import { codeOf } from '../tools/sql.ts';
import type { Finding } from '../trace.ts';
import type { Subject, TrySql } from './check.ts';
import { isShownAsBroken } from './code.ts';

interface Statement {
  text: string;
  /** The text in lower case, with its strings, quoted names and comments blanked. */
  bare: string;
  start: number;
  /** Where its block or paragraph begins. */
  shownAt: number;
}

const MAX_STATEMENTS = 20;

const MAX_STATEMENT_LENGTH = 20_000;
const MAX_PIECES = 200;

// Outside a fence, only capitals or a semicolon tell SQL from "Select a file from the list".
const UNFENCED = /^(?:SELECT\s|WITH \w+ AS\b|select\s(?=[^\n]{0,500};))/gm;
const PROSE_RESUMES = /;|\n[ \t]*\n|\n(?=[A-Z][a-z]+[ :])|\.(?=\s|$)|$/;
const TABLE = /\bcreate\s+table\s+(?:if not exists\s+)?[\w"`[\]]+\s*\(/gi;

const OTHER_DATABASE =
  /\b(?:postgres(?:ql)?|psql|mysql|mariadb|oracle|sql server|mssql|t-?sql|pl\/(?:pg)?sql|bigquery|snowflake|redshift|duckdb|clickhouse|spark|hive|presto|trino|db2|ms access|teradata|cassandra)\b/i;
const OTHER_DIALECT = new RegExp(
  [
    String.raw`::|[@#$~\\]|\b(?:top \(?\d|interval|ilike|similar to|distinct on|fetch (?:first|next)|qualify|pivot|lateral|apply|rollup|cube|grouping sets|within group|at time zone|nulls|separator|rownum|sysdate|dual|minus|connect by|div|rlike)\b`,
    String.raw`\b(?:top \d+|auto_increment|unsigned|engine|generated|partition of|comment|character set|on (?:duplicate|update current)|for (?:update|share)|insert ignore|information_schema|pg_\w+|nolock|array|procedure|declare|begin|delimiter)\b`,
    String.raw`\b(?:extract|date_?(?:add|diff|part|sub)|timestampdiff|convert|position|substring|trim|left|right|enum|identity|any|all|some|now|getdate|match)\s?\(|\(max\)|\b(?:date|timestamp) _|\bn_{2}`,
    String.raw`\bselect\b[^;]{0,500}\binto\b|^(?:update|delete)\b[^;]{0,500}\b(?:join|using|limit)\b|\)\s*union\b|\b(?:index|key) \w+ ?\(`,
  ].join('|'),
);
const PLACEHOLDER = /\.\.\.|…|[{}?]|%[s(]|:\w|<[a-z][\w -]{0,40}>/;
const OPTIONAL_PART = /\[(?:WHERE|DISTINCT|ORDER|GROUP|LIMIT|AS|ASC)\b/i;
const COMPILES = /^(?:sel[a-z]{1,4}|with|insert|update|delete|create\s+table)\b/;
// After one of these, the CREATE TABLE statements no longer tell what the database holds.
const CHANGES_SCHEMA =
  /\b(?:alter table|drop table|create (?:\w+ ){0,2}view|create temp\w* table|create table \w+ as)\b/i;
const BAD_SYNTAX = /syntax error$|^incomplete input|^unrecognized token/;
const BAD_NAME = /^(?:no such (?:table|column)|ambiguous column name)|has no column named/;

/** Finds SQL that SQLite cannot compile. No query of the answer is ever run. */
export async function checkSql({
  question,
  answer,
  system = '',
  trySql,
}: Subject): Promise<Finding[]> {
  const all = statementsIn(answer);
  const context = `${system}\n${question}\n${answer}`;
  if (!trySql || all.length === 0 || OTHER_DATABASE.test(context)) return [];
  if (all.some(({ bare }) => OTHER_DIALECT.test(bare))) return [];
  const statements = all
    .filter(
      ({ bare, text }) =>
        COMPILES.test(bare) && !PLACEHOLDER.test(bare) && !OPTIONAL_PART.test(text),
    )
    .slice(0, MAX_STATEMENTS)
    .filter(
      ({ text, shownAt }) =>
        !question.includes(text) && !isShownAsBroken(question, answer, shownAt),
    );
  if (statements.length === 0) return [];

  const schema = await schemaOf(context, trySql);
  const findings: Finding[] = [];
  for (const statement of statements) {
    const tables = statement.bare.startsWith('create') ? '' : schema;
    const error = await trySql(`${tables}EXPLAIN ${statement.text}`);
    const counts = error && (BAD_SYNTAX.test(error) || (tables && BAD_NAME.test(error)));
    if (counts && !isRunTogether(statement, error)) findings.push(findingFor(statement, error));
  }
  return findings;
}

/** A script that builds the tables which the text defines; empty if they cannot be known. */
async function schemaOf(text: string, trySql: TrySql): Promise<string> {
  if (CHANGES_SCHEMA.test(text)) return '';
  const script = [...new Set(tablesIn(text))].map((table) => `${table};\n`).join('');
  return script && (await trySql(script)) === null ? script : '';
}

/** Whether the error comes from several examples in one block, with no semicolon between them. */
function isRunTogether({ bare }: Statement, error: string): boolean {
  const keyword = /^near "(select|insert|update|delete|create)"/i.exec(error)?.[1];
  return keyword !== undefined && bare.includes(`\n${keyword.toLowerCase()}`);
}

/** Marks the word that SQLite names, if it stands there once, and otherwise the whole statement. */
function findingFor({ text, start }: Statement, error: string): Finding {
  const named = /^near "(.+)":|(?:: |named )(\S+)$/.exec(error);
  const word = named?.[1] ?? named?.[2] ?? text;
  const isOnce = text.includes(word) && text.indexOf(word) === text.lastIndexOf(word);
  const marked = isOnce ? word : text;
  const from = start + text.indexOf(marked);
  const message = `The SQL does not run. SQLite says: ${error}.`;
  return { check: 'sql', message, start: from, end: from + marked.length };
}

/** The statements in an answer's SQL blocks; where it has no block, the queries that open a line. */
function statementsIn(answer: string): Statement[] {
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
    const rest = answer.slice(start, start + MAX_STATEMENT_LENGTH);
    reached = start + codeOf(rest, '_').search(PROSE_RESUMES);
    const query = answer.slice(start, reached);
    return /\sFROM\s/.test(query) || answer[reached] === ';' ? split(query, start, start) : [];
  });
}

/** Each CREATE TABLE with a list of columns, wherever it stands. None of them can run for long. */
function tablesIn(text: string): string[] {
  return startsOf(TABLE, text).map((start) => {
    const rest = text.slice(start, start + MAX_STATEMENT_LENGTH);
    let depth = 0;
    for (const { 0: mark, index } of codeOf(rest, '_').matchAll(/[();]/g)) {
      depth += mark === '(' ? 1 : -1;
      if (mark === ';') return rest.slice(0, index);
      if (depth === 0) return rest.slice(0, index + 1);
    }
    return rest;
  });
}

function startsOf(pattern: RegExp, text: string): number[] {
  return Array.from(text.matchAll(pattern), ({ index }) => index).slice(0, MAX_PIECES);
}

function split(sql: string, offset: number, shownAt: number): Statement[] {
  return Array.from(codeOf(sql, '_').matchAll(/[^;\s][^;]*/g), ({ 0: found, index }) => {
    const bare = found.trimEnd();
    const text = sql.slice(index, index + bare.length);
    return { text, bare: bare.toLowerCase(), start: offset + index, shownAt };
  }).filter(({ text }) => text.length < MAX_STATEMENT_LENGTH);
}
