import * as v from 'valibot';
import { checksum } from '../../../checksum.ts';
import { badInput, Fault } from '../../../fault.ts';
import { piecesOf } from '../../../files/file-hash.ts';
import {
  blobFile,
  MANIFEST_FILE,
  readJson,
  withFreeSpace,
  writeJson,
  type Folder,
} from '../../../files/folder.ts';
import { Inventory, missingFiles, recordFiles } from '../../../files/manifest.ts';
import { baseUnknown, planInstall, pullJson } from '../../../files/plan.ts';
import { localRepository, type Repository } from '../../../files/repository.ts';
import { refuseForeignFormats, SHARD_INDEX } from '../../../files/route.ts';
import { FOLDER_PREFIX, type ByteListener, type ModelName } from '../../../spec.ts';
import { ADAPTER_CONFIG } from '../../../weights/adapter-config.ts';
import { isGguf, partsOf, readGguf } from '../../../weights/gguf.ts';
import { openSafetensors } from '../../../weights/safetensors.ts';
import { sourceFolderNameOf } from '../installed.ts';
import type { PickedFolder } from '../stored-models.ts';
import { OpfsFolder } from './opfs-folder.ts';

interface Needs {
  files: string[];
  base: ModelName | null;
}

const MAX_NAME_LENGTH = 64;

/** Finds the files that this device needs of a folder, and refuses one that it could not load. */
async function inspectPicked(
  picked: PickedFolder,
): Promise<Needs & { name: string; folder: Folder }> {
  const blobs = await blobsOf(picked);
  const top = picked.files[0]?.path.split('/').slice(0, -1)[0];
  const ownName = plainName(top ?? [...blobs.keys()][0] ?? '');
  const names = [...blobs.keys()];
  refuseOthers(ownName, names, top === undefined);
  const folder = readOnlyFolder(blobs);
  const repository = localRepository(folder, ownName, names);
  const needs = await needsOf(repository, picked, top ? undefined : chosenFile(names));
  const gguf = needs.files.find((file) => /\.gguf$/i.test(file));
  const name = gguf ? plainName(await nameOfGguf(folder, gguf)) : ownName;

  // A clone made without Git LFS has pointers in place of its weights.
  await openSafetensors(
    folder,
    needs.files.filter((file) => file.endsWith('.safetensors')),
  );
  for (const file of needs.files) if (file.endsWith('.json')) await pullJson(repository, file);
  return { ...needs, name, folder };
}

/** For the CPU as well as the GPU, so that there is another route should one fail. */
async function needsOf(repository: Repository, picked: PickedFolder, tag?: string): Promise<Needs> {
  const { device, shaderF16 } = picked;
  const settled = await Promise.allSettled(
    [device, 'wasm' as const].map((each) =>
      planInstall(repository, { device: each, precision: null, shaderF16, tag }),
    ),
  );
  const plans = settled.flatMap((plan) => (plan.status === 'fulfilled' ? [plan.value] : []));
  if (plans.length === 0) throw (settled[0] as PromiseRejectedResult).reason;
  const files = plans.flatMap((plan) => plan.files.map(({ file }) => file));
  const [{ route }] = plans;
  if (route.kind === 'adapter') {
    const base = picked.base ?? route.base.onHub;
    if (!base) throw baseUnknown(repository.name, route.base, 'Say which model it was trained on.');
    return { files: [...new Set(files)], base };
  }
  if (route.kind !== 'gguf' && (await repository.size(SHARD_INDEX))) files.push(SHARD_INDEX);
  return { files: [...new Set(files)].sort(), base: null };
}

/** By their paths within the folder. A GGUF file with no extension, as Ollama keeps them, gets one. */
async function blobsOf({ files }: PickedFolder): Promise<Map<string, Blob>> {
  const blobs = new Map<string, Blob>();
  for (const { path, blob } of files) {
    const isBare =
      !path.includes('/') &&
      !/\.gguf$/i.test(path) &&
      (await isGguf(blobFile(blob)).catch(() => false));
    blobs.set(isBare ? `${path}.gguf` : path.slice(path.indexOf('/') + 1), blob);
  }
  return blobs;
}

/** Among files that were picked one by one, the first part of the one GGUF model. */
function chosenFile(names: string[]): string | undefined {
  const models = new Set(
    names.filter((name) => /\.gguf$/i.test(name)).map((name) => partsOf(name)[0]),
  );
  if (models.size > 1) throw badInput('These files are of several models. Open one at a time.');
  const [first] = models;
  const missing = first ? partsOf(first).filter((part) => !names.includes(part)) : [];
  if (missing.length === 0) return first;
  throw badInput(
    `This model is split into ${partsOf(first).length} files, and ${missing[0]} is not among those that you chose. Choose them all together.`,
  );
}

/** Ollama names a file by its hash, so that one goes by the name inside it. */
async function nameOfGguf(folder: Folder, file: string): Promise<string> {
  if (!file.startsWith('sha256-')) return file;
  const name = (await readGguf((await folder.open(file))!, file)).metadata['general.name'];
  return typeof name === 'string' && name ? name : file.slice(0, 19);
}

function refuseOthers(name: string, paths: string[], isLoose: boolean): void {
  refuseForeignFormats(paths.filter((path) => /^(?:onnx\/)?[^/]+$/.test(path)));
  if (paths.some((path) => /^[^/]+\.gguf$/i.test(path))) return;
  const configs = paths.filter((path) => /(?:^|\/)(?:adapter_)?config\.json$/.test(path));
  if (configs.some((path) => !path.includes('/'))) return;
  if (isLoose) {
    throw badInput(
      `${paths[0]} is not a GGUF file. For a checkpoint or an adapter, press Open a model folder.`,
    );
  }
  const inner = configs[0]?.slice(0, configs[0].lastIndexOf('/'));
  const advice = inner
    ? `Choose the folder of one model, such as ${inner}.`
    : 'Choose a GGUF file, or the folder that the model was saved to.';
  throw badInput(`${name} has neither a config.json nor an ${ADAPTER_CONFIG}. ${advice}`);
}

function readOnlyFolder(blobs: Map<string, Blob>): Folder {
  const refuse = (): Promise<never> => Promise.reject(new Error('A picked folder is only read.'));
  return {
    location: '',
    open: async (name) => (blobs.get(name)?.size ? blobFile(blobs.get(name)!) : null),
    write: refuse,
    remove: refuse,
  };
}

/** Leaves out the signs that have a meaning in a model's name. */
function plainName(name: string): string {
  const plain = name
    .replace(/(?:-\d{5}-of-\d{5})?\.gguf$/i, '')
    .replace(/[^\p{L}\p{M}\p{N}._ -]+/gu, '-')
    .trim();
  return [...plain].slice(0, MAX_NAME_LENGTH).join('') || 'model';
}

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

  await OpfsFolder.exclusively(sourceFolderNameOf(model), async () => {
    const target = await OpfsFolder.open(sourceFolderNameOf(model));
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
  const folder = (await OpfsFolder.all()).get(sourceFolderNameOf(model));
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
