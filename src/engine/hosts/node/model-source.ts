import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { checksum } from '../../checksum.ts';
import { Fault } from '../../fault.ts';
import { readJson } from '../../files/folder.ts';
import { readManifest } from '../../files/manifest.ts';
import { baseUnknown } from '../../files/plan.ts';
import { hubRepository, localRepository, type Repository } from '../../files/repository.ts';
import { refuseForeignFormats } from '../../files/route.ts';
import type { Precision } from '../../model.ts';
import {
  isMlcBuild,
  parseModelName,
  splitBase,
  splitTag,
  type LoadOptions,
  type ModelName,
} from '../../spec.ts';
import { ADAPTER_CONFIG, type NamedBase } from '../../weights/adapter-config.ts';
import { isGguf, partsOf } from '../../weights/gguf.ts';
import { BASE_PRECISIONS, folderNameOf } from '../browser/installed.ts';
import { DiskFolder } from './disk-folder.ts';
import { cacheRoot, hubFolderPath, hubUrl } from './environment.ts';
import { CachedRevision } from './hub-cache.ts';

type HubOptions = Pick<LoadOptions, 'hub' | 'onProgress'>;

export interface Source extends ModelName {
  repository: Repository;
  /** Picks a GGUF file of the repository. */
  tag?: string;
  /** Names its installation in the cache. */
  key: ModelName;
  /** What followed the plus sign. */
  base?: string;
}

/** Holds a model's manifest, and any weights that were quantised here. */
export function installFolder(key: ModelName, precision: Precision | null): DiskFolder {
  const name = folderNameOf({ ...key, device: 'cpu', precision });
  return new DiskFolder(join(cacheRoot(), 'converted', name));
}

/** Reads `MODEL` or `ADAPTER+BASE`. A path may hold a plus sign too. */
export async function findModel(model: string, options: HubOptions = {}): Promise<Source> {
  const cuts = [...model.matchAll(/\+/g)].map(({ index }) => index);
  let cut = cuts[0] ?? model.length;
  for (const at of [...cuts, model.length]) {
    if (await stat(withoutMain(model.slice(0, at))).catch(() => null)) cut = at;
  }
  const source = await findSource(model.slice(0, cut), options);
  if (cut === model.length) return source;
  const { id, revision } = await findSource(model.slice(cut + 1), options);
  const base = revision === 'main' ? id : `${id}@${revision}`;
  const key = { ...source.key, revision: `${source.revision}+${checksum(base)}` };
  return { ...source, revision: `${source.revision}+${base}`, key, base };
}

async function findSource(model: string, options: HubOptions): Promise<Source> {
  const path = resolve(withoutMain(model));
  const stats = await stat(path).catch(() => null);
  const name = {
    id: path,
    revision: 'main',
    key: { id: `local-${checksum(path)}`, revision: 'main' },
  };
  if (stats?.isDirectory()) {
    const files = await readdir(path);
    refuseForeignFormats(files);
    return { ...name, repository: localRepository(new DiskFolder(path), path, files) };
  }
  if (stats?.isFile()) {
    // Ollama keeps its GGUF files with no extension.
    const [folder, tag] = [new DiskFolder(dirname(path)), basename(path)];
    if (!(await isGguf((await folder.open(tag))!))) refuseOtherFile(path);
    return { ...name, tag, repository: localRepository(folder, path) };
  }
  if (/^[./~\\]|^[A-Za-z]:\\|^[^:]*\.gguf$/.test(model) && !model.startsWith('http')) {
    throw new Fault(
      'unknown-model',
      `There is no folder or file ${model}. Give a GGUF file, the folder that holds a model's config.json, or a hub id.`,
    );
  }
  return hubSource(parseModelName(model), options);
}

/** One that calls itself GGUF is left to the reader, which says what is wrong with it. */
function refuseOtherFile(path: string): void {
  refuseForeignFormats([basename(path)]);
  if (/\.gguf$/i.test(path)) return;
  throw new Fault(
    'unsupported-model',
    `${basename(path)} is not a GGUF file. If it is part of a model, give its folder, ${dirname(path)}.`,
  );
}

