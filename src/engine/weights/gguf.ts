// The GGUF container: typed keys, a directory of tensors, and then their data. Every count in a
// header is checked against the size of the file before anything is allocated for it.
import { Fault } from '../fault.ts';
import { damaged, type LocalFile } from '../files/folder.ts';
import { FORMATS, type FormatName } from './formats.ts';
import { storedTensor, tensorBytes, type Tensors } from './tensor.ts';

export type Metadata = Record<string, unknown>;

export interface Gguf {
  metadata: Metadata;
  /** The tensors, under the file's own names. */
  tensors: Tensors;
}

// The largest real headers, of 262,144 tokens, take 16 MB.
const MAX_HEADER_BYTES = 128 * 2 ** 20;
const MAX_ARRAY_ITEMS = 2 ** 22;
const MAX_ENTRIES = 2 ** 16;
const MAX_NAME_BYTES = 1024;
const READ_BYTES = 2 ** 21;

const MAGIC = 'GGUF';
const [STRING, ARRAY] = [8, 9];
const SPLIT_NAME = /-\d{5}-of-(\d{5})(?=\.gguf$)/i;

type Scalar = [bytes: number, read: (data: DataView, at: number) => number | boolean];
const UINT32: Scalar = [4, (data, at) => data.getUint32(at, true)];
const UINT64: Scalar = [8, (data, at) => Number(data.getBigUint64(at, true))];
const SCALARS: Record<number, Scalar> = {
  0: [1, (data, at) => data.getUint8(at)],
  1: [1, (data, at) => data.getInt8(at)],
  2: [2, (data, at) => data.getUint16(at, true)],
  3: [2, (data, at) => data.getInt16(at, true)],
  4: UINT32,
  5: [4, (data, at) => data.getInt32(at, true)],
  6: [4, (data, at) => data.getFloat32(at, true)],
  7: [1, (data, at) => data.getUint8(at) > 0],
  10: UINT64,
  11: [8, (data, at) => Number(data.getBigInt64(at, true))],
  12: [8, (data, at) => data.getFloat64(at, true)],
};

const FORMAT_NAMES = new Map(
  Object.entries(FORMATS).map(([name, { ggmlType }]) => [ggmlType, name as FormatName]),
);
/** The formats that people meet and that we lack, so that a refusal can name them. */
const OTHER_FORMATS: Record<number, string> = {
  10: 'Q2_K',
  11: 'Q3_K',
  16: 'IQ2_XXS',
  17: 'IQ2_XS',
  18: 'IQ3_XXS',
  19: 'IQ1_S',
  21: 'IQ3_S',
  22: 'IQ2_S',
  29: 'IQ1_M',
  34: 'TQ1_0',
  35: 'TQ2_0',
  39: 'MXFP4',
};

export async function isGguf(file: LocalFile): Promise<boolean> {
  return file.size >= 4 && new TextDecoder().decode(await file.read(0, 4)) === MAGIC;
}

/** The names of all the parts of a split model, given that of any one. */
export function partsOf(name: string): string[] {
  const count = SPLIT_NAME.exec(name)?.[1];
  if (!count || Number(count) === 0) return [name];
  return Array.from({ length: Number(count) }, (_, index) =>
    name.replace(SPLIT_NAME, `-${String(index + 1).padStart(5, '0')}-of-${count}`),
  );
}

/** Reads the header alone, from front to back. `index` is the file's place among a model's parts. */
export async function readGguf(file: LocalFile, name: string, index = 0): Promise<Gguf> {
  if (!(await isGguf(file))) {
    throw new Fault(
      'unsupported-model',
      `${name} is not a GGUF file: it does not begin as one. If it is only a few lines of text, it is a pointer or a web page, and the file itself has yet to be downloaded.`,
    );
  }
  const header = new Header(file, name);
  await header.number(UINT32);
  const version = await header.number(UINT32);
  if (version !== 2 && version !== 3) {
    const kind = version > 0xffff ? 'for big-endian machines' : `of version ${version}`;
    throw new Fault(
      'unsupported-model',
      `${name} is a GGUF file ${kind}, which cannot be read. Get a current copy of it.`,
    );
  }
  const tensorCount = await header.count('tensors', MAX_ENTRIES);
  const metadata: Metadata = Object.create(null);
  for (let left = await header.count('keys', MAX_ENTRIES); left > 0; left--) {
    metadata[await header.name()] = await header.value(await header.number(UINT32));
  }
  const entries: Entry[] = [];
  while (entries.length < tensorCount) entries.push(await readEntry(header, name));

  const alignment = metadata['general.alignment'] ?? 32;
  if (typeof alignment !== 'number' || !Number.isInteger(alignment) || alignment < 1) {
    throw damaged(name, 'its alignment is not a positive whole number');
  }
  const dataStart = Math.ceil(header.position / alignment) * alignment;
  const tensors: Tensors = new Map();
  let claimed = 0;
  for (const { tensor, format, shape, offset } of entries) {
    const bytes = tensorBytes({ format, shape });
    if (dataStart + offset + bytes > file.size) {
      throw damaged(name, `it ends before ${tensor} does, as a download that broke off would`);
    }
    // Tensors that overlap would let a small file fill any memory.
    if ((claimed += bytes) > file.size) throw damaged(name, 'its tensors overlap');
    if (tensors.has(tensor)) throw damaged(name, `it lists ${tensor} twice`);
    tensors.set(tensor, storedTensor(format, shape, file, [index, dataStart + offset]));
  }
  return { metadata, tensors };
}

