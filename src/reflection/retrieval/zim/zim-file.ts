// Reads a ZIM archive in place, by ranges. The format: https://wiki.openzim.org/wiki/ZIM_file_format
import { badInput, Fault } from '../../../engine/fault.ts';
import type { LocalFile } from '../../../engine/files/folder.ts';
import {
  decompressXz,
  decompressZstd,
  integerOf,
  MAX_CLUSTER_BYTES,
  type ReadAt,
} from './decompress.ts';

/** A directory entry. A redirect has `target`, and any other entry a place in a cluster. */
export interface Entry {
  namespace: string;
  path: string;
  title: string;
  mimeType?: string;
  target?: number;
  cluster?: number;
  blob?: number;
}

/** Positions in one of the archive's sorted lists, `to` excluded. */
export interface Range {
  from: number;
  to: number;
}

/** Where an item lies in its cluster. `position` is the cluster's, unless that is compressed. */
interface Item {
  start: number;
  end: number;
  position: number | null;
  read: ReadAt;
}

const MAGIC = 0x044d495a;
const HEADER_BYTES = 80;
const CHECKSUM_BYTES = 16;
const NO_TITLE_LIST = 0xffff_ffff_ffff_ffffn;
const REDIRECT = 0xffff;
const DECOMPRESSORS: Partial<Record<number, typeof decompressXz>> = {
  4: decompressXz,
  5: decompressZstd,
};
const HAS_WIDE_OFFSETS = 0x10;

/** The last steps of a binary search fall close together, and share a page. */
const PAGE_BYTES = 4096;
const MAX_ENTRY_BYTES = 64 * 1024;
const MAX_REDIRECTS = 10;

const [utf8, toUtf8] = [new TextDecoder(), new TextEncoder()];

/** It keeps all that it has read, so open one for each look-up. */
export class ZimFile {
  private readonly name: string;
  private readonly file: LocalFile;
  private readonly pages = new Map<number, Promise<Uint8Array>>();
  private readonly clusters = new Map<number, Promise<Uint8Array>>();
  private header!: DataView;
  private mimeTypes!: string[];
  private titleList!: { position: number; length: number };

  private constructor(name: string, file: LocalFile) {
    this.name = name;
    this.file = file;
  }

  /** Throws a fault that names the cause if the file is not a whole archive. */
  static async open(name: string, file: LocalFile): Promise<ZimFile> {
    const zim = new ZimFile(name, file);
    await zim.readHeader();
    return zim;
  }

  /** Tells one edition of an archive from every other, whatever its file is called. */
  get uuid(): string {
    const bytes = new Uint8Array(this.header.buffer, this.header.byteOffset + 8, 16);
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  }

  get entryCount(): number {
    return this.header.getUint32(24, true);
  }

  /** Since version 6.1 all content is in namespace C. Before it, articles were in A. */
  private get articleNamespace(): string {
    const [major, minor] = [4, 6].map((at) => this.header.getUint16(at, true));
    return major === 6 && minor >= 1 ? 'C' : 'A';
  }

  /** The entry at this place in the order of paths. */
  async entry(index: number): Promise<Entry> {
    if (index >= this.entryCount) throw this.damaged('an entry is missing');
    const position = await this.integer(this.pointer(32) + 8 * index, 8);
    for (let length = 256; length <= MAX_ENTRY_BYTES; length *= 16) {
      const bytes = await this.bytes(position, Math.min(length, this.file.size - position));
      if (bytes.length < CHECKSUM_BYTES) break;
      const view = viewOf(bytes);
      const mime = view.getUint16(0, true);
      const [path, title, ...rest] = utf8
        .decode(bytes.subarray(mime === REDIRECT ? 12 : 16))
        .split('\0');
      if (rest.length === 0) continue;
      const named = { namespace: String.fromCharCode(bytes[3]), path, title: title || path };
      const [first, second] = [8, 12].map((at) => view.getUint32(at, true));
      return mime === REDIRECT
        ? { ...named, target: first }
        : { ...named, mimeType: this.mimeTypes[mime], cluster: first, blob: second };
    }
    throw this.damaged('an entry has no end');
  }

