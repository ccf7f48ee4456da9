import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { timeless } from '../src/lab/experiments/testing/scripted-run.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import { ExperimentDirectory } from './run-directory.ts';
import { CLI, runCli } from './testing/run-cli.ts';

const ITEMS = 64;
const scratch = useScratch();
const model = scratch(tinyModel());
// With a budget, the thresholds would depend on --limit.
const command = (out, ...more) => [
  ...'run --task arithmetic --strategy auto,rounds --threshold 2 --max-tokens 24 --seed 3 --json'.split(
    ' ',
  ),
  ...['--model', model, '--out', out, '--limit', String(ITEMS), ...more],
];
const resultsIn = async (out) => timeless((await new ExperimentDirectory(out).open()).results);

const whole = scratch();
let printed;
beforeAll(async () => {
  const { status, stdout, stderr } = await runCli(command(whole));
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain('Warning');
  printed = JSON.parse(stdout);
});

/** Sends a signal to a run as soon as it has saved an item. */
async function interrupt(args, out, signal) {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: 'ignore' });
  const exit = once(child, 'exit');
  const isSaving = () => readdirSync(join(out, 'items')).some((name) => name.endsWith('.json'));
  await vi
    .waitUntil(() => existsSync(join(out, 'items')) && isSaving(), { timeout: 50_000, interval: 5 })
    .finally(() => child.kill(signal));
  return (await exit)[0];
}

describe('run', () => {
  it('prints the fields of its contract', () => {
    const number = expect.any(Number);
    const figures = { n: ITEMS, accuracy: number, fixes: number, breaks: number };
    expect(printed).toMatchObject({
      complete: true,
      arms: [
        { ...figures, strategy: 'none', fixes: 0, breaks: 0, activation: 0, cost: 1 },
        { ...figures, strategy: 'auto', activation: number, cost: number },
        { ...figures, strategy: 'rounds', activation: 1 },
      ],
    });
    expect(printed.gate).toHaveProperty('auroc');
    expect(printed.arms[2].cost).toBeGreaterThan(2);
  });

  it('resumes after SIGKILL, and a larger --limit extends it, to the same results', async () => {
    const out = scratch();
    await interrupt(command(out, '--limit', '48'), out, 'SIGKILL');
    const { length } = await resultsIn(out);
    expect(length).toBeLessThan(48);
    const { stderr } = await runCli(command(out));
    expect(stderr).toContain(`Resuming: ${length} items`);
    expect(await resultsIn(out)).toEqual(await resultsIn(whole));
  });

  it('refuses a second writer, even while the first is held up', async () => {
    const out = scratch();
    const args = command(out, '--limit', '400');
    const first = spawn(process.execPath, [CLI, ...args], { stdio: 'ignore' });
    onTestFinished(() => void first.kill('SIGKILL'));
    await vi.waitUntil(() => existsSync(join(out, 'experiment.json')), { timeout: 50_000 });
    first.kill('SIGSTOP');
    const plan = readFileSync(join(out, 'experiment.json'), 'utf8');
    const { status, stderr } = await runCli(command(out));
    expect([status, stderr]).toEqual([1, expect.stringContaining('Another run is writing to')]);
    expect(readFileSync(join(out, 'experiment.json'), 'utf8')).toBe(plan);
  });

  it('pauses on Ctrl+C', async () => {
    const out = scratch();
    expect(await interrupt(command(out), out, 'SIGINT')).toBe(130);
    expect(await resultsIn(whole)).toEqual(expect.arrayContaining(await resultsIn(out)));
  });

  it('refuses another plan in the same folder, in one line', async () => {
    const { status, stdout, stderr } = await runCli(command(whole, '--seed', '4'));
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^error: .* holds an experiment with another seed\. .*\n$/);
  });

  it('runs a grid of budgets and gates, and the same again from stored drafts', async () => {
    const store = scratch();
    const grid =
      'run --task arithmetic --limit 4 --max-tokens 8 --budget 25%,0.5 --signal random --json';
    const run = async () =>
      JSON.parse((await runCli([...grid.split(' '), '--model', model, '--reuse', store])).stdout)
        .arms;
    const arms = await run();
    expect(arms.map(({ settings }) => settings.budget)).toEqual([undefined, 0.25, 0.5]);
    expect(arms[1]).toMatchObject({ consulted: 0, byCause: { check: {}, doubt: {} } });
    const stored = () => readFileSync(join(store, readdirSync(store)[0]), 'utf8');
    const before = stored();
    expect((await run()).map(({ latencyMs, cost }) => [latencyMs, cost])).toEqual(
      arms.map(({ latencyMs, cost }) => [latencyMs, cost]),
    );
    expect(stored()).toBe(before);
  });

  it("prints a table for a person's own file, with a critic", async () => {
    const file = join(scratch(), 'sums.csv');
    writeFileSync(file, `question,answer\nTwo and two?,4\n${'Long. '.repeat(400)},5\n`);
    const critic = scratch(tinyModel({ family: 'qwen2' }));
    const options = '--strategy critique --max-tokens 8 --feedback judge'.split(' ');
    const args = ['run', '--file', file, '--model', model, '--critic', critic, ...options];
    const { stdout, stderr } = await runCli(args);
    expect(stdout).toMatch(/^This run is too small to tell: on 2 items.*\n\nArm +Items/);
    expect(stdout).toContain('critique: 1 of 2 items do not fit the context window.');
    expect(stderr).toContain('None of these strategies uses --feedback');
  });
});

describe('export', () => {
  it('writes the figures that the run printed, and a command that repeats its plan', async () => {
    const { stdout } = await runCli(['export', whole, '--format', 'json']);
    expect(stdout).toBe(`${join(whole, 'exports', 'results.json')}\n`);
    const { summary, command: repeat } = JSON.parse(readFileSync(stdout.trim(), 'utf8'));
    expect(summary.arms).toEqual(printed.arms);

    const again = scratch();
    await runCli([...repeat.split(' ').slice(1), '--out', again]);
    expect(await resultsIn(again)).toEqual(await resultsIn(whole));
  });

  it('writes a span for each trace, without its text', async () => {
    const { stdout } = await runCli(['export', whole, '--format', 'otel']);
    const text = readFileSync(stdout.trim(), 'utf8');
    const { spans } = JSON.parse(text).resourceSpans[0].scopeSpans[0];
    const traces = printed.arms.reduce((total, { n }) => total + n, 0);
    expect(spans.filter(({ parentSpanId }) => !parentSpanId)).toHaveLength(traces);
    expect(text).not.toContain('gen_ai.input.messages');
  });

  it('refuses a folder that holds no run', async () => {
    const { status, stderr } = await runCli(['export', scratch(), '--format', 'html']);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^error: .* holds no experiment\.json\. .*\n$/);
  });
});
