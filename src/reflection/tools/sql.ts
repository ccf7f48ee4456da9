/** Plain data: a script that builds the database, or a SQLite file in base 64. */
export interface SqlDatabase {
  name: string;
  /** The CREATE TABLE statements that a prompt shows. */
  schema: string;
  source: { script: string } | { fileBase64: string };
}

export type SqlCell = string | number | null;

export type SqlResult =
  | { status: 'ok'; columns: string[]; rows: SqlCell[][] }
  | { status: 'error' | 'stopped'; message: string };

/** Runs one query off the main thread. No query can change the database or outlast its limits. */
export interface SqlSandbox {
  run(source: SqlDatabase['source'], query: string): Promise<SqlResult>;
  close(): void;
}

/** What one query may use before it is stopped. */
export const SQL_LIMITS = {
  queryMs: 3000,
  /** For starting the thread and building the database, which are not the query's doing. */
  openMs: 60_000,
  memoryBytes: 256 * 2 ** 20,
  resultRows: 100_000,
  resultCharacters: 20_000_000,
};

/** What runs in the sandbox's thread. It holds one database at a time. */
export interface SqlEngine {
  /** Resolves with SQLite's complaint, or with null once the database is ready. */
  open(source: SqlDatabase['source']): Promise<string | null>;
  query(text: string): Promise<SqlResult>;
}

// Strings, quoted names and comments; each may be left open at the end of the text.
const NOT_CODE = /'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|--.*|\/\*[^]*?(?:\*\/|$)/g;

/** The text with comments blanked and quoted parts masked, so that offsets stay as they were. */
export function codeOf(sql: string, mask = '?'): string {
  return sql.replace(NOT_CODE, (part) => (/^[-/]/.test(part) ? ' ' : mask).repeat(part.length));
}

/** Whether the text begins as a statement that reads. */
export function isQuery(sql: string): boolean {
  return /^\s*(?:select|with|values)\b/i.test(codeOf(sql));
}
