import { folderNameOf, sourceFolderNameOf } from '../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../engine/hosts/browser/stored-models.ts';
import { isFolderId, isMlcBuild, type ModelSpec } from '../../engine/spec.ts';
import type { AppFile } from './app-cache.ts';

/** These patterns only name the missing files for the user. Every file is needed, named or not. */
const PARTS: [name: string, files: RegExp][] = [
  ['the model engine', /ort-wasm|(?:model|kernels)\.worker/],
  ['the WebLLM engine', /webllm/],
  ['search by meaning', /embedder\.worker/],
  ['SQL', /sql-wasm/],
  ['Python', /pyodide|python_stdlib|\.py$/],
  ['fonts', /\.woff2$/],
  ['screens', /./],
];

/** The parts of the app that these files belong to, such as "SQL and Python". */
export function nameParts(files: AppFile[]): string {
  const found = new Set(files.map(({ url }) => PARTS.find(([, pattern]) => pattern.test(url))));
  const names = PARTS.filter((part) => found.has(part)).map(([name]) => name);
  return new Intl.ListFormat('en-GB').format(names);
}

export function bytesOf(files: AppFile[]): number {
  return files.reduce((sum, { bytes = 0 }) => sum + bytes, 0);
}

/** Whether every file that this model loads from is among the stored ones. */
export function isWhollyStored(spec: ModelSpec, models: StoredModel[]): boolean {
  // A server on this device needs no network.
  if (spec.device === 'server') return true;
  return models.some((model) => model.state === 'ready' && placeOf(model.spec) === placeOf(spec));
}

function placeOf(spec: ModelSpec): string {
  if (isMlcBuild(spec.id)) return spec.id;
  return isFolderId(spec.id) ? sourceFolderNameOf(spec) : folderNameOf(spec);
}
