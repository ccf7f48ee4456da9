import type { PickedFolder } from '../../src/models/library-protocol.ts';
import type { ModelName } from '../../src/engine/spec.ts';
import { badInput } from '../../src/engine/fault.ts';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from '../../src/engine/weights/adapter-config.ts';
import { openCheckpoint } from '../../src/engine/weights/safetensors.ts';
import type { Folder } from '../../src/engine/files/folder.ts';
import { refuseForeignFormats } from '../../src/engine/files/foreign-formats.ts';
import {
  baseUnknown,
  planAdapterFiles,
  planInstall,
  pullJson,
} from '../../src/engine/files/plan.ts';
import { localRepository, type Repository } from '../../src/engine/files/repository.ts';
import { SHARD_INDEX } from '../../src/engine/files/route.ts';
import { blobFile } from './private-folder.ts';

interface Needs {
  files: string[];
  base: ModelName | null;
}

const MAX_NAME_LENGTH = 64;

/** Finds the files that this device needs of a folder, and refuses one that it could not load. */
export async function inspectPicked(
  picked: PickedFolder,
): Promise<Needs & { name: string; folder: Folder }> {
  const name = nameOf(picked.files[0]?.path ?? '');
  const blobs = new Map(picked.files.map(({ path, blob }) => [withoutTop(path), blob]));
  refuseOthers(name, [...blobs.keys()]);
  const folder = readOnlyFolder(blobs);
  const repository = localRepository(folder, name);
  const needs = await modelNeeds(repository, picked).catch((error: unknown) => {
    if (!blobs.has(ADAPTER_CONFIG)) throw error;
    return adapterNeeds(repository, picked.base);
  });

  // A clone made without Git LFS has pointers in place of its weights.
  await openCheckpoint(
    folder,
    needs.files.filter((file) => file.endsWith('.safetensors')),
  );
  for (const file of needs.files) if (file.endsWith('.json')) await pullJson(repository, file);
  return { ...needs, name, folder };
}

/** For the CPU as well as the GPU, so that there is another route should one fail. */
async function modelNeeds(repository: Repository, picked: PickedFolder): Promise<Needs> {
  const { device, shaderF16 } = picked;
  const plans = await Promise.allSettled(
    [device, 'wasm' as const].map((each) =>
      planInstall(repository, { device: each, precision: null, shaderF16 }),
    ),
  );
  const files = plans.flatMap((plan) =>
    plan.status === 'fulfilled' ? plan.value.files.map(({ file }) => file) : [],
  );
  if (files.length === 0) throw (plans[0] as PromiseRejectedResult).reason;
  if (await repository.size(SHARD_INDEX)) files.push(SHARD_INDEX);
  return { files: [...new Set(files)].sort(), base: null };
}

async function adapterNeeds(repository: Repository, given: ModelName | null): Promise<Needs> {
  if (!(await repository.size(ADAPTER_WEIGHTS))) {
    throw badInput(
      `The adapter ${repository.name} lacks ${ADAPTER_WEIGHTS}. Save it as safetensors.`,
    );
  }
  const { config, files } = await planAdapterFiles(repository);
  const base = given ?? config.base.onHub;
  if (!base) throw baseUnknown(repository.name, config.base, 'Say which model it was trained on.');
  return { files: files.map(({ file }) => file), base };
}

function refuseOthers(name: string, paths: string[]): void {
  refuseForeignFormats(paths.filter((path) => /^(?:onnx\/)?[^/]+$/.test(path)));
  const configs = paths.filter((path) => /(?:^|\/)(?:adapter_)?config\.json$/.test(path));
  if (configs.some((path) => !path.includes('/'))) return;
  const inner = configs[0]?.slice(0, configs[0].lastIndexOf('/'));
  const advice = inner
    ? `Choose the folder of one model, such as ${inner}.`
    : 'Choose the folder that the model was saved to.';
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
function nameOf(path: string): string {
  const top = path.includes('/') ? path.slice(0, path.indexOf('/')) : '';
  const plain = top.replace(/[^\p{L}\p{M}\p{N}._ -]+/gu, '-').trim();
  return [...plain].slice(0, MAX_NAME_LENGTH).join('') || 'model';
}

function withoutTop(path: string): string {
  return path.slice(path.indexOf('/') + 1);
}
