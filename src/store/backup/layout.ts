// A backup is gzipped JSON, one value a line: a header, an entry for each row, and last the SHA-256
// of all the lines before it. An entry's binary columns stand apart from its row, in Base64.

export const BACKUP_FORMAT = 1;
export const BACKUP_KIND = 'second-thought-backup';

export interface BackupHeader {
  /** The version of the database that the rows come from. */
  database: number;
  appVersion: string;
  createdAt: number;
}

export type Row = Record<string, unknown>;

export interface Entry {
  table: string;
  row: Row;
}

export const BACKUP_LIMITS = {
  fileBytes: 4e9,
  /** A plan may hold whole databases. No browser has room for a much longer string. */
  rowBytes: 500e6,
  /** A file may unpack to `rowBytes`, and to this many times its own size on top. */
  inflation: 100,
};
export type BackupLimits = typeof BACKUP_LIMITS;
