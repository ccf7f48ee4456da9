import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { useScratch } from '../src/engine/testing/scratch.ts';

const folderOf = useScratch();
const BINDING = 'node_modules/@rolldown/binding-any/package.json';

/** Runs the step `packages` in a checkout that looks installed, with an npm that only says it ran. */
function ensure(node: string, files: string[]) {
  const cwd = folderOf({
    npm: Buffer.from('#!/bin/sh\necho npm ran\n'),
    'version.cjs': Buffer.from(
      `Object.defineProperty(process.versions, 'node', { value: '${node}' })`,
    ),
    ...Object.fromEntries(
      ['node_modules/.package-lock.json', ...files].map((file) => [file, Buffer.of()]),
    ),
  });
  chmodSync(join(cwd, 'npm'), 0o755);
  const command = ['--require', './version.cjs', resolve('scripts/ensure.js'), 'packages'];
  return spawnSync(process.execPath, command, { cwd, env: { PATH: cwd }, encoding: 'utf8' });
}

it.each(['18.20.4', '20.18.3', '21.7.3', '22.11.0'])('refuses Node %s by name', (node) => {
  const { status, stderr } = ensure(node, []);
  expect(status).toBe(1);
  expect(stderr).toMatch(new RegExp(`^Second Thought needs Node .* this is Node ${node}.*\n$`));
});

it.each(['20.19.0', '22.12.0', '24.0.0'])('leaves a whole install alone on Node %s', (node) => {
  expect(ensure(node, [BINDING])).toMatchObject({ status: 0, stderr: '' });
});

it("installs again where an earlier Node left out the bundler's native part", () => {
  expect(ensure('22.12.0', []).stderr).toContain('npm ran');
});

it('refuses an unsupported Node in the installed command too', () => {
  const cwd = folderOf({
    'version.cjs': Buffer.from(
      "Object.defineProperty(process.versions, 'node', { value: '18.0.0' })",
    ),
  });
  const command = ['--require', './version.cjs', resolve('bin/second-thought.js'), '--help'];
  expect(spawnSync(process.execPath, command, { cwd, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('this is Node 18.0.0'),
  });
});
