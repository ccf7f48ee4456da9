import { messageOf } from '../../engine/fault.ts';
import type { SqlDatabase, SqlSandbox } from '../../reflection/tools/sql.ts';
import {
  readUploads,
  type FileOptions,
  type UploadedFile,
  type UploadSource,
} from '../runs/uploads.ts';
import type { Mapping } from '../tasks/files/columns.ts';
import {
  databaseNameOf,
  databasesNamed,
  isDatabaseFile,
  readDatabases,
} from '../tasks/files/databases.ts';
import type { HubPart } from '../tasks/files/hub-layout.ts';
import { dataSetId, listDataSet, readDataSet, type Hub } from '../tasks/files/hub.ts';
import { guessMapping } from '../tasks/files/mapping.ts';
import { applyMapping, type Questions } from '../tasks/files/questions.ts';
import { readTable, sortFiles } from '../tasks/files/read.ts';
import { cellText, type Problem, type Table } from '../tasks/files/table.ts';
import type { Item } from '../tasks/task.ts';
import type { Experiment } from './experiment.ts';
import { planExperiment, type ExperimentRequest } from './plan.ts';

/** What the set-up form shows of a question file. The questions stay in the worker. */
export interface Reading {
  name: string;
  /** The files that were read. A source text comes before its translation. */
  paths: string[];
  /** Each column, with the start of its first cell. */
  columns: { name: string; example: string }[];
  delimited: boolean;
  mapping: Mapping;
  /** Why this mapping gives no questions. */
  fault: string | null;
  count: number;
  preview: Item[];
  databases: string[];
  problems: Problem[];
  notices: string[];
}

/**
 * Reads a user's questions and plans an experiment. Each step uses the latest result of the one
 * before.
 */
export interface Planner {
  listParts(dataSet: string): Promise<HubPart[]>;
  open(origin: UploadSource, header: boolean): Promise<void>;
  interpret(chosen: Partial<Mapping>, databases: UploadedFile[]): Promise<Reading>;
  /** Without `questions`, the plan uses the result of the latest `interpret`. */
  plan(
    request: Omit<ExperimentRequest, 'questions'>,
    questions?: ExperimentRequest['questions'],
  ): Promise<Experiment>;
}

interface Opened {
  table: Table;
  paths: string[];
  /** Database files that were uploaded with the questions. */
  databases: UploadedFile[];
}

const PREVIEW_ITEMS = 4;

const EXAMPLE_CHARACTERS = 40;

const NO_QUESTIONS: Questions = {
  listed: [],
  set: { items: [], databases: [] },
  problems: [],
  notices: [],
};

export function createPlanner(sql: SqlSandbox, hub: Hub): Planner {
  let opened: Promise<Opened>;
  let interpreted: Promise<{ reading: Reading; questions: Questions }>;

  async function open(origin: UploadSource, header: boolean): Promise<Opened> {
    if ('dataSet' in origin) {
      const table = await readDataSet(origin.dataSet, hub, { ...origin, header });
      return { table, paths: [], databases: [] };
    }
    const databases = databasesAmong(origin.files);
    const others = origin.files.filter((file) => !databases.includes(file));
    const files = origin.reference
      ? await readUploads([...others, origin.reference])
      : sortFiles(await readUploads(others)).questions;
    const table = await readTable(files, { header });
    return { table, paths: files.map(({ name }) => name), databases };
  }

  async function interpret(chosen: Partial<Mapping>, added: UploadedFile[]): typeof interpreted {
    const { table, paths, databases: given } = await opened;
    const mapping = guessMapping(table, chosen);
    let questions = NO_QUESTIONS;
    let fault: string | null = null;
    try {
      const databases =
        mapping.scorer === 'sql'
          ? await loadDatabases([...added, ...given], databasesNamed(table, mapping), sql)
          : [];
      questions = applyMapping(table, mapping, databases);
    } catch (error) {
      fault = messageOf(error);
    }
    const { listed, set, problems, notices } = questions;
    const reading = {
      name: table.name,
      paths,
      columns: table.columns.map((name) => ({
        name,
        example: cellText(table.rows.at(0)?.cells.get(name)).slice(0, EXAMPLE_CHARACTERS),
      })),
      delimited: table.separator !== undefined,
      mapping,
      fault,
      count: set.items.length,
      preview: listed.slice(0, PREVIEW_ITEMS),
      databases: set.databases.map(({ name }) => name),
      problems,
      notices,
    };
    return { reading, questions };
  }

  return {
    listParts: (dataSet) => listDataSet(dataSet, hub),
    open: async (origin, header) => void (await (opened = open(origin, header))),
    interpret: async (chosen, added) => (await (interpreted = interpret(chosen, added))).reading,
    async plan(request, given) {
      if (given) return planExperiment({ ...request, questions: given }, sql);
      const { reading, questions } = await interpreted;
      const own = { name: reading.name, set: questions.set, scorer: reading.mapping.scorer };
      return planExperiment({ ...request, questions: own }, sql);
    },
  };
}

function databasesAmong(files: UploadedFile[]): UploadedFile[] {
  const paths = new Set(files.map(({ path }) => path));
  return files.filter(({ path }) => isDatabaseFile(path, paths));
}

/**
 * Reads only the wanted databases, because a folder such as Spider's holds far more than one file
 * needs.
 */
async function loadDatabases(
  files: UploadedFile[],
  wanted: Set<string>,
  sql: SqlSandbox,
): Promise<SqlDatabase[]> {
  const isWanted = ({ path }: UploadedFile): boolean => {
    const name = databaseNameOf(path);
    return (name === null ? path.split('/') : [name]).some((part) => wanted.has(part));
  };
  const needed = databasesAmong(files).filter((file) => wanted.size === 0 || isWanted(file));
  return readDatabases(await readUploads(needed), wanted, sql);
}

/** Only the user's own choices need options, because the command line makes the same guesses. */
export function fileOptionsOf(
  origin: UploadSource,
  { paths, problems, databases }: Pick<Reading, 'paths' | 'problems' | 'databases'>,
  { header, chosen }: { header: boolean; chosen: Partial<Mapping> },
): FileOptions {
  const isLocal = 'files' in origin;
  const values = {
    ...(isLocal ? { reference: paths.at(1) } : { config: origin.config, split: origin.split }),
    input: chosen.input,
    target: chosen.target,
    choices: chosen.choices,
    labels: chosen.labels?.join(','),
    decimal: chosen.decimal,
    language: chosen.language,
    databases: databases.length > 0 ? 'PATH_OF_THE_DATABASES' : null,
  };
  const words = Object.entries(values).flatMap(([name, given]) =>
    [given].flat().flatMap((value) => (value ? [`--${name}`, alwaysQuoted(value)] : [])),
  );
  if (!header) words.push('--no-header');
  if (problems.length > 0) words.push('--skip-bad-rows');
  return { file: isLocal ? paths[0] : `hf:${dataSetId(origin.dataSet)}`, words };
}

function alwaysQuoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
