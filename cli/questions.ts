import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { hubUrl } from '../src/engine/hosts/node/environment.ts';
import { DECIMAL_MARKS, type DecimalMark, type Mapping } from '../src/lab/tasks/files/columns.ts';
import { databaseNameOf, databasesNamed, readDatabases } from '../src/lab/tasks/files/databases.ts';
import { guessMapping } from '../src/lab/tasks/files/mapping.ts';
import { applyMapping, type Questions } from '../src/lab/tasks/files/questions.ts';
import { readTable } from '../src/lab/tasks/files/read.ts';
import {
  describeProblem,
  quote,
  quoteAll,
  truncateList,
  type SourceFile,
  type Table,
} from '../src/lab/tasks/files/table.ts';
import { SCORER_IDS, type ItemSet, type ScorerId } from '../src/lab/tasks/task.ts';
import { plural } from '../src/reflection/text/words.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import type { SqlDatabase } from '../src/reflection/tools/sql.ts';
import { readSourceFile } from './files.ts';
import { printLine } from './terminal.ts';

export interface QuestionOptions {
  input?: string[];
  target?: string;
  choices?: string[];
  scorer?: ScorerId;
  labels?: string[];
  decimal?: DecimalMark;
  header?: boolean;
  reference?: string;
  language?: string;
  databases?: string;
  config?: string;
  split?: string;
  skipBadRows?: boolean;
}

