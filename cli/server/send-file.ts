import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import parseRange from 'range-parser';
import type { HubFile } from '../../src/engine/files/hub.ts';
import { checksum } from '../../src/engine/checksum.ts';
import { sendError } from './http.ts';

/** One client costs about this much memory. */
export const CHUNK_BYTES = 2 ** 18;

/** A file of the mirror, whether it is on the disk, on its way, or yet to be fetched. */
export interface FileSource {
  facts: HubFile;
  /** `end` is the last byte wanted, and may lie past the file's end. */
  bytes(start: number, end: number, signal: AbortSignal): AsyncIterable<Uint8Array>;
}

export function readFromDisk(path: string, start: number, end: number): AsyncIterable<Uint8Array> {
  return createReadStream(path, { start, end, highWaterMark: CHUNK_BYTES });
}

export function fileOnDisk(path: string, facts: HubFile): FileSource {
  return { facts, bytes: (start, end) => readFromDisk(path, start, end) };
}

/** Answers as the hub does. The headers wait for the first bytes, so an early failure has a status. */
export async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  { facts, bytes }: FileSource,
  signal: AbortSignal,
): Promise<void> {
  const headers = headersOf(facts);
  const range = rangeOf(request, facts.size, headers.ETag as string | undefined);
  if (range === 'beyond') {
    response.setHeader('Content-Range', `bytes */${facts.size}`);
    return sendError(response, 416, 'That range is not within the file.');
  }
  if (range) {
    headers['Content-Range'] = `bytes ${range.start}-${range.end}/${facts.size}`;
    headers['Content-Length'] = range.end + 1 - range.start;
  }
  const begin = (): ServerResponse =>
    response.headersSent ? response : response.writeHead(range ? 206 : 200, headers);
  if (request.method === 'GET') {
    for await (const chunk of bytes(range?.start ?? 0, range?.end ?? Infinity, signal)) {
      if (!begin().write(chunk)) await once(response, 'drain', { signal });
    }
  }
  begin().end();
}

function headersOf({ size, hash, commit, etag }: HubFile): OutgoingHttpHeaders {
  return {
    'Content-Type': 'application/octet-stream',
    'Cache-Control': 'no-store',
    ...(size !== null && { 'Content-Length': size, 'Accept-Ranges': 'bytes' }),
    ...(commit && { 'X-Repo-Commit': commit }),
    // The hub's own tag is not passed on, since it may look like a hash and not be one.
    ...(etag && { ETag: `"v-${checksum(etag)}"` }),
    ...(hash && { ETag: `"${hash}"`, 'X-Linked-ETag': `"${hash}"` }),
  };
}

/** Null asks for the whole file, which is also the answer to several ranges at once. */
function rangeOf(
  { method, headers }: IncomingMessage,
  size: number | null,
  etag: string | undefined,
): parseRange.Range | 'beyond' | null {
  const isCurrent = (headers['if-range'] ?? etag) === etag;
  if (method !== 'GET' || size === null || !isCurrent) return null;
  const ranges = headers.range?.startsWith('bytes=') ? parseRange(size, headers.range) : -2;
  if (ranges === -1) return 'beyond';
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : null;
}
