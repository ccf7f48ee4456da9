// Writes ZIM archives for tests and benchmarks. Their clusters are not compressed unless asked.
import { createHash } from 'node:crypto';

export interface Page {
  title: string;
  html?: string;
  /** The title that this one redirects to. */
  redirect?: string;
}

interface Options {
  /** `old` has articles in namespace A, and `listed` has only the list of titles of version 6.3. */
  layout?: 'old' | 'new' | 'listed';
  metadata?: Record<string, string>;
  hasWideOffsets?: boolean;
  compression?: { code: number; compress(bytes: Buffer): Buffer };
}

const BLOBS_IN_A_CLUSTER = 64;

function integers(values: number[], width: 2 | 4 | 8): Buffer {
  const bytes = Buffer.alloc(values.length * width);
  values.forEach((value, at) => bytes.writeUIntLE(value, at * width, Math.min(width, 6)));
  return bytes;
}

function startsOf(parts: Buffer[], first: number): number[] {
  const starts = [first];
  for (const { length } of parts) starts.push(starts.at(-1)! + length);
  return starts;
}

function sortedBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  // As Latin-1, UTF-8 bytes compare in their own order.
  const keyed = items.map((item) => ({ item, key: Buffer.from(keyOf(item)).toString('latin1') }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}

export function makeZim(pages: Page[], options: Options = {}): Buffer {
  const { layout = 'listed', metadata = { Title: 'Test' }, hasWideOffsets, compression } = options;
  const articles = layout === 'old' ? 'A' : 'C';
  const entries = sortedBy<Page & { space: string; path: string }>(
    [
      ...pages.map((page) => ({ ...page, space: articles, path: page.title.replaceAll(' ', '_') })),
      ...Object.entries(metadata).map(([path, html]) => ({ space: 'M', path, title: path, html })),
      ...(layout === 'listed' ? [{ space: 'X', path: 'listing/titleOrdered/v1', title: '' }] : []),
    ],
    ({ space, path }) => space + path,
  );
  const places = new Map(entries.map(({ space, title }, at) => [space + title, at]));
  const byTitle = sortedBy([...entries.keys()], (at) => entries[at].space + entries[at].title);

  const blobs: Buffer[] = [];
  const records = entries.map(({ space, path, title, html = '', redirect }) => {
    const mime = redirect ? 0xffff : Number(space !== articles);
    const place = redirect
      ? [places.get(space + redirect)!]
      : space === 'X'
        ? [Math.ceil(blobs.length / BLOBS_IN_A_CLUSTER), 0]
        : [Math.floor(blobs.length / BLOBS_IN_A_CLUSTER), blobs.length % BLOBS_IN_A_CLUSTER];
    if (!redirect && space !== 'X') blobs.push(Buffer.from(html));
    const names = Buffer.from(`${path}\0${title === path ? '' : title}\0`);
    const kind = Buffer.from([mime & 0xff, mime >> 8, 0, space.charCodeAt(0)]);
    return Buffer.concat([kind, integers([0, ...place], 4), names]);
  });

  const clusterOf = (own: Buffer[], packing = compression ?? null): Buffer => {
    const width = hasWideOffsets ? 8 : 4;
    const body = Buffer.concat([integers(startsOf(own, width * (own.length + 1)), width), ...own]);
    const flags = (packing?.code ?? 1) | (hasWideOffsets ? 0x10 : 0);
    return Buffer.concat([Buffer.from([flags]), packing?.compress(body) ?? body]);
  };
  const clusters: Buffer[] = [];
  for (let at = 0; at < blobs.length; at += BLOBS_IN_A_CLUSTER) {
    clusters.push(clusterOf(blobs.slice(at, at + BLOBS_IN_A_CLUSTER)));
  }
  const listed = byTitle.filter((at) => entries[at].space === articles);
  if (layout === 'listed') clusters.push(clusterOf([integers(listed, 4)], null));

  const types = Buffer.from('text/html\0text/plain\0\0');
  const clusterStarts = startsOf(clusters, 80 + types.length);
  const recordStarts = startsOf(records, clusterStarts.pop()!);
  const first = recordStarts.pop()!;
  const lists = [integers(recordStarts, 8), integers(byTitle, 4), integers(clusterStarts, 8)];
  const [paths, titles, clusterList, end] = startsOf(lists, first);
  const body = Buffer.concat([types, Buffer.concat(clusters), Buffer.concat(records), ...lists]);
  const header = Buffer.concat([
    Buffer.from('ZIM\x04'),
    integers({ old: [5, 0], new: [6, 1], listed: [6, 3] }[layout], 2),
    createHash('md5').update(body).digest(),
    integers([entries.length, clusters.length], 4),
    integers([paths], 8),
    layout === 'listed' ? Buffer.alloc(8, 0xff) : integers([titles], 8),
    integers([clusterList, 80], 8),
    Buffer.alloc(8, 0xff),
    integers([end], 8),
  ]);
  return Buffer.concat([header, body, createHash('md5').update(header).update(body).digest()]);
}