  async findPath(path: string, namespace = this.articleNamespace): Promise<Entry | null> {
    const keyAt = async (at: number): Promise<string> => {
      const entry = await this.entry(at);
      return entry.namespace + entry.path;
    };
    // Metadata and listings come after all the content.
    const near = namespace === this.articleNamespace ? undefined : 'to';
    const at = await lowerBound(keyAt, namespace + path, { from: 0, to: this.entryCount }, near);
    return at < this.entryCount && (await keyAt(at)) === namespace + path ? this.entry(at) : null;
  }

  /** The entry at this place in the order of titles. */
  async titled(at: number): Promise<Entry> {
    return this.entry(await this.integer(this.titleList.position + 4 * at, 4));
  }

  /** The articles whose titles begin with `prefix`. A known wider range saves steps. */
  async titlesFrom(prefix: string, within?: Range): Promise<Range> {
    const keyAt = async (at: number): Promise<string> => {
      const entry = await this.titled(at);
      return entry.namespace + entry.title;
    };
    const key = this.articleNamespace + prefix;
    const all = within ?? { from: 0, to: this.titleList.length };
    const from = await lowerBound(keyAt, key, all, prefix ? undefined : 'from');
    if (from === all.to || !(await keyAt(from)).startsWith(key)) return { from, to: from };
    const rest = { from, to: all.to };
    return { from, to: await lowerBound(keyAt, `${key}\u{10ffff}`, rest, prefix ? 'from' : 'to') };
  }

  /** The entry that a redirect leads to, or null if it leads in a circle. */
  async resolve(entry: Entry): Promise<Entry | null> {
    for (let count = 0; count <= MAX_REDIRECTS; count++) {
      if (entry.target === undefined) return entry;
      entry = await this.entry(entry.target);
    }
    return null;
  }

  /** The content of an entry that is not a redirect. */
  async content(entry: Entry): Promise<Uint8Array> {
    const { start, end, read } = await this.locate(entry);
    if (end - start > MAX_CLUSTER_BYTES) throw this.damaged('an item is larger than 128 MB');
    return read(start, end - start);
  }

  async metadata(name: string): Promise<string | undefined> {
    const entry = await this.findPath(name, 'M');
    const item = entry && (await this.resolve(entry));
    return item ? utf8.decode(await this.content(item)) : undefined;
  }

  private async readHeader(): Promise<void> {
    const { name, file } = this;
    this.header = viewOf(await this.bytes(0, Math.min(HEADER_BYTES, file.size)));
    if (file.size < 4 || this.header.getUint32(0, true) !== MAGIC) {
      throw badInput(`${name} is not a ZIM archive. Choose a .zim file from library.kiwix.org.`);
    }
    const whole = file.size < HEADER_BYTES ? Infinity : this.pointer(72) + CHECKSUM_BYTES;
    if (file.size < whole) {
      const share = Math.floor((100 * file.size) / whole);
      const advice = /\.zim[a-z]{2}$/i.test(name)
        ? 'Join its parts into one .zim file.'
        : 'Let its download finish, or download it again.';
      throw badInput(`${name} is cut short: ${share}% of it is there. ${advice}`);
    }
    const major = this.header.getUint16(4, true);
    if (major !== 5 && major !== 6) {
      throw badInput(`${name} has ZIM version ${major}, and only 5 and 6 are read. Get another.`);
    }
    const types = this.pointer(56);
    const list = utf8.decode(await this.bytes(types, Math.min(PAGE_BYTES, file.size - types)));
    this.mimeTypes = list.split('\0\0')[0].split('\0');
    this.titleList = await this.findTitleList();
  }

  /** Newer archives list only their articles by title, in an item that is never compressed. */
  private async findTitleList(): Promise<ZimFile['titleList']> {
    if (this.header.getBigUint64(40, true) !== NO_TITLE_LIST) {
      return { position: this.pointer(40), length: this.entryCount };
    }
    const listing = await this.findPath('listing/titleOrdered/v1', 'X');
    // An archive with no articles has no such list.
    if (!listing) return { position: 0, length: 0 };
    const { start, end, position } = await this.locate(listing);
    if (position === null) throw this.damaged('its list of titles is compressed');
    return { position: position + start, length: Math.floor((end - start) / 4) };
  }

