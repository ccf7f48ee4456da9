import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { databaseNameOf } from '../src/lab/tasks/files/databases.ts';
import { checkSize, type SourceFile } from '../src/lab/tasks/files/table.ts';
import { badInput, Fault, messageOf } from '../src/engine/fault.ts';

// Where Spider's own download and its plain-text edition keep their databases.
const USUAL_FOLDERS = ['.', 'database', 'databases'];

export async function readSourceFile(path: string): Promise<SourceFile> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) throw badInput(`${path} is a folder. Name a file within it.`);
    checkSize(path, stats.size);
    return { name: path.replaceAll(sep, '/'), bytes: await readFile(path) };
  } catch (error) {
    if (error instanceof Fault) throw error;
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = missing ? 'there is no such file' : messageOf(error);
    throw badInput(`${path} cannot be read: ${cause}. Check the path.`, error);
  }
}

/** The files of the `wanted` databases beside a question file. */
export function databaseFilesBeside(file: string, wanted: Set<string>): Promise<SourceFile[]> {
  return databaseFilesIn(dirname(file), wanted, false);
}

/** The same from a path that the person named: a database, or a folder of them. */
export async function databaseFilesAt(path: string, wanted: Set<string>): Promise<SourceFile[]> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isDirectory()) return [await readSourceFile(path)];
  const names = await namesIn(path);
  if (names.includes('schema.sql')) return readAll(await filesOfDatabase(resolve(path)));
  return databaseFilesIn(path, wanted, wanted.size === 0);
}

/** Names from a question file are only ever compared with what a folder lists, never opened. */
async function databaseFilesIn(
  root: string,
  wanted: Set<string>,
  everyFolder: boolean,
): Promise<SourceFile[]> {
  const paths: string[] = [];
  for (const folder of USUAL_FOLDERS.map((name) => join(root, name))) {
    for (const entry of await namesIn(folder)) {
      const name = databaseNameOf(entry);
      if (name !== null && (wanted.size === 0 || wanted.has(name))) paths.push(join(folder, entry));
      else if (everyFolder || wanted.has(entry)) {
        paths.push(...(await filesOfDatabase(join(folder, entry))));
      }
    }
  }
  return readAll(paths);
}

async function filesOfDatabase(folder: string): Promise<string[]> {
  const within = async (path: string): Promise<string[]> =>
    (await namesIn(path)).map((name) => join(path, name));
  const paths = [...(await within(folder)), ...(await within(join(folder, 'data')))];
  const hasSchema = paths.includes(join(folder, 'schema.sql'));
  return paths.filter(
    (path) => databaseNameOf(basename(path)) !== null || (hasSchema && extname(path) === '.csv'),
  );
}

/** Nothing, where the path is no folder. */
function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

async function readAll(paths: string[]): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const path of paths) files.push(await readSourceFile(path));
  return files;
}
