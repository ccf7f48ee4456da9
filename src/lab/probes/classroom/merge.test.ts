import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { classChartFiles } from '../../charts/export.ts';
import { choice } from '../../experiments/testing/made-up-run.ts';
import { PROBE_EXPORTS } from '../exports.ts';
import { isExplicit } from '../probe.ts';
import { summariseProbe } from '../summary.ts';
import { altered, handedIn } from '../testing/class.ts';
import { scriptedProbe } from '../testing/scripted-probe.ts';
import { parseHandIn } from './hand-in.ts';
import { bySetup, differencesBetween, disagreement, merge, numberRepeats, pool } from './merge.ts';
import { classTables, disputesOf } from './report.ts';

const small = { triggers: ['none', 'Wait,'], limit: 5 };
const run = await scriptedProbe(small);
const self = await scriptedProbe({ ...small, reflection: 'self' });
const otherSeed = await scriptedProbe({ ...small, seed: 1 });

const whole = summariseProbe(run.probe, run.results);
const first = run.results[0].wrong!.continuations![1];
const flipped = { overruled: !first.classified };
const rewritten = {
  text: 'Otherwise.',
  verdict: first.verdict === 'right' ? 'other' : 'right',
} as const;

const classOf = (...runs) => merge(runs.map((each, at) => handedIn(`S${at + 1}`, each)));
const pooledFirst = ({ results }) => results[0].wrong.continuations[1];

