import * as v from 'valibot';
import { checksum } from '../../../checksum.ts';
import { Fault } from '../../../fault.ts';
import { piecesOf } from '../../../files/file-hash.ts';
import {
  MANIFEST_FILE,
  readJson,
  withFreeSpace,
  writeJson,
  type Folder,
} from '../../../files/folder.ts';
import { Inventory, missingFiles, recordFiles } from '../../../files/manifest.ts';
import { localRepository, type Repository } from '../../../files/repository.ts';
import { FOLDER_PREFIX, type ByteListener, type ModelName } from '../../../spec.ts';
import { sourceFolderNameOf } from '../installed.ts';
import type { PickedFolder } from '../library-protocol.ts';
import { inspectPicked } from './picked-folder.ts';
import { PrivateFolder } from './private-folder.ts';

/** Copies what a model needs. The revision comes from the content, so a new fine-tune gets its own. */
export async function addFolder(
  picked: PickedFolder,
  onProgress: ByteListener,
): Promise<ModelName> {
  const { folder, name, files: names, base } = await inspectPicked(picked);
  const opened = await Promise.all(names.map(async (each) => (await folder.open(each))!));
  const total = opened.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  // Each byte is read twice: for the revision, and to be copied.
  const count = (bytes: number): void =>
    onProgress({ done: Math.floor((done += bytes / 2)), total });
  const files = await recordFiles(folder, names, count);
  const revision = checksum(JSON.stringify(files)) + (base ? `+${base.id}@${base.revision}` : '');
  const model = { id: FOLDER_PREFIX + name, revision };

  await PrivateFolder.exclusively(sourceFolderNameOf(model), async () => {
    const target = await PrivateFolder.open(sourceFolderNameOf(model));
    const kept = await readInventory(target);
    const lost = kept ? await missingFiles(target, kept) : names;
    for (const each of lost) await target.remove(each);
    await withFreeSpace(target, total - (await target.heldBytes()), async () => {
      for (const each of lost) {
        await target.write(each, counted(piecesOf(opened[names.indexOf(each)]), count));
      }
      await writeJson(target, MANIFEST_FILE, { files, damaged: [], base } satisfies Inventory);
    });
  });
  onProgress({ done: total, total });
  return model;
}

export async function addedRepository(model: ModelName): Promise<Repository> {
  const folder = (await PrivateFolder.all()).get(sourceFolderNameOf(model));
  const inventory = folder && (await readInventory(folder));
  const lost = inventory && (await missingFiles(folder, inventory));
  const name = model.id.slice(FOLDER_PREFIX.length);
  if (folder && inventory && lost?.length === 0) {
    const { files } = inventory;
    return {
      ...localRepository(folder, name, Object.keys(files)),
      recordsOf: (names) => Object.fromEntries(names.map((each) => [each, files[each]])),
      markDamaged: (damaged) => writeJson(folder, MANIFEST_FILE, { ...inventory, damaged }),
    };
  }
  const cause = lost ? `is damaged (${lost.join(', ')})` : 'is not there';
  throw new Fault(
    lost ? 'download-broken' : 'unknown-model',
    `This browser's copy of ${name} ${cause}. Add its folder or file again.`,
  );
}

/** Null where the copy was never finished. */
export async function readInventory(folder: Folder): Promise<Inventory | null> {
  const parsed = v.safeParse(Inventory, await readJson(folder, MANIFEST_FILE).catch(() => null));
  return parsed.success ? parsed.output : null;
}

async function* counted(
  pieces: AsyncIterable<Uint8Array>,
  count: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  for await (const piece of pieces) {
    yield piece;
    count(piece.length);
  }
}
