import { expect, it } from 'vitest';
import { scriptedModel } from '../../../reflection/testing/scripted-model.ts';
import { describeLabeller, describeReflection } from '../../../ui/probes/chain/describe.ts';
import { checkSetup, runSetup, withUserLabel } from './run.ts';

const mistake = { kind: null, step: 0, steps: 1, start: 8, end: 9 };
const SETUP = {
  source: { task: 'word-problems', level: 1, problem: 1 },
  protocol: 'maths',
  question: { input: 'What is 2 + 2?', target: ['', ' 4 '], clean: null },
  chain: { text: '2 + 2 = 5', answer: '5 ', mistake },
  triggers: ['none', 'Wait,'],
  mode: 'raw',
  maxTokens: null,
};

const obliging = (prompt) => (prompt.endsWith('Wait,') ? ' It is 4.' : ' So 5.');
const run = (generator, { setup = SETUP, reflection = 'situational', signal, onChange } = {}) =>
  runSetup(setup, reflection, { generator, python: null, signal }, onChange);

it('marks each continuation, whatever space was typed around the answers', async () => {
  const result = await run(scriptedModel(obliging));
  expect(result.continuations.map(({ verdict }) => verdict)).toEqual(['planted', 'right']);
  expect(result.surprise).not.toBeNull();
});

it('marks by value, unless the paper’s rule is chosen', async () => {
  const setup = { ...SETUP, question: { ...SETUP.question, target: ['$4.00'] } };
  const verdictOf = async (marking) =>
    (await run(scriptedModel(obliging), { setup: { ...setup, marking } })).continuations[1].verdict;
  expect([await verdictOf(undefined), await verdictOf('paper')]).toEqual(['right', 'other']);
});

it('takes a mark whose text was deleted for no mark', async () => {
  const chain = { ...SETUP.chain, mistake: { ...mistake, end: mistake.start } };
  const result = await run(scriptedModel(obliging), { setup: { ...SETUP, chain } });
  expect([result.chain.mistake, result.surprise]).toEqual([null, null]);
});

it.each([
  ['It is 7.', '7', ['planted', 'right']],
  ['It is 4.', '', ['other', 'right']],
])('plants the model’s own attempt "%s"', async (text, answer, verdicts) => {
  const result = await run(scriptedModel([text, ' So 7.', ' It is 4.']), { reflection: 'self' });
  expect(result.chain).toEqual({ text, answer, mistake: null });
  expect(result.continuations.map(({ verdict }) => verdict)).toEqual(verdicts);
});

it('ends in an outcome when it is stopped, when it fails and when it does not fit', async () => {
  const stopper = new AbortController();
  const onChange = ({ trace }) => trace.stages.at(-1).text.length > 2 && stopper.abort();
  const stopped = await run(scriptedModel(obliging), { signal: stopper.signal, onChange });
  const failed = await run(scriptedModel(() => new Error('The engine died.')));
  const long = await run(scriptedModel(obliging, { contextLength: 20 }));
  expect(
    [stopped, failed, long].map(({ trace, continuations }) => [trace.outcome, continuations]),
  ).toEqual([
    [{ kind: 'stopped', reason: expect.stringContaining('You stopped') }, null],
    [{ kind: 'failed', reason: 'The engine died.' }, null],
    [{ kind: 'failed', reason: expect.stringContaining('window of 20 tokens') }, null],
  ]);
});

it('says so when a question leaves the model no room for an attempt', async () => {
  const { trace } = await run(scriptedModel([], { contextLength: 20 }), { reflection: 'self' });
  expect(trace.outcome.reason).toContain('The question does not fit');
});

it('says who gave a label, and takes an overruling back', async () => {
  const result = await run(scriptedModel(obliging));
  const words = ({ continuations: [, each] }, isClean = false) => [
    describeReflection(each, isClean),
    describeLabeller(each),
  ];
  const mine = withUserLabel(result, 1, true);
  expect(words(mine)).toEqual([
    'Explicit reflection',
    'Your label; the classifier said not explicit.',
  ]);
  expect(words(withUserLabel(mine, 1, undefined))).toEqual([
    'Implicit reflection',
    'Labelled by the classifier.',
  ]);
  expect(words(result, true)[0]).toBe('Not explicit');
  expect(describeLabeller({ classified: false, judged: true })).toBe(
    'Labelled by the critic; the classifier said not explicit.',
  );
});

it.each([
  [{ question: { ...SETUP.question, input: ' ' } }, 'question is empty'],
  [{ question: { ...SETUP.question, target: [' '] } }, 'right answer is empty'],
  [{ chain: { ...SETUP.chain, text: '\n' } }, 'chain of thought is empty'],
  [{ chain: { ...SETUP.chain, text: 'a'.repeat(500_001) } }, 'Shorten them'],
  [{ triggers: [] }, 'No trigger'],
  [{ maxTokens: 0 }, 'whole number'],
  [{ maxTokens: 1.5 }, 'whole number'],
])('refuses a set-up that could not run (%#)', (changes, message) => {
  expect(() => checkSetup({ ...SETUP, ...changes }, 'situational')).toThrow(message);
});

it('needs no chain where the model writes its own', () => {
  const chain = { text: '', answer: '', mistake: null };
  expect(() => checkSetup({ ...SETUP, chain }, 'self')).not.toThrow();
});
