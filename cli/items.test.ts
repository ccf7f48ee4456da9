import { mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { LIMITS } from '../src/lab/tasks/files/table.ts';
import { startMockHub } from '../src/lab/tasks/files/testing/mock-hub.ts';
import { findScorer } from '../src/lab/tasks/scorers/index.ts';
import { describeWithData } from '../src/lab/testing/public-data.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import { addItemsCommand } from './items.ts';
import { loadQuestions } from './questions.ts';

const folder = mkdtempSync(join(tmpdir(), 'questions-'));
const sql = createSqlSandbox();
let written;

beforeEach(() => {
  written = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    vi.spyOn(process[stream], 'write').mockImplementation((text, done) => {
      written[stream] += text;
      done?.();
      return true;
    });
  }
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});
afterAll(() => {
  sql.close();
  rmSync(folder, { recursive: true });
});

function save(name, text) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

function items(...args) {
  const program = new Command();
  addItemsCommand(program);
  return program.parseAsync(['items', ...args], { from: 'user' });
}

describe('second-thought items', () => {
  const GOOD = '{"input":"One?","target":"1"}\n';

  it('prints one item a line, from the columns asked for', async () => {
    await items(save('a.csv', 'x,y\nOne?,1'), '--input', 'x', '--target', 'y', '--json');
    expect(written.stdout).toBe(GOOD);
  });

  it('prints the good rows and fails on the bad, unless told to skip them', async () => {
    const path = save('b.csv', 'question,answer\nOne?,1\nTwo?,');
    await expect(items(path)).rejects.toThrow(/1 bad row.*--skip-bad-rows/);
    expect(written).toEqual({ stdout: GOOD, stderr: expect.stringContaining('b.csv, line 3: ') });
    await items(path, '--skip-bad-rows');
    expect(written.stdout).toBe(GOOD + GOOD);
  });

  it('prints no control character from a name or a cell', async () => {
    const text = 'question\x9b,answer\nWhat \x9b31m\u202e is it?,a\nQ\x1b[2J,#N/A';
    await items(save('c\x1b[31m.csv', text), '--skip-bad-rows');
    expect(written.stdout + written.stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    expect(JSON.parse(written.stdout).input).toBe('What \x9b31m\u202e is it?');
  });

  it('lists only the first of many bad rows', async () => {
    const path = save('d.csv', `question,answer\nOne?,1\n${'Two?,\n'.repeat(1020)}`);
    await expect(items(path)).rejects.toThrow('1,020 bad rows');
    expect(written.stderr.trim().split('\n').slice(21)).toEqual(['And 1,000 more.']);
  });

  it('refuses a folder, a missing file and one past the limit', async () => {
    await expect(items(folder)).rejects.toThrow(/is a folder/);
    const huge = save('huge.csv', '');
    truncateSync(huge, LIMITS.bytes + 1);
    await expect(items(huge)).rejects.toThrow(/limit is 200 MB/);
    await expect(items(join(folder, 'absent.csv'))).rejects.toThrow(/no such file/);
  });

  it('asks the hub at HF_ENDPOINT for an id, and never for a mistyped path', async () => {
    const hub = await startMockHub({ 'own/sums': { 'test.csv': 'question,answer\nOne?,1' } });
    vi.stubEnv('HF_ENDPOINT', hub.address);
    await expect(items('private/notes.csv')).rejects.toThrow(/no such file/);
    expect(hub.requests).toEqual([]);
    await items('own/sums').finally(hub.close);
    expect(written.stdout).toBe(GOOD);
  });
});

describe('loading SQL questions', () => {
  const SCRIPT = 'CREATE TABLE pets (name TEXT);';
  const asking = (name, db_id) =>
    save(name, JSON.stringify([{ db_id, question: 'Who?', query: 'SELECT name FROM pets' }]));

  it('finds a database beside the file, or where it is told to look', async () => {
    save('near/database/vet/schema.sql', SCRIPT);
    expect((await loadQuestions(asking('near/q.json', 'vet'), {})).set.items).toHaveLength(1);
    for (const name of ['vet', undefined]) {
      const far = asking('far/q.json', name);
      await expect(loadQuestions(far, {})).rejects.toThrow('--databases');
      for (const path of ['near/database', 'near/database/vet', 'near/database/vet/schema.sql']) {
        const { set } = await loadQuestions(far, { databases: join(folder, path) });
        expect(set.items).toMatchObject([{ database: 'vet' }]);
      }
    }
  });

  it('never follows a database name out of its folder', async () => {
    save('outside/schema.sql', SCRIPT);
    await expect(loadQuestions(asking('in/q.json', '../outside'), {})).rejects.toThrow(
      '--databases',
    );
  });
});

describeWithData('published files', (path) => {
  async function expectMarkable({ set, scorer }) {
    const tools = { databases: set.databases, sql };
    const problems = set.items.map((item) => findScorer(scorer).validateItem(item, tools));
    expect((await Promise.all(problems)).filter(Boolean)).toEqual([]);
  }

  it.each([
    ['gsm8k/test.jsonl', 1319, 'number'],
    ['svamp/SVAMP.json', 1000, 'number'],
    ['math500/test.jsonl', 500, 'symbolic'],
    ['nq-open/NQ-open.dev.jsonl', 3610, 'aliases'],
    ['imdb-cad/test.tsv', 488, 'label'],
  ])('%s gives %i items, scored by %s', async (name, count, scorer) => {
    const loaded = await loadQuestions(path(name), {});
    expect([loaded.set.items.length, loaded.scorer]).toEqual([count, scorer]);
    if (scorer === 'number') expect(loaded.set.items.filter((i) => isNaN(i.target))).toEqual([]);
    await expectMarkable(loaded);
  });

  it('BBH gives 6,511 items', async () => {
    let count = 0;
    for (const name of readdirSync(path('bbh')).filter((one) => one.endsWith('.json'))) {
      const loaded = await loadQuestions(path(`bbh/${name}`), {});
      const free = /dyck|sorting/.test(name) ? 'exact' : 'label';
      expect(loaded.scorer, name).toBe(/arithmetic|counting/.test(name) ? 'number' : free);
      await expectMarkable(loaded);
      count += loaded.set.items.length;
    }
    expect(count).toBe(6511);
  });

  it('NTREX gives 1,997 pairs', async () => {
    const reference = path('ntrex/newstest2019-ref.spa.txt');
    const { set } = await loadQuestions(path('ntrex/newstest2019-src.eng.txt'), { reference });
    expect(set.items.filter(({ language }) => language === 'Spanish')).toHaveLength(1997);
  });

  it('Spider gives 127 gold queries that each score 1 against themselves', async () => {
    const { set } = await loadQuestions(path('spider/dev.json'), {});
    expect(written.stderr).toContain('907 questions of 1,034');
    const tools = { databases: set.databases, sql };
    const scores = await Promise.all(
      set.items.map((item) => findScorer('sql').score(item.target, item, tools)),
    );
    expect(scores.filter(({ value, correct }) => value === 1 && correct)).toHaveLength(127);
    expect(scores.filter(({ note }) => note?.includes('no rows'))).toHaveLength(6);
  });
});
