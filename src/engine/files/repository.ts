import { Fault } from '../fault.ts';
import {
  download,
  isSameFile,
  retrying,
  type DownloadSink,
  type RetryOptions,
  type ByteCountListener,
} from './download.ts';
import type { Folder, LocalFile, Store } from './folder.ts';
import { describeOnHub, listOnHub, peekOnHub, type HubAddress, type HubFile } from './hub.ts';
import type { Inventory } from './manifest.ts';
import type { QuantisingSink } from './quantising-sink.ts';

/** Where a model's files come from: the hub, or a folder on this device. */
export interface Repository {
  readonly name: string;
  /** Where files lie once they are pulled. */
  readonly folder: Folder;
  readonly isRemote: boolean;
  /** The commit that its files come from, where the hub names it. */
  readonly commit: string | null;
  /** Lists the paths of its files, or returns null if it cannot. */
  list(): Promise<string[] | null>;
  /** Opens a file for reading without storing it. Returns null for a missing file. */
  peek(file: string): Promise<LocalFile | null>;
  /** This exists if its files need no hashing: they are a person's own, or have their hashes on record. */
  recordsOf?(files: string[]): Inventory['files'];
  /** This exists if it keeps its own inventory, in which damage must be recorded too. */
  markDamaged?(files: string[]): Promise<void>;
  /** Returns null for a missing file. */
  size(file: string): Promise<number | null>;
  /** How much of a file is on the device already. */
  heldBytes(file: string): Promise<number>;
  /**
   * Downloads a file into the folder, unless it is there, or into `sink`. Returns false for a
   * missing file.
   */
  pull(file: string, onBytes?: ByteCountListener, sink?: QuantisingSink): Promise<boolean>;
  /** Whether a pulled file matched a hash from the hub. */
  isChecked(file: string): boolean;
  /** Forgets a pulled file. A person's own files are never touched. */
  discard(file: string): Promise<void>;
}

/** The repository has been pinned to the new commit: ask for every file again. */
export class RevisionMoved extends Fault {
  constructor(name: string) {
    super('download-broken', `${name} was changed during its download. Try again.`);
  }
}

export function localRepository(
  folder: Folder,
  name = folder.location,
  files: string[] = [],
): Repository {
  const size = async (file: string): Promise<number | null> =>
    (await folder.open(file))?.size ?? null;
  return {
    name,
    folder,
    isRemote: false,
    commit: null,
    list: async () => files,
    peek: (file) => folder.open(file),
    recordsOf: (names) => Object.fromEntries(names.map((each) => [each, null])),
    size,
    heldBytes: async (file) => (await size(file)) ?? 0,
    pull: async (file) => (await size(file)) !== null,
    isChecked: () => false,
    discard: async () => {},
  };
}

export function hubRepository(
  address: HubAddress,
  folder: Store,
  retry: RetryOptions = {},
): Repository {
  return new HubRepository(address, folder, retry);
}

/**
 * Asks for a revision by its name, which is how mirrors keep it, and by commit only once the name
 * has been seen to move.
 */
class HubRepository implements Repository {
  readonly name: string;
  readonly folder: Store;
  readonly isRemote = true;
  commit: string | null = null;
  private address: HubAddress;
  private readonly patience: RetryOptions;
  private readonly described = new Map<string, HubFile | null>();
  private readonly pulled = new Set<string>();

  constructor(address: HubAddress, folder: Store, retry: RetryOptions) {
    this.name = address.revision === 'main' ? address.id : `${address.id}@${address.revision}`;
    this.address = address;
    this.folder = folder;
    this.patience = retry;
  }

  async size(file: string): Promise<number | null> {
    const wanted = await this.describe(file);
    return wanted && (wanted.size ?? 0);
  }

  list(): Promise<string[] | null> {
    return retrying(() => listOnHub(this.address), this.patience);
  }

  async peek(file: string): Promise<LocalFile | null> {
    const size = await this.size(file);
    if (size === null) return null;
    const held = await this.folder.open(file);
    if (held?.size === size && (await isSameFile(held, (await this.describe(file))!))) {
      this.pulled.add(file);
      return held;
    }
    const read: LocalFile['read'] = (offset, length) =>
      retrying(() => peekOnHub(this.address, file, offset, length), this.patience);
    return { size: size || Infinity, read };
  }

  heldBytes(file: string): Promise<number> {
    return this.folder.heldBytes(file);
  }

  async pull(
    file: string,
    onBytes: ByteCountListener = () => {},
    sink?: QuantisingSink,
  ): Promise<boolean> {
    const wanted = await this.describe(file);
    if (!wanted) return false;
    const held = sink ? null : await this.folder.open(file);
    if (held && (this.pulled.has(file) || (await isSameFile(held, wanted)))) {
      onBytes(held.size);
    } else {
      await this.folder.remove(file);
      const attempt = async (isRetry: boolean, onBytesHeld: ByteCountListener): Promise<void> => {
        if (isRetry) await this.fetchDescription(file);
        const open = (version: string): Promise<DownloadSink> =>
          sink?.resume(version, wanted) ?? this.folder.resume(file, version);
        await download(this.address, file, wanted, open, (bytes) => {
          onBytesHeld(bytes);
          onBytes(bytes);
        });
      };
      await retrying(attempt, this.patience);
    }
    this.pulled.add(file);
    return true;
  }

  isChecked(file: string): boolean {
    return Boolean(this.described.get(file)?.hash);
  }

  discard(file: string): Promise<void> {
    return this.folder.remove(file);
  }

  private async describe(file: string): Promise<HubFile | null> {
    const known = this.described.get(file);
    if (known !== undefined) return known;
    // The first request is not retried, so that a device with no network fails at once.
    const first = this.described.size === 0 && { pausesMs: [] };
    return retrying(() => this.fetchDescription(file), { ...this.patience, ...first });
  }

  private async fetchDescription(file: string): Promise<HubFile | null> {
    const found = await describeOnHub(this.address, file);
    const earlier = this.described.get(file);
    const commit = found?.commit ?? null;
    const isOtherCommit = commit && this.commit && commit !== this.commit;
    if (isOtherCommit || (earlier && versionOf(earlier) !== versionOf(found))) {
      this.address = { ...this.address, revision: commit ?? this.address.revision };
      this.commit = commit;
      this.described.clear();
      this.pulled.clear();
      throw new RevisionMoved(this.name);
    }
    this.commit ??= commit;
    this.described.set(file, found);
    return found;
  }
}

function versionOf(file: HubFile | null): string | null {
  return file && (file.hash ?? file.etag ?? String(file.size));
}