describe('merging', () => {
  test.each([
    ['situational', altered(run, 1, flipped)],
    ['self', self],
  ])('parts of one %s run give that run’s summary', (_, { probe, results }) => {
    const expected = summariseProbe(probe, results);
    const owners = fc.array(fc.subarray(['A', 'B', 'C'], { minLength: 1 }), {
      minLength: results.length,
      maxLength: results.length,
    });
    const property = fc.property(owners, fc.boolean(), (ownersOf, isOneRun) => {
      const files = [...new Set(ownersOf.flat())].map((name) => {
        const part = { probe, results: results.filter((_, at) => ownersOf[at].includes(name)) };
        return handedIn(isOneRun ? '' : name, part, { run: isOneRun ? 'one' : name });
      });
      expect(merge(files).summary).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test('neither the order of the files nor their repeats change anything', () => {
    const files = [
      handedIn('Ann', run),
      handedIn('Ann', altered(run, 1, flipped), { savedAt: 2 }),
      handedIn('Ann', otherSeed, { run: 'another' }),
      handedIn('', altered(run, 1, rewritten), { run: 'unnamed' }),
      handedIn('Bo', { ...otherSeed, results: otherSeed.results.slice(2, 7) }),
    ];
    const expected = merge(files);
    const drops = fc
      .subarray(files)
      .chain((again) => fc.shuffledSubarray([...files, ...again], { minLength: 5 + again.length }));
    const property = fc.property(drops, (drop) => void expect(merge(drop)).toEqual(expected));
    fc.assert(property, { seed: 1, numRuns: 8 });
    expect(expected.students.map(({ name }) => name)).toEqual([
      'Ann',
      'Ann (2)',
      'Bo',
      'unnamed.json',
    ]);
  });

  test('thirty students on the same items are no surer than one', () => {
    const merged = classOf(...Array(30).fill(run));
    expect(merged.summary).toEqual(whole);
    expect(merged.students).toHaveLength(30);
    expect(whole.arms).toMatchObject(merged.students[29].arms);
  });

  test('another seed adds items, though it gives them the same ids', () => {
    const ids = run.probe.items.map(({ id }) => id);
    expect(otherSeed.probe.items.some(({ id }) => ids.includes(id))).toBe(true);
    const { probe, summary, students } = classOf(run, otherSeed);
    expect(new Set(probe.items.map(({ id }) => id)).size).toBe(10);
    expect(summary.arms[1].n).toBe(10);
    const [a, b] = students.map(({ arms }) => arms[1].accuracy);
    expect(summary.arms[1].accuracy).toBeCloseTo((a + b) / 2);
  });

  test('models and triggers are matched by name, whatever their order or device', async () => {
    const models = run.probe.models.toReversed().map((model) => ({ ...model, device: 'wasm' }));
    const turned = await scriptedProbe({ ...small, triggers: ['Wait,', 'none'], models });
    expect(bySetup([handedIn('A', run), handedIn('B', turned)])).toHaveLength(1);
    const { summary, students } = classOf(run, turned);
    expect(summary).toEqual(whole);
    expect(students[1].arms).toEqual(students[0].arms);
  });

  test('a JSON export merges, and is the same student as the run’s own hand-in', () => {
    const json = PROBE_EXPORTS.find(({ id }) => id === 'json')!;
    const exported = parseHandIn('export.json', json.files(run.probe, run.results, whole)[0].text);
    const part = handedIn(
      'Ann',
      { ...run, results: run.results.slice(0, 2) },
      { run: run.probe.id },
    );
    const { summary, students } = merge([exported, part]);
    expect(summary).toEqual(whole);
    expect(students.map(({ name }) => name)).toEqual(['Ann']);
  });

  test('the set-up of most runs comes first, and the other is told apart', () => {
    const stray = { ...run.probe, maxTokens: 5, critic: choice('a/judge') };
    const files = [1, 2, 3].map((savedAt) => handedIn('A', { ...run, probe: stray }, { savedAt }));
    const groups = bySetup([...files, handedIn('B', run), handedIn('C', otherSeed)]);
    expect(groups.map((each) => each.files.map(({ student }) => student).join(''))).toEqual([
      'BC',
      'AAA',
    ]);
    expect(differencesBetween(stray, run.probe)).toEqual(['number of new tokens', 'judge']);
  });

  test.each([
    ['Ann', 'ann', 1],
    ['Zoë Lee', 'LEE, Zoe', 1],
    ['Ann', 'Anna', 2],
  ])('one run handed in as %j and as %j is by %i', (first, second, count) => {
    const files = [first, second].map((name) => handedIn(name, run, { run: 'one' }));
    expect(merge(files).students).toHaveLength(count);
  });

  test('runs that were marked by different rules are kept apart', () => {
    const { marking, edition, ...released } = run.probe;
    expect(differencesBetween(run.probe, released)).toEqual(['marking']);
    expect(differencesBetween({ ...run.probe, marking: 'paper' }, released)).toEqual([]);
  });

  test('names that are alike are told apart', () => {
    const names = fc.array(fc.constantFrom('a', 'a (2)', 'a (3)', 'a (2) (2)'));
    const property = fc.property(names, (all) => new Set(numberRepeats(all)).size === all.length);
    fc.assert(property, { seed: 1 });
  });
});

describe('copies that disagree', () => {
  const odd = altered(run, 1, rewritten);
  const copiesOf = (...runs) => runs.map(({ results }) => ({ student: '', result: results[0] }));

  test('the one that most students got counts', () => {
    expect(pooledFirst(classOf(odd, run, run)).text).toBe(first.text);
    expect(pooledFirst(classOf(run, odd, odd))).toMatchObject(rewritten);
    expect(disagreement(copiesOf(run, run))).toBe('none');
    expect(disagreement(copiesOf(run, altered(run, 1, { text: 'Hm.' })))).toBe('words');
    expect(disagreement(copiesOf(run, odd))).toBe('verdict');
  });

  test('a tie falls either way about as often, whichever comes first', () => {
    const wins = (copies) =>
      Array.from({ length: 200 }, (_, salt) => pool(copies, String(salt))).filter(
        (result) => result.wrong!.continuations![1].text === first.text,
      ).length;
    expect(Math.abs(wins(copiesOf(run, odd)) - 100)).toBeLessThan(25);
    expect(wins(copiesOf(odd, run))).toBe(wins(copiesOf(run, odd)));
  });

  test('a chain that fitted on one device counts, and so does a control that one student ran', () => {
    const result = run.results[0];
    const lacking = { results: [{ ...result, wrong: { ...result.wrong, continuations: null } }] };
    const uncontrolled = { results: [{ ...result, clean: null }] };
    expect(pool(copiesOf(lacking, lacking, uncontrolled), '')).toEqual(result);
  });
});

describe('labels', () => {
  const overruling = altered(run, 1, flipped);

  test.each([
    [[overruling], true],
    [[overruling, run], false],
    [[run, overruling, overruling], true],
  ])('change only by a majority of those who got the text (%#)', (runs, changes) => {
    const merged = classOf(...runs);
    const counted = first.classified !== changes;
    expect(isExplicit(pooledFirst(merged))).toBe(counted);
    expect(disputesOf(merged)).toMatchObject([{ trigger: 1, machine: first.classified, counted }]);
  });

  test('a label on another text has no say, but is shown', () => {
    const merged = classOf(run, run, altered(run, 1, { ...flipped, text: 'Hm.' }));
    expect(pooledFirst(merged).overruled).toBeUndefined();
    const [{ text, counted, explicit, notExplicit }] = disputesOf(merged);
    expect([text, counted, ...explicit, ...notExplicit]).toEqual(['Hm.', null, 'S3']);
  });

  test('a later hand-in takes a label back', () => {
    const merged = merge([handedIn('Ann', run, { savedAt: 2 }), handedIn('Ann', overruling)]);
    expect(merged.summary).toEqual(whole);
    expect(disputesOf(merged)).toEqual([]);
  });

  test('two names on one run, as from a folder handed round, are two students', () => {
    const files = [handedIn('Ann', run, { run: 'r' }), handedIn('Bo', overruling, { run: 'r' })];
    const [{ explicit, notExplicit }] = disputesOf(merge(files));
    expect([explicit.length, notExplicit.length]).toEqual([1, 1]);
  });
});

test('a name stays text in the chart and the tables', async () => {
  const name = '=1+1<script>';
  const merged = merge([handedIn(name, altered(run, 1, flipped)), handedIn('Bo', otherSeed)]);
  const panels = 4 * merged.summary.arms.length;
  const [{ text: svg }] = classChartFiles(merged, '');
  expect(svg).not.toMatch(/<script|NaN/);
  expect(svg.match(/pooled (accuracy|explicit|implicit)/g)).toHaveLength(panels);
  expect(svg.match(/=1\+1&lt;script/g)).toHaveLength(panels);

  const tables = Object.fromEntries(
    (await classTables(merged)).map((file) => [
      file.name,
      Papa.parse(file.text.trim(), { header: true }).data,
    ]),
  );
  expect(tables['summary.csv'][0].n).toBe('10');
  expect(tables['students.csv']).toContainEqual(
    expect.objectContaining({ student: `'${name}`, n: '5' }),
  );
  expect(Object.values(tables['disputed-labels.csv'][0])).toContain(`'${name}`);
});
