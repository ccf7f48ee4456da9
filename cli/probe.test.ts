import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startMockHub } from '../src/engine/testing/mock-hub.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import { FORMAT_1 } from '../src/lab/probes/testing/saved-probe.ts';
import { DEFAULT_TRIGGERS } from '../src/lab/probes/triggers.ts';
import { THIS_VERSION } from '../src/lab/runs/run.ts';
import { addExportCommand } from './export.ts';
import { modelChooser, modelLoader } from './model-loader.ts';
import { addProbeCommand } from './probe.ts';
import { ExperimentDirectory, ProbeDirectory } from './run-directory.ts';
import { CLI } from './testing/run-cli.ts';

const scratch = useScratch();
const model = scratch(tinyModel());
const other = scratch(tinyModel({ family: 'qwen2' }));
const csv = (text) => join(scratch({ 'own.csv': Buffer.from(text) }), 'own.csv');

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  process.exitCode = undefined;
});

/** Runs a command in this process, which saves the seconds that a new one takes. */
async function call(words: string, ...more: string[]) {
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    vi.spyOn(process[stream], 'write').mockImplementation((text) => !!(printed[stream] += text));
  }
  const program = new Command().exitOverride();
  addProbeCommand(program);
  addExportCommand(program);
  await program.parseAsync([...words.split(' '), ...more], { from: 'user' });
  return printed;
}

const jsonOf = async (...args) => JSON.parse((await call(...args, '--json')).stdout);
const writtenIn = async (out) =>
  Object.fromEntries(
    (await new ProbeDirectory(out).open()).results.map(({ itemId, wrong }) => [
      itemId,
      wrong.continuations.map(({ text }) => text),
    ]),
  );

describe('probe', () => {
  const TASK = 'probe --task word-problems --level 1 --max-tokens 4 --seed 3';

  it('prints the fields of its contract, for one model after another', async () => {
    const flags = ['--model', `${model},${other}`, '--training-tokens', '500B,2T'];
    const printed = await jsonOf(`${TASK} --limit 2 --mode chat`, ...flags);
    const share = expect.any(Number);
    const shares = { accuracy: share, explicitRate: share, explicitAccuracy: share };
    const armsOf = (name) =>
      DEFAULT_TRIGGERS.map((trigger) => ({
        model: name,
        trigger,
        n: 2,
        ...shares,
        clean: { n: 2 },
      }));
    expect(printed).toMatchObject({
      arms: [...armsOf(model), ...armsOf(other)],
      models: [{ done: 2 }, { done: 2 }],
      complete: true,
      probe: { mode: 'chat', marking: 'value', reflection: 'situational' },
    });
    expect(printed.training.triggers[0].points).toMatchObject([
      { trainingTokens: 5e11, implicitAccuracy: share },
      { trainingTokens: 2e12 },
    ]);
  });

  it('runs a series of checkpoints, and exports its plot across training', async () => {
    const [hub, out] = [await startMockHub(), scratch()];
    onTestFinished(hub.close);
    vi.stubEnv('HF_ENDPOINT', hub.url);
    const id = 'HuggingFaceTB/SmolLM2-135M-intermediate-checkpoints';
    hub.repositories[id] = hub.repositories['tiny/llama'];
    const series = '--series smollm2-135m-checkpoints --limit 1 --no-clean --trigger none --out';
    const [{ points }] = (await jsonOf(`${TASK} ${series}`, out)).training.triggers;
    expect(points.map(({ trainingTokens }) => trainingTokens / 2 ** 20)).toEqual([
      240_000, 480_000, 720_000, 960_000, 1_440_000, 1_920_000,
    ]);
    expect(hub.requests.join()).toContain(`/${id}/resolve/step-1920000/`);

    await call('export --format svg', out);
    const chart = readFileSync(join(out, 'exports', 'training-accuracy.svg'), 'utf8');
    expect(chart).toContain('SmolLM2-135M@step-240000');
  });

  it('prints what has finished when a later model fails, and no folder holds it', async () => {
    const flags = ['--json', '--model', `${model},${scratch()}`];
    const { stdout, stderr } = await call(`${TASK} --limit 1 --no-clean`, ...flags);
    expect(JSON.parse(stdout)).toMatchObject({
      complete: false,
      models: [{ done: 1 }, { done: 0 }],
    });
    expect(stderr).toContain('error: ');
    expect(process.exitCode).toBe(1);
  });

  it('pauses on Ctrl+C, resumes, extends, and exports a command that gives the same', async () => {
    const [out, again] = [scratch(), scratch()];
    const args = ['--no-clean', '--trigger', 'No, wait,', '--model', model, '--out', out];
    const child = spawn(process.execPath, [CLI, ...`${TASK} --limit 40`.split(' '), ...args]);
    const exit = once(child, 'exit');
    const items = join(out, 'items');
    const isSaving = () =>
      existsSync(items) && readdirSync(items).some((name) => name.endsWith('.json'));
    await vi
      .waitUntil(isSaving, { timeout: 50_000, interval: 5 })
      .finally(() => child.kill('SIGINT'));
    expect((await exit)[0]).toBe(130);
    const { length } = Object.keys(await writtenIn(out));
    expect(length).toBeLessThan(40);

    const { stdout, stderr } = await call(`${TASK} --limit 42 --json`, ...args);
    expect(stderr).toContain(`Resuming: ${length} items`);
    const { arms } = JSON.parse(stdout);
    expect(arms).toMatchObject([{ trigger: 'No, wait,', n: 42, clean: null }]);

    const exported = await call('export --format json', out);
    const { summary, command } = JSON.parse(readFileSync(exported.stdout.trim(), 'utf8'));
    expect(summary.arms).toEqual(arms);
    const [, name, ...words] = command
      .match(/'[^']*'|\S+/g)
      .map((word) => word.replaceAll("'", ''));
    await call(name, ...words, '--out', again);
    expect(await writtenIn(again)).toEqual(await writtenIn(out));
  });

  it('counts a bad row, a row with no chain and a chain longer than the window', async () => {
    const file = csv(
      `question,answer,wrong chain,kind\nTwo and two?,4,It is 5.,slip\nLong?,1,${'Hm. '.repeat(600)},\nNone?,2,,\nBad?,,It is 3.,\n`,
    );
    const { stdout, stderr } = await call('probe --max-tokens 4', '--file', file, '--model', model);
    expect(stderr).toContain('1 row with no wrong chain');
    expect(stderr).toMatch(/Going on without 1 bad row:\n.*own\.csv, line 5: The answer/);
    expect(stdout).toContain(
      '2 of 2 items done.\nLeft out: 1 chain too long for its window of 2048',
    );
    expect(stdout).toMatch(/\n“Wait,” +1 +\d+\.\d% \(\d+\.\d to \d+\.\d\)/);
    expect(stdout).toMatch(/\nAccuracy by kind +Items +No trigger.*\nslip +1 /);
  });

  it('needs a wrong chain, unless the model is to make its own', async () => {
    const args = ['--file', csv('question,answer\nTwo and two?,4'), '--model', model];
    await expect(call('probe', ...args)).rejects.toThrow('own.csv holds no wrong chain of thought');
    const { models, wrongForAll } = await jsonOf(
      'probe --self --wrong-for-all --max-tokens 4',
      ...args,
    );
    const { right, wrong, unfinished } = models[0].attempts;
    expect([right + wrong + unfinished, wrongForAll]).toEqual([1, true]);
  });

  it.each([
    ['probe --model a/b', 'Give --task or --file'],
    ['probe --task logic', 'Give --model or --series'],
    ['probe --task poetry --model a/b', 'There is no probe task "poetry"'],
    ['probe --task logic --model a/b --wrong-for-all', 'Add --self'],
    ['probe --task logic --model a/b --training-tokens 1T,2T', 'Give one for each model'],
    ['probe --task logic --model a/b --training-tokens lots', 'such as 500B'],
    ['probe --file a.csv --split test --model a/b', 'Drop them for a file'],
    ['probe --file hf:a/b a.csv --model a/b', 'Give it as the only --file'],
  ])('refuses "%s"', async (words, message) => {
    await expect(call(words)).rejects.toThrow(message);
  });
});

