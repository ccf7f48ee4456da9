import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { folderNameOf } from '../src/models/installed.ts';
import { isMlcBuild, parseModelName, type ModelName } from '../src/engine/spec.ts';
import { checksum } from '../src/engine/checksum.ts';
import { Fault } from '../src/engine/fault.ts';
import type { Precision } from '../src/engine/model.ts';
import { ADAPTER_CONFIG, type NamedBase } from '../src/engine/weights/adapter-config.ts';
import { readJson } from '../src/engine/files/folder.ts';
import { refuseForeignFormats } from '../src/engine/files/foreign-formats.ts';
import { convertedRepository } from '../src/engine/files/install.ts';
import { baseUnknown, type Base } from '../src/engine/files/plan.ts';
import { hubRepository, localRepository, type Repository } from '../src/engine/files/repository.ts';
import { DiskFolder } from './disk-folder.ts';
import { cacheRoot, hubFolderPath, hubUrl } from './environment.ts';
import { Shelf } from './server/shelf.ts';

interface Source extends ModelName {
  repository: Repository;
  /** Names the converted copy in the cache. */
  key: ModelName;
}

export function convertedFolder(key: ModelName, precision: Precision | null): DiskFolder {
  const name = folderNameOf({ ...key, device: 'cpu', precision });
  return new DiskFolder(join(cacheRoot(), 'converted', name));
}

/** Reads `MODEL` or `ADAPTER+BASE`. A folder's own name may hold a plus sign too. */
export async function findModel(model: string): Promise<Source & { base: string | null }> {
  const cuts = [...model.matchAll(/\+/g)].map(({ index }) => index);
  let cut = cuts[0] ?? model.length;
  for (const at of [...cuts, model.length]) {
    if (await isFolder(withoutMain(model.slice(0, at)))) cut = at;
  }
  const source = await findSource(model.slice(0, cut));
  if (cut === model.length) return { ...source, base: null };
  const given = await findSource(model.slice(cut + 1));
  const base = given.repository.name;
  const key = { ...source.key, revision: `${source.revision}+${checksum(base)}` };
  return { ...source, revision: `${source.revision}+${base}`, key, base };
}

async function findSource(model: string): Promise<Source> {
  const path = resolve(withoutMain(model));
  if (await isFolder(path)) {
    refuseForeignFormats(await readdir(path));
    const repository = localRepository(new DiskFolder(path));
    const key = { id: `local-${checksum(path)}`, revision: 'main' };
    return { id: path, revision: 'main', repository, key };
  }
  if (await stat(path).catch(() => null)) refuseForeignFormats([basename(path)]);
  if (/^[./~\\]|^[A-Za-z]:\\/.test(model)) {
    throw new Fault(
      'unknown-model',
      `There is no folder ${model}. Give the folder that holds the model's config.json, or a hub id.`,
    );
  }
  return hubSource(parseModelName(model));
}

function hubSource(name: ModelName): Source {
  if (isMlcBuild(name.id)) {
    throw new Fault(
      'unsupported-model',
      `${name.id} is a build for WebLLM, which runs only in a browser. Use it in the app, or give the id of the model's checkpoint or ONNX export.`,
    );
  }
  const address = { ...name, hubUrl: hubUrl(), token: process.env.HF_TOKEN };
  const folder = new DiskFolder(hubFolderPath(cacheRoot(), name.id, name.revision));
  return { ...name, repository: hubRepository(address, folder), key: name };
}

/** What `pull` stored and checked of a hub model. Null unless all of it is whole. */
export async function pulledCopyOf({ key, repository }: Source): Promise<Repository | null> {
  const shelf = new Shelf(cacheRoot(), key);
  const pulled = repository.isRemote ? await shelf.pulled() : null;
  if (!pulled) return null;
  const checked = new Set<string>();
  for (const file of Object.keys(pulled.files)) {
    const facts = await shelf.factsOf(file);
    if (!facts || facts === 'damaged') return null;
    if (facts.hash) checked.add(file);
  }
  return {
    ...localRepository(shelf.folder, repository.name),
    isRemote: true,
    commit: pulled.commit,
    isChecked: (file) => checked.has(file),
  };
}

export async function findBase(
  { name: adapter, isRemote }: Repository,
  given: string | null,
  named: NamedBase,
): Promise<Base> {
  // What an adapter from the hub says must not make us read a folder of this machine.
  const isHere = !isRemote && named.text !== null && (await isFolder(named.text));
  const chosen = given ?? (isHere ? named.text : null);
  const source = chosen ? await findSource(chosen) : named.onHub && hubSource(named.onHub);
  if (!source)
    throw baseUnknown(adapter, named, `Give its base after a plus sign: ${adapter}+BASE.`);
  const { id, revision, key, repository } = source;
  for (const precision of repository.isRemote ? (['f32', null] as const) : []) {
    const converted = await convertedRepository(convertedFolder(key, precision), repository.name);
    if (converted) return { name: { id, revision }, repository: converted };
  }
  return { name: { id, revision }, repository };
}

/** Changes when a fine-tune, or the folder that an adapter goes on, is saved again. */
export async function fingerprintOf({ repository }: Source, base: string | null): Promise<string> {
  const { folder, isRemote } = repository;
  const adapter = isRemote ? null : await readJson(folder, ADAPTER_CONFIG).catch(() => null);
  const folders = [isRemote ? null : folder.location, base ?? adapter?.base_model_name_or_path];
  let fingerprint = '';
  for (const path of folders) {
    if (typeof path === 'string' && (await isFolder(path))) fingerprint += await stampOf(path);
  }
  return fingerprint;
}

async function stampOf(folder: string): Promise<string> {
  const names = (await readdir(folder)).filter((name) =>
    /\.(?:json|jinja|safetensors)$/.test(name),
  );
  const facts = names.sort().map(async (name) => {
    const { size, mtimeMs } = await stat(join(folder, name));
    return [name, size, mtimeMs];
  });
  return checksum(JSON.stringify(await Promise.all(facts)));
}

/** A run names a folder with a base as `FOLDER@main+BASE`. */
function withoutMain(name: string): string {
  return name.replace(/@main$/, '');
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}
