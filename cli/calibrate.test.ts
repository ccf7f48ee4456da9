import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterEach, expect, it, vi } from 'vitest';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { doubtfulRun } from '../src/lab/experiments/calibration/testing/made-up-drafts.ts';
import { choice } from '../src/lab/experiments/testing/made-up-run.ts';
import { readCalibration } from '../src/reflection/gate/calibration.ts';
import { addCalibrateCommand, gatherDrafts } from './calibrate.ts';
import { saveRun } from './testing/save-run.ts';

const scratch = useScratch();
const folder = (count, design = {}) => saveRun(scratch(), doubtfulRun(count, design));

afterEach(() => vi.restoreAllMocks());

async function calibrate(...words) {
  const output = vi.spyOn(process.stdout, 'write').mockClear().mockReturnValue(true);
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const program = new Command();
  addCalibrateCommand(program);
  await program.parseAsync(['calibrate', ...words], { from: 'user' });
  return output.mock.calls.join('');
}

it('fits, reports and writes a calibration, counting a shared question once', async () => {
  const [paths, out] = [[await folder(50), await folder(10)], join(scratch(), 'new', 'gate.json')];
  expect(await calibrate(...paths, '--fresh', '--out', out)).toMatch(
    /Calculations: 50 drafts, 25 wrong\n {2}Calibrated to a probability.*AUROC of (0\.[89]|1)/s,
  );
  expect(readCalibration(readFileSync(out, 'utf8'))).toMatchObject({
    model: 'test/small',
    kinds: { working: { labelled: true, drafts: 50 } },
  });
  expect(JSON.parse(await calibrate(paths[0], '--no-labels', '--json'))).toMatchObject({
    calibration: { kinds: { working: { labelled: false } } },
    kinds: [{ calibratedTo: 'rate', fitted: null }],
  });
});

it('takes one model of several, and refuses a mix or an empty folder', async () => {
  const path = await folder(3, { models: [choice('test/small'), choice('test/large')] });
  await expect(gatherDrafts([path])).rejects.toThrow(/test\/small at \w+ and test\/large.*--model/);
  expect(await gatherDrafts([path], 'test/large')).toMatchObject({
    model: 'test/large',
    drafts: { length: 3 },
  });
  await expect(gatherDrafts([path], 'test/other')).rejects.toThrow('no draft by test/other');
  await expect(gatherDrafts([scratch()])).rejects.toThrow('holds no experiment.json');
  await expect(calibrate(path, '--fresh', '--no-labels')).rejects.toThrow('takes labels');
});
