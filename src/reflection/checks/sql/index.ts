import type { Finding } from '../../trace.ts';
import type { Subject, TrySql } from '../check.ts';
import { isShownAsBroken } from '../fences.ts';
import { statementsIn, tablesIn, type Statement } from './statements.ts';

const MOST_STATEMENTS = 20;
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
const RESHAPES =
  /\b(?:alter table|drop table|create (?:\w+ ){0,2}view|create temp\w* table|create table \w+ as)\b/i;
const BAD_SYNTAX = /syntax error$|^incomplete input|^unrecognized token/;
const BAD_NAME = /^(?:no such (?:table|column)|ambiguous column name)|has no column named/;

/** SQL that SQLite cannot compile. No query of the answer is ever run. */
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
    .slice(0, MOST_STATEMENTS)
    .filter(
      ({ text, shownAt }) =>
        !question.includes(text) && !isShownAsBroken(question, answer, shownAt),
    );
  if (statements.length === 0) return [];

  const schema = await schemaOf(context, trySql);
  const findings: Finding[] = [];
  for (const statement of statements) {
    const tables = statement.bare.startsWith('create') ? '' : schema;
    const complaint = await trySql(`${tables}EXPLAIN ${statement.text}`);
    const counts =
      complaint && (BAD_SYNTAX.test(complaint) || (tables && BAD_NAME.test(complaint)));
    if (counts && !isRunTogether(statement, complaint))
      findings.push(findingFor(statement, complaint));
  }
  return findings;
}

/** A script that builds the tables which the text defines; empty if they cannot be known. */
async function schemaOf(text: string, trySql: TrySql): Promise<string> {
  if (RESHAPES.test(text)) return '';
  const script = [...new Set(tablesIn(text))].map((table) => `${table};\n`).join('');
  return script && (await trySql(script)) === null ? script : '';
}

/** Several examples in one block, with no semicolon between them. */
function isRunTogether({ bare }: Statement, complaint: string): boolean {
  const keyword = /^near "(select|insert|update|delete|create)"/i.exec(complaint)?.[1];
  return keyword !== undefined && bare.includes(`\n${keyword.toLowerCase()}`);
}

/** Marks the word that SQLite names, if it stands there once, and otherwise the whole statement. */
function findingFor({ text, start }: Statement, complaint: string): Finding {
  const named = /^near "(.+)":|(?:: |named )(\S+)$/.exec(complaint);
  const word = named?.[1] ?? named?.[2] ?? text;
  const isOnce = text.includes(word) && text.indexOf(word) === text.lastIndexOf(word);
  const marked = isOnce ? word : text;
  const from = start + text.indexOf(marked);
  const message = `The SQL does not run. SQLite says: ${complaint}.`;
  return { check: 'sql', message, start: from, end: from + marked.length };
}
