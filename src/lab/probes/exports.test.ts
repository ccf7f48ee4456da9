import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { summariseProbe, summariseWrongForAll } from './summary.ts';
import { DEFAULT_TRIGGERS } from './triggers.ts';
import { PROBE_EXPORTS, probeCommand } from './exports.ts';
import { savedProbe } from './testing/saved-probe.ts';

function exported(id, { probe, results } = savedProbe()) {
  const { files } = PROBE_EXPORTS.find((format) => format.id === id);
  const written = files(probe, results, summariseProbe(probe, results));
  return Object.fromEntries(written.map(({ name, text }) => [name, text]));
}

const rowsOf = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

describe('CSV', () => {
  it('has a row for each arm, each slice and each continuation', () => {
    const files = exported('csv');
    expect(rowsOf(files['summary.csv'])).toMatchObject([
      { trigger: 'none', n: '1', accuracy: '0', accuracy_low: '0', planted: '1', gain: '' },
      { trigger: 'Wait,', accuracy: '1', accuracy_high: '1', gain: '1', clean_n: '1', right: '1' },
    ]);
    expect(rowsOf(files['breakdown.csv']).slice(2)).toMatchObject([
      { trigger: 'Wait,', by: 'kind', mistake: 'slip', accuracy: '1' },
      { trigger: 'Wait,', by: 'place', mistake: 'only', accuracy: '1' },
    ]);
    const rows = rowsOf(files['continuations.csv']);
    expect(
      rows.map(({ item, chain, trigger, verdict }) => [item, chain, trigger, verdict]),
    ).toEqual([
      ['a', 'wrong', 'none', 'planted'],
      ['a', 'wrong', 'Wait,', 'right'],
      ['a', 'clean', 'none', 'planted'],
      ['a', 'clean', 'Wait,', 'right'],
      ['b', 'wrong', 'none', 'too-long'],
      ['b', 'wrong', 'Wait,', 'too-long'],
    ]);
  });

  it('gives no figure for a model that has not run', () => {
    const saved = savedProbe();
    saved.probe.models.push({ ...saved.probe.models[0], revision: 'later' });
    const last = rowsOf(exported('csv', saved)['summary.csv']).at(-1);
    expect(last).toMatchObject({ n: '0', accuracy: '', accuracy_high: '', explicit_rate: '' });
  });

  it("keeps formulas as text, and goes by the person's label", () => {
    const saved = savedProbe();
    const { wrong } = saved.results.find(({ itemId }) => itemId === 'a');
    const change = { text: '=SUM(A1)', classified: false, overruled: true };
    Object.assign(wrong.continuations[0], change);
    expect(rowsOf(exported('csv', saved)['continuations.csv'])[0]).toMatchObject({
      continuation: "'=SUM(A1)",
      planted_chain: "'2+2=5",
      classified: '0',
      explicit: '1',
    });
  });
});

it('narrows every table, and the command, to what every model got wrong', () => {
  const { probe, results } = savedProbe();
  const summary = summariseWrongForAll(probe, results);
  const [[, , continuations], [json]] = PROBE_EXPORTS.map(({ files }) =>
    files(probe, results, summary),
  );
  expect(new Set(rowsOf(continuations.text).map(({ item }) => item))).toEqual(new Set(['a']));
  expect(JSON.parse(json.text).command).toBe(`${probeCommand(probe)} --wrong-for-all`);
});

it('writes the same JSON in whatever order the items finished', () => {
  const { probe, results } = savedProbe();
  const files = exported('json', { probe, results: results.toReversed() });
  expect(files).toEqual(exported('json'));
  expect(JSON.parse(files['probe-results.json'])).toMatchObject({
    command: probeCommand(probe),
    complete: false,
    probe,
    results: [{ itemId: 'a' }, { itemId: 'b' }],
  });
});

describe('the command that repeats a probe', () => {
  const { probe } = savedProbe();

  it('names each file and each trigger apart, quoted for a shell', () => {
    const origin = { files: ['my sums.csv', 'b.csv'], decimal: 'comma' };
    expect(probeCommand({ ...probe, origin, triggers: ['none', "Wait, that's $5"] })).toBe(
      "second-thought probe --file 'my sums.csv' --file b.csv --decimal comma --protocol maths " +
        '--limit 3 --model test/scripted --training-tokens 2000000000000 --mode raw --marking paper ' +
        `--trigger none --trigger 'Wait, that'\\''s $5' --max-tokens 8 --seed 0`,
    );
  });

  it('names a task, revisions and the switches', () => {
    const model = { id: 'a/b', revision: 'step-1', precision: 'q8' };
    const command = probeCommand({
      ...probe,
      source: { kind: 'task', task: 'logic', level: 2 },
      models: [model, { ...model, revision: 'main' }],
      critic: model,
      reflection: 'self',
      mode: 'chat',
      cleanControl: false,
      triggers: DEFAULT_TRIGGERS,
    });
    expect(command).toBe(
      'second-thought probe --task logic --level 2 --limit 3 --model a/b@step-1,a/b ' +
        '--critic a/b@step-1 --precision q8 --self --mode chat --marking paper --no-clean --max-tokens 8 --seed 0',
    );
  });
});