interface QuestionsRead extends Questions {
  name: string;
  scorer: ScorerId;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const commaList = (value: string): string[] => value.split(',').map((name) => name.trim());

/** The options that a file of questions and a file of wrong chains both take. */
export function addReadingOptions(command: Command): Command {
  return command
    .option('--config <name>', 'the configuration of a hub data set')
    .option('--split <name>', 'the split of a hub data set')
    .addOption(
      new Option('--decimal <mark>', 'the decimal mark of answers').choices(DECIMAL_MARKS),
    );
}

/** Adds the options that `QuestionOptions` describes. */
export function addQuestionOptions(
  command: Command,
  reference = new Option('--reference <file>', 'translations of a text file, aligned line by line'),
): Command {
  return addReadingOptions(command)
    .option('--input <column>', 'the column of questions; repeat it to join several', repeated)
    .option('--target <column>', 'the column of right answers')
    .option('--choices <column>', 'a column of options; repeat it for several', repeated)
    .addOption(new Option('--scorer <id>', 'how answers are marked').choices(SCORER_IDS))
    .option('--labels <names>', 'names for the labels 0, 1 ..., such as ham,spam', commaList)
    .option('--no-header', 'the sheet or CSV file has no header; its columns are 1, 2 ...')
    .addOption(reference)
    .option('--language <name>', 'the language to translate into')
    .option('--databases <path>', 'a database for SQL questions, or a folder of them')
    .option('--skip-bad-rows', 'report bad rows and go on without them');
}

/** The questions that a run can use. It refuses a file with bad rows, unless told to skip them. */
export async function loadQuestions(
  file: string,
  options: QuestionOptions,
): Promise<{ name: string; set: ItemSet; scorer: ScorerId }> {
  const read = await readQuestions(file, options);
  refuseBadRows(read, options);
  const { name, set, scorer } = read;
  if (set.items.length > 0) return { name, set, scorer };
  throw badInput(`No question of ${name} has its database. Name their folder with --databases.`);
}

/** Reads a file or a hub data set, and reports on standard error how it was interpreted. */
export async function readQuestions(
  file: string,
  options: QuestionOptions,
): Promise<QuestionsRead> {
  const isLocal = !namesDataSet(file);
  const table = await (isLocal ? readLocal(file, options) : readFromHub(file, options));
  const mapping = guessMapping(table, options);
  const databases =
    mapping.scorer === 'sql'
      ? await loadDatabases(isLocal ? file : null, databasesNamed(table, mapping), options)
      : [];
  const questions = applyMapping(table, mapping, databases);
  const name = isLocal ? basename(file) : table.name;
  const { listed, notices, problems } = questions;
  const lines = [
    describeMapping(name, listed.length, mapping),
    ...notices,
    ...truncateList(problems.map(describeProblem)),
  ];
  printLine(lines.join('\n'));
  return { ...questions, name, scorer: mapping.scorer };
}

export function refuseBadRows(
  { name, listed, problems }: QuestionsRead,
  { skipBadRows }: QuestionOptions,
): void {
  const rows = plural(problems.length, 'bad row');
  if (listed.length === 0) {
    const lack = problems.length > 0 ? `${rows} and no good one` : 'no row that is a question';
    throw badInput(`${name} has ${lack}. Correct the file.`);
  }
  if (problems.length === 0 || skipBadRows) return;
  throw badInput(`${name} has ${rows}. Correct the file, or go on with --skip-bad-rows.`);
}

/** A mistyped path must not be sent to the hub, so a bare id counts only if it cannot be a path. */
export function namesDataSet(file: string): boolean {
  if (/^(hf:|https:\/\/huggingface\.co\/)/.test(file)) return true;
  const isId = /^\w[\w.-]*\/\w[\w.-]*$/.test(file) && !/\.[a-z]+$/i.test(file);
  return isId && !existsSync(dirname(file));
}

async function readLocal(file: string, options: QuestionOptions): Promise<Table> {
  const paths = options.reference === undefined ? [file] : [file, options.reference];
  return readTable(await Promise.all(paths.map(readSourceFile)), options);
}

async function readFromHub(reference: string, options: QuestionOptions): Promise<Table> {
  const { readDataSet } = await import('../src/lab/tasks/files/hub.ts');
  return readDataSet(reference, { address: hubUrl(), fetch }, options);
}

function describeMapping(name: string, count: number, { input, target, scorer }: Mapping): string {
  const columns = `input from ${quoteAll(input)}, target from ${quote(target ?? '')}`;
  return `${name}: ${plural(count, 'question')}; ${columns}; scorer ${scorer}.`;
}

async function loadDatabases(
  file: string | null,
  wanted: Set<string>,
  { databases: path }: QuestionOptions,
): Promise<SqlDatabase[]> {
  const files = path
    ? await databaseFilesAt(path, wanted)
    : await (file ? databaseFilesIn(dirname(file), wanted, false) : []);
  const sandbox = createSqlSandbox();
  return readDatabases(files, wanted, sandbox).finally(() => sandbox.close());
}

/** Spider's own download and its plain-text edition keep their databases in these folders. */
const DATABASE_FOLDERS = ['.', 'database', 'databases'];

/**
 * The files of the wanted databases at a path that the user gave: a database, or a folder of them.
 */
async function databaseFilesAt(path: string, wanted: Set<string>): Promise<SourceFile[]> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isDirectory()) return [await readSourceFile(path)];
  const names = await namesIn(path);
  if (names.includes('schema.sql')) return readSourceFiles(await filesOfDatabase(resolve(path)));
  return databaseFilesIn(path, wanted, wanted.size === 0);
}

/**
 * Database names come from an untrusted file, so they are matched against listings, never opened.
 */
async function databaseFilesIn(
  root: string,
  wanted: Set<string>,
  everyFolder: boolean,
): Promise<SourceFile[]> {
  const paths: string[] = [];
  for (const folder of DATABASE_FOLDERS.map((name) => join(root, name))) {
    for (const entry of await namesIn(folder)) {
      const name = databaseNameOf(entry);
      if (name !== null && (wanted.size === 0 || wanted.has(name))) paths.push(join(folder, entry));
      else if (everyFolder || wanted.has(entry)) {
        paths.push(...(await filesOfDatabase(join(folder, entry))));
      }
    }
  }
  return readSourceFiles(paths);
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

/** Lists a folder's entries. A path that is not a folder has none. */
function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

async function readSourceFiles(paths: string[]): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const path of paths) files.push(await readSourceFile(path));
  return files;
}