interface Entry {
  tensor: string;
  format: FormatName;
  shape: number[];
  offset: number;
}

async function readEntry(header: Header, file: string): Promise<Entry> {
  const tensor = await header.name();
  const dimensions = await header.number(UINT32);
  if (dimensions < 1 || dimensions > 4)
    throw damaged(file, `${tensor} has ${dimensions} dimensions`);
  // The file gives the length of a row first.
  const shape: number[] = [];
  while (shape.length < dimensions) shape.unshift(await header.number(UINT64));
  const type = await header.number(UINT32);
  const format = FORMAT_NAMES.get(type);
  if (!format) {
    throw new Fault(
      'unsupported-model',
      `${file} keeps ${tensor} as ${OTHER_FORMATS[type] ?? `type ${type}`}, which is not implemented. Choose a file of 4 bits or more, such as Q4_K_M.`,
    );
  }
  const { weights } = FORMATS[format];
  if (shape.includes(0) || shape.at(-1)! % weights !== 0 || (dimensions === 1 && weights > 1)) {
    throw damaged(file, `${tensor} is [${shape}], which ${format} cannot hold`);
  }
  return { tensor, format, shape, offset: await header.number(UINT64) };
}

/** A cursor over the start of a file, which holds little more than the value that it is at. */
class Header {
  private readonly file: LocalFile;
  private readonly fileName: string;
  // A token may begin with a byte order mark.
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  private bytes = new Uint8Array();
  private data = new DataView(this.bytes.buffer);
  private start = 0;
  private at = 0;
  private items = 0;

  constructor(file: LocalFile, name: string) {
    this.file = file;
    this.fileName = name;
  }

  get position(): number {
    return this.start + this.at;
  }

  async number(scalar: Scalar): Promise<number> {
    if (this.lacks(scalar[0])) await this.load(scalar[0]);
    return this.take(scalar) as number;
  }

  async count(noun: string, max: number): Promise<number> {
    const count = await this.number(UINT64);
    if (count > max) throw damaged(this.fileName, `its header claims ${count} ${noun}`);
    return count;
  }

  async name(): Promise<string> {
    const length = await this.count('bytes for a name', MAX_NAME_BYTES);
    if (this.lacks(length)) await this.load(length);
    return this.text(length);
  }

  async value(type: number): Promise<unknown> {
    if (type !== ARRAY) return (await this.values(type, 1))[0];
    const itemType = await this.number(UINT32);
    const count = await this.count('items in a list', MAX_ARRAY_ITEMS - this.items);
    this.items += count;
    return this.values(itemType, count);
  }

  /** It waits only when it runs out, since a vocabulary has half a million strings. */
  private async values(type: number, count: number): Promise<unknown[]> {
    const scalar = type === STRING ? UINT64 : SCALARS[type];
    if (!scalar) throw damaged(this.fileName, `its header has a value of type ${type}`);
    const values: unknown[] = [];
    while (values.length < count) {
      if (this.lacks(scalar[0])) await this.load(scalar[0]);
      const value = this.take(scalar);
      if (type === STRING && this.lacks(value as number)) await this.load(value as number);
      values.push(type === STRING ? this.text(value as number) : value);
    }
    return values;
  }

  private take([bytes, read]: Scalar): number | boolean {
    return read(this.data, (this.at += bytes) - bytes);
  }

  private text(length: number): string {
    return this.decoder.decode(this.bytes.subarray(this.at, (this.at += length)));
  }

  private lacks(length: number): boolean {
    return this.at + length > this.bytes.length;
  }

  private async load(length: number): Promise<void> {
    const { file, fileName, position } = this;
    if (position + length > file.size) throw damaged(fileName, 'it ends inside its header');
    if (position + length > MAX_HEADER_BYTES) throw damaged(fileName, 'its header is over 128 MB');
    this.bytes = await file.read(
      position,
      Math.min(Math.max(length, READ_BYTES), file.size - position),
    );
    this.data = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    [this.start, this.at] = [position, 0];
  }
}