  private async locate({ cluster = Infinity, blob = 0 }: Entry): Promise<Item> {
    if (cluster >= this.header.getUint32(28, true)) throw this.damaged('a cluster is missing');
    const position = (await this.integer(this.pointer(48) + 8 * cluster, 8)) + 1;
    const [flags] = await this.bytes(position - 1, 1);
    const [compression, width] = [flags & 0x0f, flags & HAS_WIDE_OFFSETS ? 8 : 4];
    const isPlain = compression <= 1;
    if (!isPlain && !this.clusters.has(cluster)) {
      this.clusters.set(cluster, this.decompress(position, compression));
    }
    const held = await this.clusters.get(cluster);
    const read: ReadAt = async (at, length) => {
      if (!held) return this.bytes(position + at, length);
      if (at + length > held.length) throw this.damaged('an item lies outside its cluster');
      return held.subarray(at, at + length);
    };
    const [start, end] = await Promise.all(
      [blob, blob + 1].map(async (at) => integerOf(await read(at * width, width))),
    );
    if (end < start) throw this.damaged('an item ends before it starts');
    return { start, end, read, position: isPlain ? position : null };
  }

  private async decompress(position: number, compression: number): Promise<Uint8Array> {
    const decompress = DECOMPRESSORS[compression];
    if (!decompress) {
      throw badInput(`${this.name} uses a compression that Kiwix has given up. Get a newer one.`);
    }
    const read: ReadAt = (at, length) =>
      this.bytes(position + at, Math.min(length, this.file.size - position - at));
    return decompress(read).catch((error: unknown) => {
      throw error instanceof Fault ? error : this.damaged('a cluster cannot be unpacked');
    });
  }

  private pointer(at: number): number {
    return Number(this.header.getBigUint64(at, true));
  }

  private async integer(position: number, width: number): Promise<number> {
    return integerOf(await this.bytes(position, width));
  }

  private async bytes(position: number, length: number): Promise<Uint8Array> {
    if (length < 0 || position + length > this.file.size) {
      throw this.damaged('it points past its own end');
    }
    const offset = position % PAGE_BYTES;
    if (offset + length > PAGE_BYTES) return this.read(position, length);
    const page = position - offset;
    if (!this.pages.has(page)) {
      this.pages.set(page, this.read(page, Math.min(PAGE_BYTES, this.file.size - page)));
    }
    return (await this.pages.get(page)!).subarray(offset, offset + length);
  }

  private async read(position: number, length: number): Promise<Uint8Array> {
    const bytes = await this.file.read(position, length).catch(() => null);
    if (bytes?.length !== length) throw moved(this.name);
    return bytes;
  }

  private damaged(cause: string): Fault {
    return badInput(`${this.name} is damaged: ${cause}. Download it again.`);
  }
}

export function moved(name: string): Fault {
  return badInput(
    `${name} has been moved, changed or deleted, or its drive is not connected. Put it back, or add it again.`,
  );
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

/**
 * The first place whose key is not before `key`, in the order of UTF-8 bytes. Where that is likely to
 * be `near` one end, the search gallops from there.
 */
async function lowerBound(
  keyAt: (at: number) => Promise<string>,
  key: string,
  { from, to }: Range,
  near?: keyof Range,
): Promise<number> {
  const wanted = toUtf8.encode(key);
  for (let stride = 1; from < to; stride *= 4) {
    let middle = Math.floor((from + to) / 2);
    if (near)
      middle =
        near === 'from' ? Math.min(middle, from + stride - 1) : Math.max(middle, to - stride);
    const found = toUtf8.encode(await keyAt(middle));
    const at = wanted.findIndex((byte, place) => byte !== found[place]);
    if (at >= 0 && (found[at] ?? -1) < wanted[at]) from = middle + 1;
    else to = middle;
  }
  return from;
}