describe('a probe folder', async () => {
  const { plan } = await new ProbeDirectory(FORMAT_1).open();
  const copy = () => {
    const path = scratch();
    cpSync(FORMAT_1, path, { recursive: true });
    return path;
  };

  it('takes other training tokens, but no other trigger or marking', async () => {
    const path = copy();
    writeFileSync(join(path, 'probe.json'), JSON.stringify({ ...plan, ...THIS_VERSION }));
    const directory = new ProbeDirectory(path);
    const models = [{ ...plan.models[0], trainingTokens: 1e9 }];
    expect((await directory.begin({ ...plan, models })).results).toHaveLength(2);
    await expect(directory.begin({ ...plan, triggers: ['none', 'Hm,'] })).rejects.toThrow(
      'holds a probe with another list of triggers',
    );
    await expect(directory.begin({ ...plan, marking: 'value' })).rejects.toThrow('(--marking)');
  });

  it('is narrowed to what every model got wrong only if it holds their own attempts', async () => {
    const path = copy();
    const narrow = () => call('export --format json --wrong-for-all', path);
    await expect(narrow()).rejects.toThrow('needs the folder of a "probe --self"');
    writeFileSync(join(path, 'probe.json'), JSON.stringify({ ...plan, reflection: 'self' }));
    const { summary } = JSON.parse(readFileSync((await narrow()).stdout.trim(), 'utf8'));
    expect(summary.wrongForAll).toBe(true);
  });

  it('is not taken for an experiment', async () => {
    await expect(new ExperimentDirectory(copy()).open()).rejects.toThrow(
      'a probe, not an experiment',
    );
    await expect(call('export --format html', copy())).rejects.toThrow('Choose among csv, json');
  });
});

it('frees each model before it loads the next, and keeps the critic', async () => {
  const [first, second] = await Promise.all([model, other].map(modelChooser()));
  const load = modelLoader(undefined);
  const { generator, critic } = await load(first, second);
  expect(await load(second, second)).toEqual({ generator: critic, critic });
  await expect(generator.score('a', 'b')).rejects.toThrow(/was unloaded/);
  expect((await critic.score('a', 'b')).tokens).toHaveLength(1);
});
