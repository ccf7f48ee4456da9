import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PROBE_FOLDER } from '../format.ts';

// A scripted model's. Of three items, one is marked, one is too long and one is not done. Every
// later version must open this folder, so never regenerate it.
export const FORMAT_1 = fileURLToPath(new URL('../fixtures/format-1', import.meta.url));

export const textOf = (name: string) => readFileSync(join(FORMAT_1, name), 'utf8');
export const ITEM_NAMES = readdirSync(join(FORMAT_1, 'items'));

export function savedProbe() {
  const probe = PROBE_FOLDER.parsePlan(textOf('probe.json'));
  const parse = PROBE_FOLDER.itemParser(probe);
  return { probe, results: ITEM_NAMES.map((name) => parse(name, textOf(`items/${name}`)).result) };
}
