import { concatBytes } from '@noble/hashes/utils.js';
import type { IHasher } from 'hash-wasm';
import * as v from 'valibot';
import { FORMATS, type FormatName } from '../weights/formats.ts';
import { quantise } from '../weights/quantise.ts';
import { headerLength, openSafetensors, safetensorsHeader } from '../weights/safetensors.ts';
import { tensorBytes, type Tensor } from '../weights/tensor.ts';
import type { DownloadSink } from './download.ts';
import { hubHasher } from './file-hash.ts';
import { damaged, readJson, writeJson, type PartialFile, type Store } from './folder.ts';
import type { HubFile } from './hub.ts';

type FormatChooser = (name: string, tensor: Tensor) => FormatName;

interface Entry {
  name: string;
  source: Tensor;
  format: FormatName;
  /** The index of the part that it goes to. */
  part: number;
}

const Progress = v.object({
  version: v.string(),
  header: v.string(),
  offset: v.number(),
  hasher: v.array(v.number()),
});

// The most that a reload loses of a download, unless one tensor is larger.
const PART_BYTES = 2 ** 28;
const BATCH_BYTES = 2 ** 20;

/**
 * Takes the bytes of a safetensors file in order, and keeps only their quantised form, so that a
 * checkpoint of 6 GB needs room for 2. It writes parts, each a safetensors file of whole tensors, and
 * a download resumes from the end of the last part.
 */
export class QuantisingSink implements DownloadSink {
  size = 0;
  private readonly store: Store;
  private readonly file: string;
  private readonly chooseFormat: FormatChooser;
  private readonly partBytes: number;
  private version: string | null = null;
  private wanted: Pick<HubFile, 'size' | 'hash'> = { size: null, hash: null };
  private hasher: IHasher | null = null;
  private header = '';
  /** This is null until the header has arrived. */
  private entries: Entry[] | null = null;
  private next = 0;
  private output: PartialFile | null = null;
  private pending: Uint8Array[] = [];
  private pendingBytes = 0;

  constructor(store: Store, file: string, chooseFormat: FormatChooser, partBytes = PART_BYTES) {
    this.store = store;
    this.file = file;
    this.chooseFormat = chooseFormat;
    this.partBytes = partBytes;
  }

  /** The files that it writes. */
  get parts(): string[] {
    return [...new Set(this.entries?.map(({ part }) => this.partName(part)))];
  }

  private get progressFile(): string {
    return `${this.file}.progress.json`;
  }

  /** Resumes from the last byte within one process, and otherwise from the last finished part. */
  async resume(version: string, wanted: Pick<HubFile, 'size' | 'hash'>): Promise<this> {
    if (version === this.version) return this;
    await this.reset();
    this.version = version;
    this.wanted = wanted;
    this.hasher = wanted.hash ? await hubHasher(wanted.hash, wanted.size ?? 0) : null;
    const kept = await readJson(this.store, this.progressFile).catch(() => null);
    if (!v.is(Progress, kept) || kept.version !== version) return this;
    await this.readHeader(kept.header);
    const done = this.entries!.filter(({ source }) => source.position < kept.offset);
    for (const { part } of done)
      if (!(await this.store.open(this.partName(part)))) return this.restart();
    [this.size, this.next] = [kept.offset, done.length];
    this.hasher?.load(Uint8Array.from(kept.hasher));
    return this;
  }

  async append(bytes: Uint8Array): Promise<void> {
    while (bytes.length > 0) {
      const { end, isKept } = this.stretch();
      const piece = bytes.subarray(0, Math.min(BATCH_BYTES, end - this.size));
      bytes = bytes.subarray(piece.length);
      this.hasher?.update(piece);
      this.size += piece.length;
      if (!isKept) continue;
      this.pending.push(piece);
      this.pendingBytes += piece.length;
      if (this.entries && (this.size === end || this.pendingBytes >= BATCH_BYTES))
        await this.convert();
      else if (this.size === end && end > 8)
        await this.readHeader(new TextDecoder().decode(this.take().subarray(8)));
      if (this.entries?.length === 0) throw damaged(this.file, 'it holds no tensors');
    }
  }

  async matches(hash: string): Promise<boolean> {
    return this.hasher!.digest() === hash;
  }

