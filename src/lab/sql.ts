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
