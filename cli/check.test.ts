import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, expect, it, vi } from 'vitest';
import { addCheckCommand } from './check.ts';

const folder = mkdtempSync(join(tmpdir(), 'check-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function check(answer, ...options) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    const program = new Command();
    addCheckCommand(program);
    const words = ['check', '--prompt', '', '--answer', answer, ...options];
    await program.parseAsync(words, { from: 'user' });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

function rulesFile(text) {
  const path = join(folder, 'rules.json');
  writeFileSync(path, text);
  return path;
}

it('prints findings as JSON', async () => {
  expect(JSON.parse(await check('6 * 7 = 44', '--json')).findings).toEqual([
    { check: 'arithmetic', message: '6 × 7 is 42, not 44.', start: 8, end: 10, replacement: '42' },
  ]);
});

it('says so when it finds nothing', async () => {
  expect(await check('6 * 7 = 42')).toBe('The checks found no fault.\n');
});

it('tries SQL, and lets no text steer the terminal', async () => {
  const printed = await check('SELECT a FROM t WHERE \x1b = 1;');
  expect(printed).toMatch(/^sql: The SQL does not run/);
  expect(printed).not.toContain('\x1b');
});

it('applies house rules from a file', async () => {
  const rules = rulesFile('{"forbidden": ["cheap"]}');
  const { findings } = JSON.parse(await check('It is cheap.', '--rules', rules, '--json'));
  expect(findings).toMatchObject([{ start: 6, end: 11 }]);
});

it.each([
  Buffer.from('{"forbidden": ["naïve"]}', 'latin1'),
  Buffer.from('\ufeff{"forbidden": ["naïve"]}', 'utf16le'),
  '```json\n// Ours\n{"forbidden": ["naïve",]}\n```\n',
])('reads house rules as Windows saves them, and as people type them (%#)', async (bytes) => {
  const printed = await check('It is naïve.', '--rules', rulesFile(bytes), '--json');
  expect(JSON.parse(printed).findings).toMatchObject([{ start: 6, end: 11 }]);
});

it.each([
  ['{\n"forbidden": ', /rules\.json cannot be read \(line 2/],
  ['{"forbidden": [3]}', /forbidden\.0: A term must be text/],
])('refuses the rules %s', async (text, message) => {
  await expect(check('Hello.', '--rules', rulesFile(text))).rejects.toThrow(message);
});
