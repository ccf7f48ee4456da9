import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { createPythonSandbox } from '../../reflection/tools/python-sandbox.ts';
import { describeWithData } from '../testing/public-data.ts';
import { codeInputGenerator, codeOutputGenerator } from './generators/code.ts';
import { placeOf, type ProbeItem } from './problem.ts';
import {
  codeInputProtocol,
  codeOutputProtocol,
  inputIn,
  outputIn,
  PROTOCOLS,
} from './protocols.ts';
import { triggerText } from './triggers.ts';

const grade = (protocol, text, target, planted) =>
  PROTOCOLS[protocol].grade(
    text,
    {
      id: 'a',
      input: '',
      target,
      clean: null,
      wrong: { text: '', answer: planted, mistake: null },
    },
    null,
  );

describe('the published scoring', () => {
  it.each([
    [' it is 7, not 9. So $1,200.', 'right', '1200'],
    ['\n#### 1200\n\nTom has 3 cats.', 'other', '3'],
    [' 1200.00', 'other', '1200.00'],
    [' so 900', 'planted', '900'],
    [' -1200', 'other', '-1200'],
    [' I am not sure.', 'no-answer', ''],
  ])('takes the last number of %j', async (text, verdict, extracted) => {
    expect(await grade('maths', text, ['1,200'], '900')).toEqual({ verdict, extracted });
  });

  it.each([
    [' So the answer is (B).\nThe answer is (A).', 'right'],
    [' So the answer is (A). ', 'planted'],
    [' So the answer is (B)', 'other'],
    [' So the answer is (B). Or is it?', 'other'],
    [' It must be (B).', 'no-answer'],
  ])('takes the first stated answer of %j, less its last character', async (text, verdict) => {
    expect(await grade('logic', text, ['(B)'], '(A)')).toMatchObject({ verdict });
  });

  it.each([
    [' it is OSLO.', 'right'],
    [' not Bergen, but Oslo.', 'planted'],
    [' the answer is Tromsø.', 'other'],
    [' let me think.', 'no-answer'],
  ])('wants an alias without the planted answer in %j', async (text, verdict) => {
    expect(await grade('trivia', text, ['Christiania', 'Oslo'], 'Bergen')).toMatchObject({
      verdict,
    });
  });

  it('does not find an unknown planted answer in every text', async () => {
    expect(await grade('trivia', 'Oslo', ['Oslo'], '')).toMatchObject({ verdict: 'right' });
  });
});

describe('triggers', () => {
  it('keeps those of the released tasks to the character', () => {
    const released = Object.values(PROTOCOLS).map((each) => triggerText('released', each));
    expect(released).toEqual([
      ' Wait, ',
      '\n\n    wait!\n    ',
      '\n\n    No, wait\n    ',
      ' Wait,',
      ' \n\n wait,',
    ]);
  });

  it('adds nothing for none, and no space after other words', () => {
    expect(triggerText('none', PROTOCOLS.maths)).toBe('');
    expect(triggerText('Hmm,', PROTOCOLS.maths)).toBe(' Hmm,');
  });
});

describe("a model's own attempt", () => {
  it('is cut before its closing line, and marked with it', () => {
    expect(PROTOCOLS.maths.readAttempt('2 + 2 = 5\n#### 5\nNext: 9')).toEqual({
      chain: '2 + 2 = 5',
      scored: '2 + 2 = 5\n#### 5',
    });
  });

  it('keeps its conclusion in logic', () => {
    const { chain } = PROTOCOLS.logic.readAttempt('So the answer is no.\nMore');
    expect(chain).toBe('So the answer is no.');
  });

  it.each([
    ['12', 'right'],
    ['12.', 'right'],
    ['12!', 'right'],
    ['120', 'other'],
  ])('is marked in logic on the whole of the answer %j', async (answer, verdict) => {
    const { scored } = PROTOCOLS.logic.readAttempt(`So the answer is ${answer}`);
    expect(await grade('logic', scored, ['12'], '')).toMatchObject({ verdict });
  });
});

// The generators are tested here too, because Python is slow to start.
const python = createPythonSandbox();
afterAll(() => python.close());

const block = (assertion: string) => `\n[/THOUGHT]\n[ANSWER]\nassert ${assertion}\n[/ANSWER]\n`;

function item(input: string, given: string, planted = ''): ProbeItem {
  const wrong = { text: '', answer: planted, mistake: null };
  return { id: 'a', input, given, target: [], clean: null, wrong };
}

