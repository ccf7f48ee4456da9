import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { PUBLIC_HUB } from '../../spec.ts';

export function hubUrl(given?: string): string {
  return (given || process.env.HF_ENDPOINT || PUBLIC_HUB).replace(/\/*$/, '/');
}

export function cacheRoot(): string {
  const shared = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(process.env.SECOND_THOUGHT_CACHE || join(shared, 'second-thought'));
}

/** Where the mirror and the command line both keep a revision's files as the hub served them. */
export function hubFolderPath(root: string, id: string, revision: string): string {
  return join(root, 'hub', id, encodeURIComponent(revision));
}
