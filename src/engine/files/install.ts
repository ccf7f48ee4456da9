import { sha256Hex } from '../checksum.ts';
import { Fault, messageOf } from '../fault.ts';
import type { ModelName, ProgressListener } from '../spec.ts';
import { ADAPTER_CONFIG, readAdapterConfig, type NamedBase } from '../weights/adapter-config.ts';
import { build, bytesNeeded, bytesToDownload, pullFiles } from './build.ts';
import {
  copyFile,
  isStorageFull,
  MANIFEST_FILE,
  storageFull,
  readJson,
  withFreeSpace,
  writeJson,
  type Folder,
  type Store,
} from './folder.ts';
import { Interruption, isTransient } from './hub.ts';
import {
  changedFiles,
  isRewritten,
  missingFiles,
  PROGRESS_FILE,
  readManifest,
  SUPPORT_FILES,
  type Manifest,
} from './manifest.ts';
import { isUnusable, planInstall } from './plan.ts';
import { RevisionMoved, type Repository } from './repository.ts';
import type { WeightsRequest } from './route.ts';

export interface Installation {
  manifest: Manifest;
  /** Holds the files that the manifest lists. */
  folder: Folder;
  /** An adapter's base model. It is a separate installation, and its weights are not copied. */
  base?: Installation;
  /** Makes the next `install` repair these files. */
  markDamaged(files: string[]): Promise<void>;
}

type BaseInstaller = (named: NamedBase) => Promise<Installation & { name: ModelName }>;

interface InstallRequest extends WeightsRequest {
  repository: Repository;
  /** Where the manifest and any rewritten weights are kept. It may be the repository's own folder. */
  target: Store;
  fingerprint?: string;
  /** If this is absent, an adapter is refused. */
  installBase?: BaseInstaller;
  onProgress: ProgressListener;
  /** Receives the names of the downloads for which the hub gave no hash. */
  onUnchecked?: (files: string[]) => void;
}

/** Makes a model ready to load. Once that is done, it needs no network again. */
export async function install(request: InstallRequest): Promise<Installation> {
  // Once a revision has moved, it is asked for by its commit, and so cannot move again.
  for (let hasMoved = false; ; hasMoved = true) {
    try {
      return await attempt(request);
    } catch (error) {
      if (isStorageFull(error)) throw storageFull('Storage is full.');
      if (!(error instanceof RevisionMoved) || hasMoved) throw error;
    }
  }
}

async function attempt(request: InstallRequest): Promise<Installation> {
  const { repository, target } = request;
  let lost: string[] = [];
  const own = await existingManifest(request, (files) => (lost = files))
    .then((kept) => kept ?? installFresh(request))
    .catch((error: unknown) => {
      throw lost.length > 0 && isTransient(error) ? repairFailed(lost, error) : error;
    });
  const folder = folderOf(own, request);
  async function markDamaged(damaged: string[]): Promise<void> {
    if (damaged.length === 0) return;
    await writeJson(target, MANIFEST_FILE, { ...own, damaged });
    if (folder === repository.folder) await repository.markDamaged?.(damaged);
  }
  if (own.route !== 'adapter') return { manifest: own, folder, markDamaged };

  const base = await baseOf(request, folder);
  const weightsChecksum = sha256Hex(base.manifest.weightsChecksum + own.weightsChecksum).slice(
    0,
    16,
  );
  return { manifest: { ...own, weightsChecksum }, folder, base, markDamaged };
}

async function baseOf(
  { repository, installBase }: InstallRequest,
  folder: Folder,
): ReturnType<BaseInstaller> {
  const named = readAdapterConfig((await readJson(folder, ADAPTER_CONFIG))!).base;
  const context = `The adapter ${repository.name} goes on`;
  const base = await installBase!(named).catch((cause: unknown) => {
    if (!isUnusable(cause) || cause.message.startsWith('The adapter')) throw cause;
    throw new Fault(cause.code, `${context} a base that cannot be had. ${cause.message}`, {
      cause,
    });
  });
  if (base.manifest.route !== 'export') return base;
  throw new Fault(
    'unsupported-model',
    `${context} ${base.name.id}, which is here as an ONNX export. Delete that, and try again.`,
  );
}

function folderOf(manifest: Manifest, { repository, target }: InstallRequest): Folder {
  return isRewritten(manifest) ? target : repository.folder;
}

/** Returns the manifest of an installation that is complete, or could be repaired file by file. */
async function existingManifest(
  request: InstallRequest,
  onLost: (files: string[]) => void,
): Promise<Manifest | null> {
  const { repository, target, fingerprint = '', onProgress } = request;
  let kept = await readManifest(target);
  if (kept?.fingerprint !== fingerprint) return null;
  const folder = folderOf(kept, request);
  if (kept.route === 'convert') {
    kept = { ...kept, damaged: await changedFiles(folder, kept.files) };
  }
  const lost = await missingFiles(folder, kept);
  if (lost.length > 0) {
    onLost(lost);
    const { files, base } = kept;
    const isAsServed = (file: string): boolean =>
      !isRewritten(kept!) || (!base && SUPPORT_FILES.includes(file));
    if (!lost.every((file) => files[file] && isAsServed(file))) return null;
    for (const file of lost) {
      // If the hub gives a hash, `pull` itself checks whether the local file is intact.
      if ((await repository.size(file)) === null) return null;
      if (!repository.isChecked(file)) await repository.discard(file);
    }
    await pullFiles(
      repository,
      lost.map((file) => ({ file, size: files[file]!.size })),
      onProgress,
    );
    for (const file of lost) await copyFile(repository.folder, folder, file);
    const records = Object.fromEntries(lost.map((file) => [file, files[file]]));
    if ((await changedFiles(folder, records)).length > 0) return null;
    kept = { ...kept, damaged: [] };
    await writeJson(target, MANIFEST_FILE, kept);
  }
  if (kept.route !== 'convert') return kept;
  const { migrateConversion } = await import('./migrate.ts');
  return migrateConversion(target, kept, onProgress);
}

async function installFresh(request: InstallRequest): Promise<Manifest> {
  const { repository, target, fingerprint = '', onProgress } = request;
  onProgress({ phase: 'checking', done: 0, total: 0 });
  const plan = await planInstall(repository, request, request.installBase !== undefined);
  const base =
    plan.route.kind === 'adapter' ? (await baseOf(request, repository.folder)).name : null;
  // Until here, a failure leaves what was installed, so that it can be repaired once the hub is back.
  const old = await readManifest(target);
  await target.remove(MANIFEST_FILE);
  if (old && isRewritten(old)) {
    const outdated = Object.keys(old.files).filter(
      (file) => !plan.files.some((each) => each.file === file),
    );
    for (const file of outdated) await target.remove(file);
  }

  return withFreeSpace(target, await bytesNeeded(repository, plan, target), async () => {
    await writeJson(target, PROGRESS_FILE, { total: bytesToDownload(repository, plan.files) });
    const built = await build(repository, plan, target, onProgress);
    const manifest: Manifest = { format: 1, fingerprint, damaged: [], base, ...built };
    await writeJson(target, MANIFEST_FILE, manifest);
    await target.remove(PROGRESS_FILE);
    if (repository.isRemote && built.unchecked.length > 0) request.onUnchecked?.(built.unchecked);
    return manifest;
  });
}

export function repairFailed(files: string[], cause: unknown): Fault {
  return new Interruption(
    `The stored copy of this model is damaged (${files.join(', ')}), and could not be mended. ${messageOf(cause)}`,
  );
}
