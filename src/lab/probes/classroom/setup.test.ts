import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { blankForm, formRepeating, problemsOf, requestOf } from '../form.ts';
import { findGenerator } from '../generators/index.ts';
import { planProbe } from '../plan.ts';
import { setupAt } from '../playground/problems.ts';
import { assignmentOf, decodeShared, encodeShared, type Shared } from './setup.ts';

const model = { id: 'owner/name', revision: 'step-9', device: 'webgpu', precision: 'f32' } as const;
const planned = (changes = {}) =>
  planProbe({
    ...requestOf(blankForm([model])),
    problems: { task: 'word-problems', level: 1 },
    limit: 3,
    ...changes,
  });
const probe = planned();
const assigned = (changes = {}) =>
  assignmentOf({ ...probe, ...changes }, { count: 3, sample: 'same' });
const problem = setupAt(
  { task: 'word-problems', level: 1, problem: 1 },
  { triggers: ['Wait,'], mode: 'raw', maxTokens: 48 },
);
const ownSet = (count: number) => ({
  name: 'quiz.csv',
  origin: { files: ['private/quiz.csv'] },
  protocol: 'maths',
  problems: findGenerator('word-problems').problems({ level: 2, seed: 5, count }),
});

const asFile = (text: BlobPart) => ({ path: 'a.json', file: new Blob([text]) });
const asLink = (text: string) => gzipSync(text).toString('base64url');

test('any set-up comes back the same from its link and from its file', async () => {
  const words = fc.string({ unit: 'binary' }).map((text) => `W${text}`);
  const triggers = fc.uniqueArray(words, { minLength: 1, maxLength: 4 });
  const probes = fc
    .record({ triggers, seed: fc.maxSafeNat(), mode: fc.constantFrom('raw', 'chat') })
    .map(assigned);
  const byHand = fc.tuple(words, words, triggers).map(([input, text, triggers]) => ({
    kind: 'hand',
    problem: {
      ...problem,
      question: { ...problem.question, input },
      chain: { text, answer: '', mistake: null },
      triggers,
    },
  }));
  const property = fc.asyncProperty(fc.oneof(probes, byHand), async (shared: Shared) => {
    const { payload, file } = await encodeShared(shared);
    expect(payload).toMatch(/^[\w-]+A$/);
    expect(await decodeShared(payload!)).toEqual(shared);
    expect(await decodeShared(`${payload}).`)).toEqual(shared);
    expect(await decodeShared(asFile(file.text))).toEqual(shared);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a link that is cut off anywhere says so', async () => {
  const { payload } = await encodeShared(assigned());
  const property = fc.asyncProperty(fc.nat(payload!.length - 1), async (length) => {
    await expect(decodeShared(payload!.slice(0, length))).rejects.toThrow('This link is cut off');
  });
  await fc.assert(property, { seed: 1, numRuns: 30, examples: [[0], [payload!.length - 1]] });
});

test('a link of the first version still opens', async () => {
  const link =
    'H4sIAAAAAAAAA02QO2_DMAyE_0pws5ImaNFBW9Gpe9AOQQZWZhPBehgSZRcw_N8LOgnQiXocebxvRmWXU3e85na5Ciwqy7YNMBi5VJ8T7MHoYxtgZ_Q-dbAYSv5mmHu1Mwr_BHay6lG9NNIzBRjE3DEsCk0wkOIvFy4V9oSUk874Ii_mUTcfm0gdb2gTfRXqVUCpTly2KU84G7jAlN5zkpIDrJTGN4ugM2d4XS9PictToqjthUd_C4JIPsGg49E73ckNbQ3B7q5ILYRFTYoX7253Tc8d7N7gJ5dIshJZfaBKJuHuTVYBDcPnAxv2u8NuD4OaW3H8j55Q7ZWFFospl26rIAPHCoPAIwfYw7Lilew0JyLJVX8j_R5zz6nCvr4YeNEmezovBi63JLDPBpXiEDRgVQTL8gcHskUI5gEAAA';
  expect(await decodeShared(link)).toMatchObject({
    probe: { source: { task: 'word-problems' }, models: [{ id: 'owner/name' }] },
    count: 3,
  });
});

test('the teacher’s own items travel inside, and give a student the same ones', async () => {
  const teachers = planned({ problems: ownSet(12), seed: 4 });
  const { payload, file } = await encodeShared(
    assignmentOf(teachers, { count: 3, sample: 'same' }),
  );
  expect(file.text).not.toMatch(/private|webgpu|f32/);

  const { probe: shared } = await decodeShared(payload!);
  const form = formRepeating(shared, (spec) => ({ ...spec, device: 'wasm' }));
  const students = planProbe({ ...requestOf(form), problems: problemsOf(shared, form) });
  expect(new Set(students.items)).toEqual(new Set(teachers.items));
});

test('too many items for a link go in a file', async () => {
  const shared = assignmentOf(planned({ problems: ownSet(150), limit: null }), {
    count: 5,
    sample: 'own',
  });
  const { payload, file } = await encodeShared(shared);
  expect(payload).toBeNull();
  expect(await decodeShared(asFile(file.text))).toEqual(shared);
});

describe('a set-up that cannot open says why', () => {
  test.each([
    [asLink('{"secondThought":"set-up","version":2}'), 'This link was made by a newer'],
    [asLink(' '.repeat(4e6)), 'holds far more than a link may'],
    ['A'.repeat(1e6), 'holds far more than a link may'],
    [asFile('a,b\n1,2'), 'a.json is not a set-up'],
    [asFile('{"secondThought":"set-up","ver'), 'a.json is cut off or damaged'],
    [asFile('{"probe":{},"results":[]}'), 'a.json holds results, not a set-up'],
    [asFile('{"secondThought":"set-up","version":1,"setup":{}}'), 'a.json is damaged at setup'],
    [{ path: 'film.mp4', file: { size: 1e9 } }, 'film.mp4 is larger than 50 MB'],
  ])('%#', (from, reason) => expect(decodeShared(from)).rejects.toThrow(reason));

  test.each([
    [{ ...assigned(), count: 2001 }, 'up to 2,000 items'],
    [assigned({ source: { kind: 'task', task: 'riddles', level: 1 } }), 'no probe task "riddles"'],
    [assigned({ source: { kind: 'task', task: 'logic', level: 9 } }), 'no level 9'],
    [assigned({ triggers: ['Hm', 'Hm'] }), 'twice'],
    [assigned({ models: [{ ...model, id: 'folder:mine' }] }), 'is not on the hub'],
    [assigned({ critic: { ...model, revision: '../x' } }), 'is not on the hub'],
    [{ kind: 'hand', problem: { ...problem, triggers: [] } }, 'No trigger is chosen'],
  ])('and cannot be shared either (%#)', async (shared, reason) => {
    await expect(encodeShared(shared)).rejects.toThrow(reason);
    const text = JSON.stringify({ secondThought: 'set-up', version: 1, setup: shared });
    await expect(decodeShared(asLink(text))).rejects.toThrow(reason);
  });
});
