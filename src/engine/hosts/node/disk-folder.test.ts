import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { useScratch } from '../../testing/scratch.ts';
import { DiskFolder } from './disk-folder.ts';

const folderOf = useScratch();
const bytes = new Uint8Array(3);

it("clears a killed process's half-written files, and no others", async () => {
  const dead = `a.${spawnSync(process.execPath, ['-v']).pid}-0123abcd.partial`;
  const kept = [`a.${process.pid}-0123abcd.partial`, 'notes.partial'];
  const path = folderOf(Object.fromEntries([dead, ...kept].map((name) => [name, bytes])));
  await new DiskFolder(path).write('a', [bytes]);
  expect(readdirSync(path).sort()).toEqual(['a', ...kept]);
});
