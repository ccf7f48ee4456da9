import { bytesToHex } from '@noble/hashes/utils.js';
import { checksum } from '../../checksum.ts';
import { PUBLIC_HUB, type ByteListener, type Verdict } from '../../spec.ts';
import { MLC_BUILDS, mlcBuildOf, type MlcBuild } from './builds.ts';

export const MLC_CONFIG_FILE = 'mlc-chat-config.json';
/** Lists the shards of the weights. */
export const MLC_INDEX_FILE = 'tensor-cache.json';
/** With the shards, all that a build needs from its repository, always at revision `main`. */
export const MLC_FILES = [
  MLC_CONFIG_FILE,
  MLC_INDEX_FILE,
  'tokenizer.json',
  'tokenizer_config.json',
];

/** Files are stored under this address wherever they came from, so they are found offline too. */
export function mlcModelUrl({ id }: MlcBuild): string {
  return `${PUBLIC_HUB}${id}/resolve/main/`;
}

export interface MlcShard {
  file: string;
  bytes: number;
}

/** Reads the parsed `MLC_INDEX_FILE`. Returns null if it is not a list of plainly named shards. */
export function mlcShardsOf(index: unknown): MlcShard[] | null {
  const records = (index as { records?: unknown } | null)?.records;
  if (!Array.isArray(records) || records.length === 0) return null;
  const shards = records.map((record) => ({ file: record?.dataPath, bytes: record?.nbytes }));
  const isPlain = ({ file, bytes }: MlcShard): boolean =>
    typeof file === 'string' &&
    /^params_shard_\d{1,5}\.bin$/.test(file) &&
    Number.isSafeInteger(bytes) &&
    bytes > 0;
  return shards.every(isPlain) ? shards : null;
}

/** The Cache API stores in which WebLLM looks for a file before it goes to the network. */
const CACHES = { config: 'webllm/config', library: 'webllm/wasm', model: 'webllm/model' };
const HASH_HEADER = 'x-sha256';
const CHECKED_HEADER = 'x-matched-hub';

export interface MlcDownload {
  content: Blob;
  /** Whether it matched a hash from the hub. */
  isChecked: boolean;
}

/** One build's files in this browser. Each is there whole, with its hash, or not at all. */
export class MlcStore {
  readonly build: MlcBuild;

  constructor(build: MlcBuild) {
    this.build = build;
  }

  async get(file: string): Promise<Response | undefined> {
    const { cacheName, url } = this.placeOf(file);
    return caches.match(url, { cacheName });
  }

  /** Returns null for a file that is not stored. */
  async size(file: string): Promise<number | null> {
    const response = await this.get(file);
    return response ? Number(response.headers.get('content-length')) : null;
  }

  async put(file: string, { content, isChecked }: MlcDownload): Promise<void> {
    const { cacheName, url } = this.placeOf(file);
    const headers = {
      'content-length': `${content.size}`,
      [HASH_HEADER]: await sha256(content),
      [CHECKED_HEADER]: `${isChecked}`,
    };
    await (await caches.open(cacheName)).put(url, new Response(content, { headers }));
  }

  /** Whether every file from the hub matched its hash there. The library is not from the hub. */
  async hashesChecked(): Promise<boolean> {
    const files = (await this.files()).filter((file) => file !== this.build.libraryFile);
    const responses = await Promise.all(files.map((file) => this.get(file)));
    return responses.every((response) => response?.headers.get(CHECKED_HEADER) === 'true');
  }

  async isIntact(file: string): Promise<boolean> {
    const response = await this.get(file);
    const hash = await response?.blob().then(sha256, () => null);
    return hash === response?.headers.get(HASH_HEADER) && Boolean(hash);
  }

  async remove(file: string): Promise<void> {
    const { cacheName, url } = this.placeOf(file);
    await (await caches.open(cacheName)).delete(url);
  }

  /** Returns null until the index is stored. */
  async shards(): Promise<MlcShard[] | null> {
    const index = await this.get(MLC_INDEX_FILE);
    return mlcShardsOf(await index?.json().catch(() => null));
  }

  async weightsChecksum(): Promise<string> {
    const hashes = ((await this.shards()) ?? []).map(async ({ file }) =>
      (await this.get(file))?.headers.get(HASH_HEADER),
    );
    return checksum((await Promise.all(hashes)).join());
  }

  /** Every file that the build is known to need. */
  async files(): Promise<string[]> {
    const shards = (await this.shards()) ?? [];
    return [...MLC_FILES, this.build.libraryFile, ...shards.map(({ file }) => file)];
  }

  /** Also drops shards that no index lists, and the library of an earlier version of WebLLM. */
  async empty(): Promise<void> {
    const { build } = this;
    for (const name of Object.values(CACHES)) {
      const cache = await caches.open(name);
      for (const { url } of await cache.keys()) {
        const isOwn = url.startsWith(mlcModelUrl(build)) || url.endsWith(`/${build.libraryFile}`);
        if (isOwn) await cache.delete(url);
      }
    }
  }

  /** Holds a lock, so that two tabs share one download, and nothing is deleted in the middle of one. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    return navigator.locks.request(`install:${this.build.id}`, work);
  }

  private placeOf(file: string): { cacheName: string; url: string } {
    const { build } = this;
    if (file === build.libraryFile) return { cacheName: CACHES.library, url: build.libraryUrl };
    const cacheName = file === MLC_CONFIG_FILE ? CACHES.config : CACHES.model;
    return { cacheName, url: mlcModelUrl(build) + file };
  }
}

async function sha256(content: Blob): Promise<string> {
  return bytesToHex(
    new Uint8Array(await crypto.subtle.digest('SHA-256', await content.arrayBuffer())),
  );
}

export interface StoredMlcBuild {
  build: MlcBuild;
  /** What it takes up now. */
  bytes: number;
  /** Whether it loads without the network. Loading an incomplete one fetches what it lacks. */
  complete: boolean;
  hashesChecked: boolean;
}

/** The builds that have any file in this browser. */
export async function listMlcBuilds(): Promise<StoredMlcBuild[]> {
  // A page that is not a secure context has no Cache API.
  if (!('caches' in globalThis)) return [];
  const stored = await Promise.all(
    MLC_BUILDS.map(async (build) => {
      const store = new MlcStore(build);
      const sizes = await Promise.all((await store.files()).map((file) => store.size(file)));
      const bytes = sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0);
      const complete = !sizes.includes(null);
      return { build, bytes, complete, hashesChecked: complete && (await store.hashesChecked()) };
    }),
  );
  return stored.filter(({ bytes }) => bytes > 0);
}

export async function deleteMlcBuild(id: string): Promise<void> {
  const store = new MlcStore(mlcBuildOf(id));
  await store.exclusively(() => store.empty());
}

/** Hashes every file again, and drops those that have changed, so that the next load repairs them. */
export async function verifyMlcBuild(id: string, onProgress?: ByteListener): Promise<Verdict> {
  const store = new MlcStore(mlcBuildOf(id));
  return store.exclusively(async () => {
    const files = await store.files();
    const sizes = await Promise.all(files.map(async (file) => (await store.size(file)) ?? 0));
    const total = sizes.reduce((sum, size) => sum + size);
    const damaged: string[] = [];
    let done = 0;
    for (const [index, file] of files.entries()) {
      if (!(await store.isIntact(file))) damaged.push(file);
      onProgress?.({ done: (done += sizes[index]), total });
    }
    for (const file of damaged) await store.remove(file);
    return { damaged, unchecked: [] };
  });
}
