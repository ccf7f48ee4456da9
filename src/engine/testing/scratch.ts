import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { writeFiles, type Files } from './tiny-model.ts';

/** Gives a test file its own model cache, and returns a maker of folders that are removed after it. */
export function useScratch() {
  const root = mkdtempSync(join(tmpdir(), 'second-thought-'));
  process.env.SECOND_THOUGHT_CACHE = join(root, 'cache');
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (files: Files = {}) => writeFiles(mkdtempSync(join(root, 'folder-')), files);
}