function hubSource(name: ModelName, { hub, onProgress }: HubOptions): Source {
  if (isMlcBuild(name.id)) {
    throw new Fault(
      'unsupported-model',
      `${name.id} is a build for WebLLM, which runs only in a browser. Use it in the app, or give the id of the model's checkpoint or ONNX export.`,
    );
  }
  const [id, tag] = splitTag(name.id);
  // The token is for the hub that the environment names, and must not go to another.
  const token = hubUrl(hub) === hubUrl() ? process.env.HF_TOKEN : undefined;
  const address = { id, revision: name.revision, hubUrl: hubUrl(hub), token };
  const folder = new DiskFolder(hubFolderPath(cacheRoot(), id, name.revision));
  const repository = hubRepository(address, folder, { onProgress });
  return { ...name, tag, repository, key: name };
}

/** What `pull` stored and checked of a hub model. Null unless all of it is whole. */
export async function pulledCopyOf({ key, repository }: Source): Promise<Repository | null> {
  const cached = new CachedRevision(cacheRoot(), {
    id: splitTag(key.id)[0],
    revision: splitBase(key.revision)[0],
  });
  const pulled = repository.isRemote ? await cached.pulled() : null;
  if (!pulled) return null;
  const checked = new Set<string>();
  for (const file of Object.keys(pulled.files)) {
    const facts = await cached.factsOf(file);
    if (!facts || facts === 'damaged') return null;
    if (facts.hash) checked.add(file);
  }
  return {
    ...localRepository(cached.folder, repository.name, Object.keys(pulled.files)),
    recordsOf: undefined,
    isRemote: true,
    commit: pulled.commit,
    isChecked: (file) => checked.has(file),
  };
}

export async function findBase(
  { repository, base }: Source,
  named: NamedBase,
  options: HubOptions,
): Promise<Source> {
  const { name: adapter, isRemote } = repository;
  // What an adapter from the hub says must not make us read a folder of this machine.
  const isHere = !isRemote && named.text !== null && (await isFolder(named.text));
  const chosen = base ?? (isHere ? named.text : null);
  const source = chosen
    ? await findSource(chosen, options)
    : named.onHub && hubSource(named.onHub, options);
  if (source) return source;
  throw baseUnknown(adapter, named, `Give its base after a plus sign: ${adapter}+BASE.`);
}

/** At which a base is in the cache already, so that an adapter needs no download of it. */
export async function installedPrecision({ key }: Source): Promise<Precision | null> {
  for (const precision of BASE_PRECISIONS) {
    const manifest = await readManifest(installFolder(key, precision));
    if (manifest && manifest.route !== 'export') return precision;
  }
  return null;
}

/** Changes when a file or a fine-tune, or the folder that an adapter goes on, is saved again. */
export async function fingerprintOf({ repository, tag, base }: Source): Promise<string> {
  const { folder, isRemote } = repository;
  if (tag) return isRemote ? '' : stampOf(folder.location, partsOf(tag));
  const adapter = isRemote ? null : await readJson(folder, ADAPTER_CONFIG).catch(() => null);
  const folders = [isRemote ? null : folder.location, base ?? adapter?.base_model_name_or_path];
  let fingerprint = '';
  for (const path of folders) {
    if (typeof path !== 'string' || !(await isFolder(path))) continue;
    const names = (await readdir(path)).filter((name) =>
      /\.(?:json|jinja|safetensors|gguf)$/.test(name),
    );
    fingerprint += await stampOf(path, names);
  }
  return fingerprint;
}

async function stampOf(folder: string, names: string[]): Promise<string> {
  const facts = names.sort().map(async (name) => {
    const stats = await stat(join(folder, name)).catch(() => null);
    return [name, stats?.size, stats?.mtimeMs];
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
