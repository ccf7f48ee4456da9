import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { CLI } from './testing/run-cli.ts';

const rows = `question,answer\n${`${'Why? '.repeat(200)},1\n`.repeat(3000)}`;
const folder = useScratch()({ 'a.csv': Buffer.from(rows) });

function inShell(script: string) {
  const args = ['-c', script, 'bash', process.execPath, CLI, 'items', join(folder, 'a.csv')];
  return spawnSync('bash', args, { cwd: folder, encoding: 'utf8' });
}

describe.skipIf(!existsSync('/dev/full'))('standard output', () => {
  it.each([
    ['is full', '"$@" > /dev/full', 'ENOSPC'],
    ['fills up half way', 'ulimit -f 1500; "$@" > out.json', 'EFBIG'],
  ])('fails the command when the disk %s', (_, script, cause) => {
    const { status, stderr } = inShell(script);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`output (${cause}`)]);
  });

  it('may be closed early by its reader', () => {
    expect(inShell('set -o pipefail; "$@" | head -c 1').status).toBe(0);
  });
});
