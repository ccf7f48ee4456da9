import * as v from 'valibot';
import { Fault } from '../../fault.ts';
import {
  MANIFEST_FILE,
  readJson,
  withFreeSpace,
  writeJson,
  type Folder,
  type Store,
} from '../../files/folder.ts';
import { changedFiles, Inventory, recordFiles } from '../../files/manifest.ts';
import { pullJson } from '../../files/plan.ts';
import type { Repository } from '../../files/repository.ts';
import type { ProgressListener } from '../../spec.ts';
import { EMBEDDER_FILES } from './spec.ts';

/**
 * Brings the embedder into the repository's folder, and notes its hashes in `records`. It is small
 * enough to be hashed at every load, so a damaged file is fetched again with nobody asking.
 */
export async function installEmbedder(
  repository: Repository,
  records: Store,
  onProgress: ProgressListener,
): Promise<void> {
  const { folder } = repository;
  const kept = await readInventory(records);
  const changed = kept ? await changedFiles(folder, kept.files) : [];
  if (kept && changed.length === 0) return;
  await records.remove(MANIFEST_FILE);
  for (const file of changed) await repository.discard(file);

  onProgress({ phase: 'checking', done: 0, total: 0 });
  const sizes = new Map<string, number>();
  let [total, needed] = [0, 0];
  for (const file of EMBEDDER_FILES) {
    const size = await repository.size(file);
    if (size === null) {
      throw new Fault('unknown-model', `The hub has no ${file} for ${repository.name}.`);
    }
    sizes.set(file, size);
    total += size;
    needed += Math.max(0, size - (await repository.heldBytes(file)));
  }
  await withFreeSpace(records, needed, async () => {
    let before = 0;
    for (const [file, size] of sizes) {
      await repository.pull(file, (bytes) =>
        onProgress({ phase: 'downloading', done: before + bytes, total }),
      );
      if (file.endsWith('.json')) await pullJson(repository, file);
      before += size;
    }
    await writeJson(records, MANIFEST_FILE, { files: await recordFiles(folder, EMBEDDER_FILES) });
  });
}

async function readInventory(records: Folder): Promise<Inventory | null> {
  const parsed = v.safeParse(Inventory, await readJson(records, MANIFEST_FILE).catch(() => null));
  const isWhole = parsed.success && EMBEDDER_FILES.every((file) => parsed.output.files[file]);
  return isWhole ? parsed.output : null;
}
