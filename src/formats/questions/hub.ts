import { HubApiError, listFiles } from '@huggingface/hub';
import { badInput, Fault, messageOf } from '../../engine/fault.ts';
import { choosePart, partsOf, type HubFile, type HubPart } from './hub-layout.ts';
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
const MOST_FILES = 20_000;

/** The id in "owner/name", "hf:owner/name" or the address of a data set's page. */
export function dataSetId(reference: string): string | null {
  return REFERENCE.exec(reference.trim())?.[1] ?? null;
}

/** The configurations and splits that a data set offers. */
export async function listDataSet(reference: string, hub: Hub): Promise<HubPart[]> {
  const name = requireId(reference);
  const files: HubFile[] = [];
  const listing = listFiles({
    repo: { type: 'dataset', name },
    recursive: true,
    hubUrl: baseOf(hub),
    fetch: hub.fetch,
  });
  try {
    for await (const { type, path, size } of listing) {
      if (type !== 'file' || files.push({ path, size }) <= MOST_FILES) continue;
      throw badInput(
        `${name} has over ${MOST_FILES} files. Download the one you need and open it.`,
      );
    }
  } catch (error) {
    throw error instanceof HubApiError ? refusal(name, error.statusCode) : broken(name, error);
  }
  return partsOf(files);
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
  { config, split, files }: HubPart,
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
    const shard = await readTable([await download(id, file, hub)], request);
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

async function download(id: string, { path }: HubFile, hub: Hub): Promise<SourceFile> {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  // A browser's fetch refuses to be called as a method of another object.
  const { fetch } = hub;
  try {
    const response = await fetch(`${baseOf(hub)}/datasets/${id}/resolve/main/${encoded}`);
    if (!response.ok) throw refusal(id, response.status);
    return { name: path, bytes: new Uint8Array(await response.arrayBuffer()) };
  } catch (error) {
    throw broken(id, error);
  }
}

export function requireId(reference: string): string {
  const id = dataSetId(reference);
  if (id) return id;
  throw badInput(`${quote(reference)} is not a data set's id. Write it as "owner/name".`);
}

function baseOf({ address }: Hub): string {
  return address.replace(/\/$/, '');
}

function refusal(id: string, status: number): Fault {
  const advice = [401, 403, 404].includes(status)
    ? 'Check its id. If it is private or gated, download its file and open that.'
    : 'Try again later.';
  const message = `The hub did not give the data set ${id} (HTTP ${status}). ${advice}`;
  return new Fault('download-refused', message);
}

function broken(id: string, cause: unknown): Fault {
  if (cause instanceof Fault) return cause;
  const message = `The data set ${id} could not be fetched (${messageOf(cause)}). Check the connection.`;
  return new Fault('download-broken', message, { cause });
}
