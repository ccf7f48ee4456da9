import { HubApiError, listFiles } from '@huggingface/hub';
import { Gunzip } from 'fflate';
import { badInput, Fault, messageOf } from '../../../engine/fault.ts';
import { ANONYMOUS } from '../../../engine/files/hub.ts';
import {
  choosePart,
  CONVERTED,
  partsOf,
  unpackedName,
  type HubFile,
  type HubPart,
} from './hub-layout.ts';
import { readTable, type ReadOptions } from './read.ts';
import { checkCount, checkSize, quote, type SourceFile, type Table } from './table.ts';

export interface Hub {
  /** Such as "https://huggingface.co/". */
  address: string;
  fetch: typeof fetch;
}

export interface HubRequest extends ReadOptions {
  config?: string;
  split?: string;
}

const REFERENCE =
  /^(?:hf:(?:\/\/datasets\/)?|https:\/\/huggingface\.co\/datasets\/)?((?:\w[\w.-]*\/)?\w[\w.-]*)\/?$/;
const MAX_FILES = 20_000;
const SLICE_BYTES = 2 ** 15;

/** The id in "owner/name", "hf:owner/name" or the address of a data set's page. */
export function dataSetId(reference: string): string | null {
  return REFERENCE.exec(reference.trim())?.[1] ?? null;
}

/** The configurations and splits that a data set offers. */
export async function listDataSet(reference: string, hub: Hub): Promise<HubPart[]> {
  const name = requireId(reference);
  const files = await filesOf(name, 'main', hub);
  const parts = partsOf(files);
  // Beside a loading script, the files are its raw material and not the data set.
  const hasScript = files.some(({ path }) => path === `${name.split('/').at(-1)}.py`);
  if (parts.length > 0 && !hasScript) return parts;
  const converted = await filesOf(name, CONVERTED, hub).catch((error: unknown) => {
    if (error instanceof Fault && (error.cause as HubApiError)?.statusCode === 404) return [];
    throw error;
  });
  return converted.length > 0 ? partsOf(converted, CONVERTED) : parts;
}

async function filesOf(name: string, revision: string, hub: Hub): Promise<HubFile[]> {
  const files: HubFile[] = [];
  const { fetch } = hub;
  const listing = listFiles({
    repo: { type: 'dataset', name },
    revision,
    recursive: true,
    hubUrl: baseOf(hub),
    fetch: (url, init) => fetch(url, { ...init, ...ANONYMOUS }),
  });
  try {
    for await (const { type, path, size } of listing) {
      if (type !== 'file' || files.push({ path, size }) <= MAX_FILES) continue;
      throw badInput(`${name} has over ${MAX_FILES} files. Download the one you need and open it.`);
    }
  } catch (error) {
    throw error instanceof HubApiError
      ? httpFault(name, error.statusCode, error)
      : networkFault(name, error);
  }
  return files;
}

export async function readDataSet(
  reference: string,
  hub: Hub,
  request: HubRequest = {},
): Promise<Table> {
  const id = requireId(reference);
  return readPart(id, choosePart(id, await listDataSet(id, hub), request), hub, request);
}

export async function readPart(
  id: string,
  { config, split, files, revision = 'main' }: HubPart,
  hub: Hub,
  request: ReadOptions = {},
): Promise<Table> {
  const name = `${id} (${config}, ${split})`;
  checkSize(
    name,
    files.reduce((sum, { size }) => sum + size, 0),
  );
  const shards: Table[] = [];
  let rows = 0;
  for (const file of files) {
    const shard = await readTable([unpacked(await download(id, revision, file, hub))], request);
    checkCount(name, 'rows', (rows += shard.rows.length));
    shards.push(shard);
  }
  return {
    ...shards[0],
    name,
    columns: [...new Set(shards.flatMap((shard) => shard.columns))],
    rows: shards.flatMap((shard) => shard.rows),
    problems: shards.flatMap((shard) => shard.problems),
    notices: shards.flatMap((shard) => shard.notices),
  };
}

async function download(
  id: string,
  revision: string,
  { path }: HubFile,
  hub: Hub,
): Promise<SourceFile> {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  // A browser's fetch refuses to be called as a method of another object.
  const { fetch } = hub;
  try {
    const folder = `${baseOf(hub)}/datasets/${id}/resolve/${encodeURIComponent(revision)}`;
    const response = await fetch(`${folder}/${encoded}`, ANONYMOUS);
    if (!response.ok) throw httpFault(id, response.status);
    return { name: path, bytes: new Uint8Array(await response.arrayBuffer()) };
  } catch (error) {
    throw networkFault(id, error);
  }
}

/** Unpacks a slice at a time, so that the limit is reached before a huge file is in memory. */
function unpacked(file: SourceFile): SourceFile {
  const name = unpackedName(file.name);
  if (name === file.name) return file;
  const pieces: Uint8Array[] = [];
  let size = 0;
  const gunzip = new Gunzip((piece) => {
    checkSize(`${file.name}, once unpacked,`, (size += piece.length));
    pieces.push(piece);
  });
  try {
    for (let at = 0; at < file.bytes.length; at += SLICE_BYTES) {
      gunzip.push(file.bytes.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= file.bytes.length);
    }
  } catch (error) {
    if (error instanceof Fault) throw error;
    throw badInput(
      `${file.name} cannot be unpacked (${messageOf(error)}). Choose another part.`,
      error,
    );
  }
  const bytes = new Uint8Array(size);
  let filled = 0;
  for (const piece of pieces) bytes.set(piece, (filled += piece.length) - piece.length);
  return { name, bytes };
}

export function requireId(reference: string): string {
  const id = dataSetId(reference);
  if (id) return id;
  throw badInput(`${quote(reference)} is not a data set's id. Write it as "owner/name".`);
}

function baseOf({ address }: Hub): string {
  return address.replace(/\/$/, '');
}

function httpFault(id: string, status: number, cause?: unknown): Fault {
  const advice = [401, 403, 404].includes(status)
    ? 'Check its id. If it is private or gated, download its file and open that.'
    : 'Try again in five minutes.';
  const message = `The hub did not give the data set ${id} (HTTP ${status}). ${advice}`;
  return new Fault('download-refused', message, { cause });
}

function networkFault(id: string, cause: unknown): Fault {
  if (cause instanceof Fault) return cause;
  const message = `The data set ${id} could not be fetched (${messageOf(cause)}). Check the connection.`;
  return new Fault('download-broken', message, { cause });
}
