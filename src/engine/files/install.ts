import type { ProgressListener } from '../spec.ts';
import { convertedBytes, removeConversion } from '../convert/convert.ts';
import { copyFile, writeJson, type Folder, type Store, MANIFEST_FILE } from './folder.ts';
import { build } from './build.ts';
import { changedFiles, lostFiles } from './inventory.ts';
import { PROGRESS_FILE, readManifest, type Manifest } from './manifest.ts';
import { planInstall, pullJson, type Base, type BaseFinder, type PlannedFile } from './plan.ts';
import { localRepository, RevisionMoved, type Repository } from './repository.ts';
import { isStorageFull, noRoom, withRoom } from './room.ts';
import type { Wish } from './route.ts';
import { SUPPORT_FILES } from './support-files.ts';

export interface Installation {
  manifest: Manifest;
  /** Holds the config, the tokenizer and the graph. */
  folder: Folder;
}

export interface InstallRequest extends Wish {
  repository: Repository;
  /** Where the result is kept. It may be the repository's own folder. */
  target: Store;
  fingerprint?: string;
  /** Without it, an adapter is refused. */
  findBase?: BaseFinder;
  onProgress: ProgressListener;
  /** Hears of downloads for which the hub gave no hash. */
  onUnchecked?: (files: string[]) => void;
}

// An adapter and its base may each move once before they are pinned.
const MAX_MOVES = 2;

/** Makes a model ready to load. Once that is done, it needs no network again. */
export async function install(request: InstallRequest): Promise<Installation> {
  const { findBase: find } = request;
  let base: Promise<Base> | undefined;
  const findBase: BaseFinder | undefined = find && ((named) => (base ??= find(named)));
  for (let moves = 0; ; moves++) {
    try {
      const manifest =
        (await keptManifest(request)) ?? (await installAfresh({ ...request, findBase }));
      return { manifest, folder: folderOf(manifest, request) };
    } catch (error) {
      if (isStorageFull(error)) throw noRoom('Storage is full.');
      if (!(error instanceof RevisionMoved) || moves === MAX_MOVES) throw error;
    }
  }
}

/** A model that was converted at float32, as the base of an adapter. Null for any other folder. */
export async function convertedRepository(
  folder: Folder,
  name: string,
): Promise<Repository | null> {
  const converted = await readManifest(folder);
  if (converted?.route !== 'convert' || converted.precision !== 'f32') return null;
  if ((await lostFiles(folder, converted)).length > 0) return null;
  const isChecked = (): boolean => converted.unchecked?.length === 0;
  return { ...localRepository(folder, name), converted, isChecked };
}

function folderOf({ route }: Manifest, { repository, target }: InstallRequest): Folder {
  return route === 'convert' ? target : repository.folder;
}

/** Of an installation that is whole, or can be made so by fetching single files again. */
async function keptManifest(request: InstallRequest): Promise<Manifest | null> {
  const { repository, target, fingerprint = '', onProgress } = request;
  const kept = await readManifest(target);
  if (kept?.fingerprint !== fingerprint) return null;
  const folder = folderOf(kept, request);
  const lost = await lostFiles(folder, kept);
  if (lost.length === 0) return kept;

  for (const file of kept.damaged) await repository.discard(file);
  const isAsServed = (file: string): boolean =>
    kept.route === 'export' || (!kept.base && SUPPORT_FILES.includes(file));
  if (!lost.every((file) => kept.files[file] && isAsServed(file))) return null;
  const wanted = lost.map((file) => ({ repository, file, size: kept.files[file]!.size }));
  await pullFiles(wanted, onProgress);
  for (const file of lost) await copyFile(repository.folder, folder, file);
  const records = Object.fromEntries(lost.map((file) => [file, kept.files[file]]));
  if ((await changedFiles(folder, records)).length > 0) return null;
  const mended = { ...kept, damaged: [] };
  await writeJson(target, MANIFEST_FILE, mended);
  return mended;
}

async function installAfresh(request: InstallRequest): Promise<Manifest> {
  const { repository, target, fingerprint = '', onProgress } = request;
  await target.remove(MANIFEST_FILE);
  onProgress({ phase: 'checking', done: 0, total: 0 });
  const plan = await planInstall(repository, request, request.findBase);
  const { route, files } = plan;
  let needed = 0;
  if (route.kind === 'convert') {
    await removeConversion(target);
    needed += convertedBytes(route.shape, route.precision);
  }
  for (const { repository: from, file, size } of files) {
    needed += Math.max(0, size - (await from.heldBytes(file)));
  }

  return withRoom(target, needed, async () => {
    await writeJson(target, PROGRESS_FILE, { total: bytesToDownload(files) });
    await pullFiles(files, onProgress);
    const manifest: Manifest = {
      format: 1,
      fingerprint,
      ...(await build(plan, target, onProgress)),
    };
    await writeJson(target, MANIFEST_FILE, manifest);
    await target.remove(PROGRESS_FILE);
    const unchecked = files.filter(
      ({ repository: from, file }) => from.isRemote && !from.isChecked(file),
    );
    if (unchecked.length > 0) request.onUnchecked?.(unchecked.map(({ file }) => file));
    return manifest;
  });
}

async function pullFiles(files: PlannedFile[], onProgress: ProgressListener): Promise<void> {
  const total = bytesToDownload(files);
  let before = 0;
  for (const { repository, file, size } of files) {
    await repository.pull(file, (bytes) => {
      const done = before + bytes;
      onProgress({ phase: 'downloading', done, total: Math.max(done, total) });
    });
    if (repository.isRemote) before += size;
    if (file.endsWith('.json')) await pullJson(repository, file);
  }
}

function bytesToDownload(files: PlannedFile[]): number {
  return files.reduce((sum, { repository, size }) => sum + (repository.isRemote ? size : 0), 0);
}
