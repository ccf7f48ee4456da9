import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, it, vi } from 'vitest';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import { addTuneCommand } from './tune.ts';

const scratch = useScratch();

async function tune(...args: string[]) {
  const program = new Command();
  addTuneCommand(program);
  const [out, log] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  try {
    await program.parseAsync(['tune', ...args, '--json'], { from: 'user' });
    return JSON.parse(String(out.mock.lastCall![0]));
  } finally {
    for (const spy of [out, log]) spy.mockRestore();
  }
}

it('builds in two goes, then scores, exports and measures what a person confirmed', async () => {
  const [folder, model] = [scratch(), ['--model', scratch(tinyModel())]];
  const [file, rows] = [join(folder, 'asks.txt'), join(folder, 'rows.jsonl')];
  writeFileSync(file, 'Name a fish.\nName a bird.\n');
  const build = ['build', rows, '--file', file, ...model, '--max-tokens', '8'];
  expect(await tune(...build, '--limit', '1')).toMatchObject({ rows: 1, better: 0 });
  await expect(tune('export', rows)).rejects.toThrow('nothing to export');

  const row = JSON.parse(readFileSync(rows, 'utf8'));
  writeFileSync(rows, JSON.stringify({ ...row, improved: 'A cod.', betterBy: ['person'] }));
  const built = await tune(...build);
  expect(built).toMatchObject({ rows: 2, better: 1 });
  await expect(tune('export', rows, '--selected')).rejects.toThrow('Run "tune score" first');
  expect(await tune('score', rows, ...model)).toMatchObject({ scored: built.revised });
  const { files } = await tune('export', rows, '--format', 'dpo');
  expect(JSON.parse(readFileSync(files[0].path, 'utf8')).chosen[0].content).toBe('A cod.');
  const { n, models } = await tune('loss', rows, ...model);
  expect([n, models[0].revised > 0, models[0].revised !== models[0].original]).toEqual([
    1,
    true,
    true,
  ]);
});