  async clear(): Promise<void> {
    for (const name of [this.progressFile, ...this.parts]) await this.store.remove(name);
    await this.restart();
  }

  async finish(): Promise<void> {
    if (this.next !== this.entries?.length)
      throw damaged(this.file, 'it ends before its tensors do');
  }

  /** The part at hand stays open between attempts, until `end`. */
  async close(): Promise<void> {}

  /** Once the whole model is installed, there is nothing to resume. */
  async end(isInstalled: boolean): Promise<void> {
    await this.output?.clear();
    await this.output?.close();
    this.output = null;
    if (isInstalled) await this.store.remove(this.progressFile);
  }

  /** Finds the section of the file that is arriving: the header's length, the header, a tensor or a gap. */
  private stretch(): { end: number; isKept: boolean } {
    if (!this.entries && this.size < 8) return { end: 8, isKept: true };
    if (!this.entries) {
      const start = this.take(0);
      return {
        end: 8 + headerLength(start, this.wanted.size || Infinity, this.file),
        isKept: true,
      };
    }
    const source = this.entries[this.next]?.source;
    if (!source || this.size < source.position) {
      return { end: source?.position ?? Infinity, isKept: false };
    }
    return { end: source.position + tensorBytes(source), isKept: true };
  }

  private async readHeader(text: string): Promise<void> {
    const json = new TextEncoder().encode(text);
    const length = new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer);
    const file = {
      size: this.wanted.size || Infinity,
      read: async (at: number) => (at ? json : length),
    };
    const tensors = await openSafetensors({ open: async () => file }, [this.file]);
    const sorted = [...tensors].sort(([, a], [, b]) => a.position - b.position);
    let [part, partStart, end] = [0, 0, 0];
    this.header = text;
    this.entries = sorted.map(([name, source]) => {
      if (source.position < end) throw damaged(this.file, 'its tensors overlap');
      if (end - partStart >= this.partBytes) [part, partStart] = [part + 1, end];
      end = source.position + tensorBytes(source);
      return { name, source, format: this.chooseFormat(name, source), part };
    });
  }

  /** Writes the whole blocks that have arrived of the tensor at hand. */
  private async convert(): Promise<void> {
    const { name, source, format, part } = this.entries![this.next];
    const blockBytes = FORMATS[format].weights * FORMATS[source.format].bytes;
    const isSame = format === source.format;
    const arrived = this.take(this.pendingBytes - (isSame ? 0 : this.pendingBytes % blockBytes));
    const converted = isSame ? arrived : quantise(arrived, source.format, format);
    if (!converted) throw damaged(this.file, `${name} has weights that are not finite`);
    this.output ??= await this.openPart(part);
    await this.output.append(converted);
    if (this.size < source.position + tensorBytes(source)) return;
    if (this.entries![++this.next]?.part === part) return;
    await this.output.finish();
    this.output = null;
    const hasher = Array.from(this.hasher?.save() ?? []);
    const { version, header, size: offset } = this;
    await writeJson(this.store, this.progressFile, { version, header, offset, hasher });
  }

  private async openPart(part: number): Promise<PartialFile> {
    const output = await this.store.resume(this.partName(part), '00000000');
    const own = this.entries!.filter((entry) => entry.part === part);
    await output.clear();
    await output.append(
      safetensorsHeader(own.map(({ name, format, source }) => [name, { ...source, format }])),
    );
    return output;
  }

  /** Removes and returns the first `count` pending bytes. With 0, it returns all and removes none. */
  private take(count = this.pendingBytes): Uint8Array {
    const joined = this.pending.length === 1 ? this.pending[0] : concatBytes(...this.pending);
    this.pending = [joined.subarray(count)];
    this.pendingBytes -= count;
    return joined.subarray(0, count || undefined);
  }

  private partName(part: number): string {
    return this.file.replace(/\.safetensors$/, `.quantised-${part}`);
  }

  private async restart(): Promise<this> {
    await this.reset();
    const { hash, size } = this.wanted;
    this.hasher = hash ? await hubHasher(hash, size ?? 0) : null;
    return this;
  }

  private async reset(): Promise<void> {
    await this.end(false);
    Object.assign(this, { size: 0, entries: null, next: 0, pending: [], pendingBytes: 0 });
  }
}
