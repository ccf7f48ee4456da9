import { badInput } from '../../../engine/fault.ts';
import { decodeText } from '../../../reflection/text/decode.ts';
import type { SqlDatabase, SqlSandbox } from '../../../reflection/tools/sql.ts';
import type { Mapping } from './columns.ts';
import { readDelimited } from './delimited.ts';
import { cellText, checkSize, describeProblem, type SourceFile, type Table } from './table.ts';

const SQLITE_FILE = /\.(sqlite3?|db)$/i;
const SCRIPT_FILE = /\.sql$/i;
const SCHEMA_FILE = /(^|\/)schema\.sql$/i;
const TABLES = `SELECT sql FROM sqlite_master
  WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'`;
const BASE64_CHUNK = 3 * 2 ** 12;

/** The databases that a table's questions name. */
export function databasesNamed({ rows }: Table, { database }: Mapping): Set<string> {
  const names = database ? rows.map(({ cells }) => cellText(cells.get(database))) : [];
  return new Set(names.filter(Boolean));
}

/** Whether it is a SQLite file, a script, or the CSV file of a table whose schema is among `paths`. */
export function isDatabaseFile(path: string, paths: Set<string>): boolean {
  return SQLITE_FILE.test(path) || SCRIPT_FILE.test(path) || paths.has(schemaFor(path) ?? '');
}

/** Gives "shop" for shop.sqlite, shop.sql and shop/schema.sql; null for any other kind of file. */
export function databaseNameOf(path: string): string | null {
  if (!SQLITE_FILE.test(path) && !SCRIPT_FILE.test(path)) return null;
  const parts = path.replace(/\.[^./]+$/, '').split('/');
  return (SCHEMA_FILE.test(path) ? parts.at(-2) : null) ?? parts[parts.length - 1];
}

/** Opens each database once, to read its schema. With `wanted` empty, all of them are read. */
export async function readDatabases(
  files: SourceFile[],
  wanted: Set<string>,
  sql: SqlSandbox,
): Promise<SqlDatabase[]> {
  const chosen = new Map<string, SourceFile>();
  for (const file of files) {
    const name = databaseNameOf(file.name);
    if (name === null || (wanted.size > 0 && !wanted.has(name))) continue;
    // Spider keeps a script beside each SQLite file, and the file is what it is scored on.
    if (!chosen.has(name) || SQLITE_FILE.test(file.name)) chosen.set(name, file);
  }
  const databases: SqlDatabase[] = [];
  for (const [name, file] of chosen) {
    checkSize(file.name, file.bytes.length);
    const source = SQLITE_FILE.test(file.name)
      ? { fileBase64: toBase64(file.bytes) }
      : { script: await scriptOf(name, file, files) };
    const tables = await sql.run(source, TABLES);
    if (tables.status !== 'ok' || tables.rows.length === 0) {
      const cause = tables.status === 'ok' ? 'It has no tables' : tables.message;
      throw badInput(`${file.name}: ${cause}. Correct the file, or take it away.`);
    }
    const schema = tables.rows.map(([create]) => `${oneLine(String(create))};`).join('\n');
    databases.push({ name, schema, source });
  }
  return databases;
}

function schemaFor(path: string): string | null {
  const table = /(?<=^|\/)(data\/)?[^/]+\.csv$/i.exec(path);
  return table && `${path.slice(0, table.index)}schema.sql`;
}

async function scriptOf(name: string, schema: SourceFile, files: SourceFile[]): Promise<string> {
  const script = await decodeText(schema.name, schema.bytes);
  const tables = files.filter((file) => schemaFor(file.name) === schema.name);
  if (tables.length === 0) return script;
  const inserts = await Promise.all(tables.map(insertsOf));
  return [fromMySql(script, name), 'BEGIN;', ...inserts, 'COMMIT;'].join('\n');
}

/** Removes what SQLite cannot read: the database's name before each table, and inline indexes. */
function fromMySql(schema: string, name: string): string {
  const index = /,\s*(?:INDEX|KEY)\s+[\w`]+\s*\((?:[^()]|\(\d+\))*\)/gi;
  return `${schema.replaceAll(`\`${name}\`.`, '').replace(index, '')}\n;`;
}

/** Every value goes in as text, and the column's type makes it a number. */
async function insertsOf(file: SourceFile): Promise<string> {
  const text = await decodeText(file.name, file.bytes);
  const { columns, rows, problems } = readDelimited({ name: file.name, text });
  if (problems.length > 0) throw badInput(describeProblem(problems[0]));
  const table = file.name.slice(file.name.lastIndexOf('/') + 1, -'.csv'.length);
  const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  const literal = (text: string): string => (text ? `'${text.replaceAll("'", "''")}'` : 'NULL');
  const into = `INSERT INTO ${identifier(table)} (${columns.map(identifier).join(', ')})`;
  const tuples = rows.map(
    ({ cells }) => `(${columns.map((column) => literal(cellText(cells.get(column)))).join(', ')})`,
  );
  return tuples.length > 0 ? `${into} VALUES ${tuples.join(',\n')};` : '';
}

/** Saves tokens in the prompt. A statement with a comment is kept, as that ends only with its line. */
function oneLine(create: string): string {
  if (create.includes('--')) return create;
  return create.replace(/\s+/g, ' ').replaceAll('( ', '(').replaceAll(' )', ')');
}

function toBase64(bytes: Uint8Array): string {
  const chunks: string[] = [];
  for (let start = 0; start < bytes.length; start += BASE64_CHUNK) {
    chunks.push(btoa(String.fromCharCode(...bytes.subarray(start, start + BASE64_CHUNK))));
  }
  return chunks.join('');
}