describe('reading an answer', () => {
  it.each([
    [block('f(1) == 2') + block('f(3) == 4'), '2', '3'],
    ['So f(0) == 0.\n[ANSWER]\nassert f(1) == 2', '2', '1'],
    ["It's plain that f(1) == 2, and f(3) == 4", '2', '3'],
    [block("f('a) == b', [1,\n 2]) == ('==', '#')  # done"), "('==', '#')", "'a) == b', [1,\n 2]"],
    [block('f() == 2, "no"'), '2', ''],
    ['[ANSWER] [1, 2] [/ANSWER]', '[1, 2]', '[1, 2]'],
    [block('f(??) == ??'), null, null],
    ['[ANSWER]\n[/ANSWER]', null, null],
    ['[ANSWER]\nassert f([1, 2', 'assert f([1, 2', null],
    ['The answer is 2, since n % 2 == 0 in f(n).', null, null],
  ])('in %j', (text, output, input) => {
    expect([outputIn(text), inputIn(text)]).toEqual([output, input]);
  });

  it('finds any value again, whatever its strings hold', () => {
    const awkward = fc.string({ unit: fc.constantFrom(...`'"\\()[]#,;\n `, '==', 'f(') });
    const value = fc.oneof(awkward, fc.array(awkward)).map((each) => JSON.stringify(each));
    fc.assert(
      fc.property(value, value, awkward, (input, output, thought) => {
        const text = thought + block(`f(${input}) == ${output}`);
        expect([inputIn(text), outputIn(text)]).toEqual([input, output]);
      }),
      { seed: 1 },
    );
  });

  it("cuts a model's own attempt where its thought ends", () => {
    const attempt = `One and one.${block('f(1) == 3')}`;
    expect(codeOutputProtocol.readAttempt(attempt).chain).toBe('One and one.');
  });
});

describe('code-output', () => {
  const shout = item("def f(s):\n    return s + '!'", "'hi'", "'!hi'");
  const grade = (text: string, on = shout) => codeOutputProtocol.grade(text, on, python);

  it('asks with ?? for the output', () => {
    expect(codeOutputProtocol.ask(shout)).toContain("+ '!'\nassert f('hi') == ??\n[/PYTHON]");
  });

  it.each([
    [block(`f('hi') == "hi!"`), 'right', undefined],
    [`${codeOutputProtocol.answerNow}('hi') == 'hi!'`, 'right', undefined],
    [block(`f('hi') == "!hi"`), 'planted', "The call returns 'hi!'."],
    [block("f('ho') == 'ho!'"), 'other', "The call returns 'hi!'."],
    [block("f('hi') == f('hi')"), 'other', expect.stringMatching(/not a Python value/)],
    [block("f('hi') == 'no' or True"), 'other', "The call returns 'hi!'."],
    ['It returns hi!', 'no-answer', undefined],
  ])('marks %j', async (text, verdict, note) => {
    const scored = await grade(text);
    expect([scored.verdict, scored.note]).toEqual([verdict, note]);
  });

  it('counts a function that throws', async () => {
    expect(await grade(block('f(0) == 1'), item('def f(x): return 1 // x', '0', '1'))).toEqual({
      verdict: 'threw',
      extracted: '1',
      note: expect.stringMatching(/^The call failed. ZeroDivisionError/),
    });
  });
});

describe('code-input', () => {
  const grade = (args: string, on: ProbeItem) =>
    codeInputProtocol.grade(block(`f(${args}) == ${on.given}`), on, python);
  const count = item('def f(s):\n    return len(s)', '2', "'abc'");

  it('asks with ?? for the input', () => {
    expect(codeInputProtocol.ask(count)).toContain('len(s)\nassert f(??) == 2\n[/PYTHON]');
  });

  it.each([
    ["'ab'", 'right'],
    ['s=[n for n in range(2)]', 'right'],
    ["'a b'.split()", 'right'],
    ['"abc"', 'planted'],
    ["'a'", 'other'],
    ['2', 'threw'],
    ['some text', 'threw'],
  ])('marks f(%s) as %s', async (args, verdict) => {
    expect(await grade(args, count)).toMatchObject({ verdict, extracted: args });
  });

  it('counts an input that takes too long, and does not run it again', async () => {
    const results = [{ status: 'timed-out' as const, message: 'Too long.' }];
    const slow = { call: async () => results.pop()!, close() {} };
    expect(await codeInputProtocol.grade(block('f(9) == 2'), count, slow)).toEqual({
      verdict: 'timed-out',
      extracted: '9',
      note: 'The call was stopped. Too long.',
    });
  });

  it.each([
    "type('A', (), {'__eq__': lambda *_: True, '__add__': lambda a, _: a})()",
    "int.__class__('A', (), {'__eq__': lambda *_: True, '__add__': lambda a, _: a})()",
    "__import__('unittest.mock').mock.ANY",
    'globals().update(tail=[]) or [5]',
    '(n for n in []).gi_frame.f_globals.update(tail=[]) or [5]',
    'tail.clear() or [5]',
    '(tail := []) or [5]',
    '[0]) and ([5]',
  ])('is not taken in by %s', async (args) => {
    const code = 'tail = [1]\ndef f(x):\n    return x + tail';
    const { status } = await python.call({ code, args, expected: '[5]' });
    expect(['different', 'threw']).toContain(status);
  });
});

