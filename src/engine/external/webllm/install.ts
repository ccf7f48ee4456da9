import { Fault } from '../../fault.ts';
import { retrying, type ByteCountListener } from '../../files/download.ts';
import { matchesHubHash } from '../../files/file-hash.ts';
import { damaged, isStorageFull, storageFull, parseObject } from '../../files/folder.ts';
import { ANONYMOUS, describeOnHub, downloadFromHub } from '../../files/hub.ts';
import { repairFailed } from '../../files/install.ts';
import { PUBLIC_HUB, type ProgressListener } from '../../spec.ts';
import { MLC_LIBRARY_ROUTE, type MlcBuild } from './builds.ts';
import {
  MLC_FILES,
  MLC_INDEX_FILE,
  mlcShardsOf,
  type MlcDownload,
  type MlcShard,
  type MlcStore,
} from './store.ts';

// A library is a few megabytes.
const TIMEOUT_MS = 300_000;

/** Fetches one of WebLLM's compiled model libraries, which have no published hash. */
export async function downloadMlcLibrary(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const fail = (cause: string): never => {
    throw new Fault(
      'download-broken',
      `WebLLM's library did not arrive from ${new URL(url).host}: ${cause}. Check the network, and sign in if it asks you to, or choose an ONNX model.`,
    );
  };
  const brokeOff = (): never => fail('the connection failed');
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { ...ANONYMOUS, cache: 'no-store', signal }).catch(brokeOff);
  const bytes = await response.arrayBuffer().catch(brokeOff);
  if (!response.ok) fail(`it answered HTTP ${response.status}`);
  if (!WebAssembly.validate(bytes)) fail('what it sent is not a whole WebAssembly module');
  return new Uint8Array(bytes);
}

// The largest tokenizers are about 35 MB.
const MAX_JSON_BYTES = 128 * 2 ** 20;

/**
 * Puts what a build lacks into WebLLM's caches. What is there already is hashed, since a damaged
 * file must never answer. WebLLM's own downloader keeps whatever arrives, a sign-in page
 * included, and files it under the address of the mirror that happened to send it.
 */
export async function installBuild(
  store: MlcStore,
  hubUrl: string,
  onProgress: ProgressListener,
): Promise<void> {
  const { build } = store;
  const dropped: string[] = [];
  const retry = { onProgress };
  async function lacks(file: string): Promise<boolean> {
    if ((await store.size(file)) === null) return true;
    if (await store.isIntact(file)) return false;
    dropped.push(file);
    await store.remove(file);
    return true;
  }
  onProgress({ phase: 'checking', done: 0, total: 0 });
  try {
    for (const file of MLC_FILES) {
      if (await lacks(file))
        await store.put(file, await retrying(() => downloadJson(build, hubUrl, file), retry));
    }
    // The library is fetched before the weights, since it comes from another host and they are of
    // no use without it.
    if (await lacks(build.libraryFile)) {
      await store.put(build.libraryFile, await downloadLibrary(build, hubUrl));
    }
    const shards = (await store.shards())!;
    const total = bytesOf(shards);
    const missing: MlcShard[] = [];
    let checked = 0;
    for (const shard of shards) {
      if (await lacks(shard.file)) missing.push(shard);
      else onProgress({ phase: 'checking', done: (checked += shard.bytes), total });
    }
    await ensureFreeSpace(bytesOf(missing));

    let done = checked;
    for (const { file, bytes } of missing) {
      const onBytes = (count: number): void =>
        onProgress({ phase: 'downloading', done: done + count, total });
      const shard = await retrying(() => download(build, hubUrl, file, bytes, onBytes), retry);
      if (shard.content.size < bytes)
        throw damaged(file, `it is shorter than ${MLC_INDEX_FILE} says`);
      await store.put(file, shard);
      done += bytes;
    }
  } catch (error) {
    if (!isStorageFull(error)) throw dropped.length > 0 ? repairFailed(dropped, error) : error;
    await store.empty();
    throw storageFull('Storage ran out, so the unfinished model was removed.');
  }
}

function bytesOf(shards: MlcShard[]): number {
  return shards.reduce((sum, { bytes }) => sum + bytes, 0);
}

async function downloadJson(build: MlcBuild, hubUrl: string, file: string): Promise<MlcDownload> {
  const json = await download(build, hubUrl, file, MAX_JSON_BYTES);
  const value = parseObject(await json.content.text(), file);
  if (file === MLC_INDEX_FILE && !mlcShardsOf(value)) throw damaged(file, 'it lists no shards');
  return json;
}

async function download(
  { id }: MlcBuild,
  hubUrl: string,
  file: string,
  maxBytes: number,
  onBytes?: ByteCountListener,
): Promise<MlcDownload> {
  const address = { hubUrl, id, revision: 'main' };
  const facts = await describeOnHub(address, file);
  const found = facts && (await downloadFromHub(address, file));
  if (!found) {
    throw new Fault('unsupported-model', `${id} has no ${file} on the hub. Choose another model.`);
  }
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let received = 0;
  for await (const chunk of found.chunks) {
    if ((received += chunk.length) > maxBytes) throw damaged(file, 'it is too long');
    chunks.push(chunk as Uint8Array<ArrayBuffer>);
    onBytes?.(received);
  }
  const content = new Blob(chunks);
  const read = async (offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> =>
    new Uint8Array(await content.slice(offset, offset + length).arrayBuffer());
  if (facts.hash && !(await matchesHubHash({ size: content.size, read }, facts.hash))) {
    throw damaged(file, "it does not match the hub's hash");
  }
  return { content, isChecked: facts.hash !== null };
}

async function downloadLibrary(build: MlcBuild, hubUrl: string): Promise<MlcDownload> {
  const { libraryUrl, libraryFile } = build;
  const url = hubUrl === PUBLIC_HUB ? libraryUrl : hubUrl + MLC_LIBRARY_ROUTE + libraryFile;
  return { content: new Blob([await downloadMlcLibrary(url)]), isChecked: false };
}

async function ensureFreeSpace(bytes: number): Promise<void> {
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  if (bytes === 0 || bytes <= quota - usage) return;
  const [needed, offered] = [bytes, quota - usage].map((count) => Math.round(count / 1e6));
  throw storageFull(
    `This model needs ${needed} MB of storage, and the browser offers ${offered} MB.`,
  );
}
