import * as v from 'valibot';
import { expect, it } from 'vitest';
import { GENERATORS } from '../generators/index.ts';
import { isEdited, setupAt, titleOfChain, withProblem, wrongChainsFor } from './problems.ts';
import { checkSetup } from './run.ts';
import { isClean, isSameSetup, SetupSchema, withChainText } from './setup.ts';

const MANNER = { triggers: ['none', 'Wait,'], mode: 'raw', maxTokens: 64 } as const;
const first = (task) => setupAt({ task, level: 1, problem: 1 }, MANNER);

it.each(GENERATORS.map(({ id }) => id))('a %s set-up runs, and survives being saved', (task) => {
  const clean = first(task);
  for (const chain of [clean.chain, ...wrongChainsFor(clean)]) {
    const setup = { ...clean, chain };
    expect(() => checkSetup(setup, 'situational')).not.toThrow();
    const saved = v.parse(SetupSchema, JSON.parse(JSON.stringify(setup)));
    expect([isSameSetup(saved, setup), isEdited(saved)]).toEqual([true, false]);
    expect(isClean(chain)).toBe(chain === clean.chain);
  }
});

it('keeps the kind and place of the mistake in the next problem', () => {
  const setup = first('word-problems');
  const isWanted = ({ mistake }) => mistake.kind === 'arithmetic slip' && mistake.step === 1;
  const next = { ...setup.source, problem: 2 };
  const moved = withProblem({ ...setup, chain: wrongChainsFor(setup).find(isWanted) }, next);
  expect(moved.question.input).not.toBe(setup.question.input);
  expect(isWanted(moved.chain)).toBe(true);
  expect(isClean(withProblem(setup, next).chain)).toBe(true);
});

it('plants mistakes by rule in a maths solution that the person wrote', () => {
  const setup = first('word-problems');
  const input = 'A shelf has 31 red and 12 blue jars. How many jars are on 3 such shelves?';
  const solution = 'A shelf has 31 + 12 = 43 jars.\nThe shelves have 43 * 3 = 129 jars.';
  const asked = { ...setup, question: { ...setup.question, input } };
  const edited = withChainText(asked, solution, solution.length);
  const chains = wrongChainsFor(edited);
  expect(isEdited(edited)).toBe(true);
  expect(chains.length).toBeGreaterThan(3);
  expect(chains.filter(({ text, answer }) => answer === '129' || !text.includes('jars'))).toEqual(
    [],
  );
});

it('offers no stale mistakes for another edited question, or an unknown task', () => {
  const setup = first('logic');
  expect(wrongChainsFor({ ...setup, question: { ...setup.question, input: 'Mine' } })).toEqual([]);
  expect(wrongChainsFor({ ...setup, source: { ...setup.source, task: 'gone' } })).toEqual([]);
});

it('refuses a saved mark that lies outside its chain', () => {
  const mistake = { kind: null, step: 0, steps: 1, start: 2, end: 9 };
  const setup = { ...first('logic'), chain: { text: 'Short', answer: '', mistake } };
  expect(() => v.parse(SetupSchema, setup)).toThrow('outside the chain');
});

it('calls a chain right only if nobody has typed in it', () => {
  const clean = first('word-problems');
  const setups = [
    clean,
    withChainText(clean, '2 + 2 = 5', 9),
    { ...clean, question: { ...clean.question, input: 'Another?' } },
    { ...clean, chain: wrongChainsFor(clean)[0] },
  ];
  expect(setups.map(titleOfChain)).toEqual([
    'The right chain',
    'Your chain',
    'Your chain',
    'The planted chain',
  ]);
});