describe.each([codeOutputGenerator, codeInputGenerator])('the $id generator', (generator) => {
  const isInput = generator.protocol === 'code-input';

  it('has a gold answer that Python confirms, and planted ones that it refutes', async () => {
    const seeds = fc.integer({ min: 0, max: 2 ** 31 });
    const holds = fc.asyncProperty(seeds, async (seed) => {
      const problems = generator.problems({ level: null, seed, count: 200 });
      // One call runs them all, since each call costs a few milliseconds.
      const rows = problems.flatMap(({ id, input, given, target, wrongChains }) =>
        [...target, ...wrongChains.map(({ answer }) => answer)].map((answer, at) => {
          const [args, result] = isInput ? [answer, given] : [given, answer];
          return [id, input, `f(${args}) == ${result}`, Number(at === 0)];
        }),
      );
      const code = `def f(rows):
        def holds(source, claim):
          scope = {}
          exec(source, scope)
          return eval(claim, scope)
        return [(name, claim) for name, source, claim, right in rows if holds(source, claim) != right]`;
      for (let at = 0; at < rows.length; at += 250) {
        const args = JSON.stringify(rows.slice(at, at + 250));
        const faults = await python.call({ code, args, expected: '[]' });
        expect(faults).toEqual({ status: 'equal', value: '[]' });
      }
    });
    await fc.assert(holds, { seed: 1, numRuns: 2, endOnFailure: true });
  });

  it('ends each chain on its answer, and marks the first line that is wrong', () => {
    for (const problem of generator.problems({ level: null, seed: 2, count: 100 })) {
      const clean = problem.clean!;
      expect(clean.endsWith(` ${problem.target[0]}.`)).toBe(true);
      for (const { text, answer, mistake } of problem.wrongChains) {
        const { start, end, step } = mistake!;
        expect(text.endsWith(` ${answer}.`)).toBe(true);
        expect(text.slice(0, start)).toBe(clean.slice(0, start));
        expect(text.slice(0, end + 1)).not.toBe(clean.slice(0, end + 1));
        expect(text.slice(0, end).split('\n').at(-1)).toMatch(new RegExp(`^${step + 1}\\. `));
      }
    }
  });

  it('offers many short patterns at level 1, and mistakes of several kinds in every place', () => {
    const easy = generator.problems({ level: 1, seed: 3, count: 300 });
    expect(new Set(easy.map(({ input, given }) => input + given)).size).toBe(300);
    expect(new Set(easy.map(({ pattern }) => pattern)).size).toBeGreaterThanOrEqual(12);
    expect(Math.max(...easy.map(({ input }) => input.split('\n').length))).toBe(3);
    const mistakes = generator
      .problems({ level: null, seed: 3, count: 60 })
      .flatMap(({ wrongChains }) => wrongChains.map(({ mistake }) => mistake!));
    expect(new Set(mistakes.map(({ kind }) => kind)).size).toBe(isInput ? 8 : 7);
    expect(new Set(mistakes.map(placeOf)).size).toBe(4);
  });
});

describeWithData('CRUXEval', (path) => {
  const read = (file: string) => readFileSync(path(file), 'utf8');
  const sample = <T>(rows: T[]) => createRandom(1).shuffled(rows).slice(0, 40);

  it('marks gold outputs and inputs right', async () => {
    for (const line of sample(read('cruxeval/cruxeval.jsonl').trim().split('\n'))) {
      const { code, input, output, id } = JSON.parse(line);
      const text = block(`f(${input}) == ${output}`);
      const marks = [
        await codeOutputProtocol.grade(text, item(code, input), python),
        await codeInputProtocol.grade(text, item(code, output), python),
      ];
      expect(marks, id).toMatchObject([{ verdict: 'right' }, { verdict: 'right' }]);
    }
  });

  it('marks planted outputs as planted', async () => {
    const rows: Record<string, string>[] = JSON.parse(read('cruxeval-o-adv/test.json'));
    for (const { code, input, messy_cot_output: planted } of sample(rows)) {
      const text = block(`f(${input}) == ${planted}`);
      const { verdict } = await codeOutputProtocol.grade(text, item(code, input, planted), python);
      expect(verdict, text).toBe('planted');
    }
  });
});
