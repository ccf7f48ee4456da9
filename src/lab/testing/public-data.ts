import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'vitest';

const folder = process.env.SECOND_THOUGHT_DATA;

/** Tests on public evaluation data, which is not part of this repository. */
export function describeWithData(name: string, suite: (path: (file: string) => string) => void) {
  if (folder && existsSync(folder)) describe(name, () => suite((file) => join(folder, file)));
  else it.skip(`${name} (set SECOND_THOUGHT_DATA to run)`);
}
