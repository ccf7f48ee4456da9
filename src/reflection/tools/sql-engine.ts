import type { Database, SqlJsStatic, SqlValue } from 'sql.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { isQuery, SQL_LIMITS, type SqlCell, type SqlEngine, type SqlResult } from './sql.ts';
import { messageOf } from '../../engine/fault.ts';

// Temporary tables stay in SQLite's own memory, where the limit counts them.
const CONFINE = `PRAGMA hard_heap_limit = ${SQL_LIMITS.memoryBytes}; PRAGMA temp_store = MEMORY;`;
// Reading the schema shows at once whether the bytes are a database at all.
const SEAL = 'PRAGMA query_only = ON; SELECT count(*) FROM sqlite_master;';
const CHARACTERS_OF_A_NUMBER = 8;

export function createSqlEngine(loading: Promise<SqlJsStatic>): SqlEngine {
  let database: Database | null = null;
  return {
    async open(source) {
      const sqlite = await loading;
      database?.close();
      database = new sqlite.Database('fileBase64' in source ? bytesOf(source.fileBase64) : null);
      try {
        database.run(CONFINE);
        if ('script' in source) database.run(source.script);
        database.run(SEAL);
        return null;
      } catch (error) {
        return messageOf(error);
      }
    },
    async query(text) {
      if (!database) throw new Error('No database is open.');
      // Asked before SQLite sees the text, since a PRAGMA takes effect as it is compiled.
      if (!isQuery(text)) return { status: 'error', message: 'only a SELECT query may run' };
      try {
        return readRows(database, text);
      } catch (error) {
        // A crash leaves the engine unsound. Rejecting has the thread replaced.
        if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) throw error;
        const message = messageOf(error);
        if (!/^(out of memory|string or blob too big)$/.test(message)) {
          return { status: 'error', message };
        }
        return stopped(`It needed over ${SQL_LIMITS.memoryBytes / 2 ** 20} MB of memory.`);
      }
    },
  };
}

/** Compiles the first statement alone; whatever follows it is never run. */
function readRows(database: Database, text: string): SqlResult {
  const statement = database.prepare(text);
  try {
    const rows: SqlCell[][] = [];
    let characters = 0;
    while (statement.step()) {
      const row = statement.get();
      for (const value of row) characters += sizeOf(value);
      if (rows.length === SQL_LIMITS.resultRows || characters > SQL_LIMITS.resultCharacters) {
        return stopped('Its result was too large.');
      }
      rows.push(row.map(cellOf));
    }
    return { status: 'ok', columns: statement.getColumnNames(), rows };
  } finally {
    statement.free();
  }
}

function stopped(message: string): SqlResult {
  return { status: 'stopped', message };
}

function sizeOf(value: SqlValue): number {
  return value === null || typeof value === 'number' ? CHARACTERS_OF_A_NUMBER : value.length;
}

function cellOf(value: SqlValue): SqlCell {
  return value instanceof Uint8Array ? `x'${bytesToHex(value)}'` : value;
}

function bytesOf(base64: string): Uint8Array {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}
