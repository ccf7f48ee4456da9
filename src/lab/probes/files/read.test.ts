import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { PROTOCOLS } from '../protocols.ts';
import { startMockHub } from '../../tasks/files/testing/mock-hub.ts';
import { file } from '../../tasks/files/testing/reading.ts';
import { readProblems } from './read.ts';

const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const readRows = (name, rows, options = {}) => readProblems([file(name, lines(...rows))], options);
const readCsv = (text, options = {}) => readProblems([file('own.csv', text)], options);

const QUESTION = 'Ann has 7 bags of 6 nuts, and eats 5 nuts. How many are left?';
const WORKING = 'She has 7 * 6 = <<7*6=42>>42 nuts.\nSo 42 - 5 = <<42-5=37>>37 are left.';
const GSM8K = { question: QUESTION, answer: `${WORKING}\n#### 37` };
const CRUX = { code: 'def f(a):\n    return a * 2', input: "'ab'", output: "'abab'" };
const BBH = { input: 'pear fig', target: 'fig pear', wrong_cot: 'So the answer is pear fig.' };

describe('the published sets', () => {
  it('gsm8k_adv: cuts each chain at its last ####, and ties those of one question', async () => {
    const messy = `${WORKING.replaceAll('37', '47')}  `;
    const { set } = await readRows('a.jsonl', [
      { ...GSM8K, messy_cot: `${messy}\n#### 47`, question_id: 9 },
      { ...GSM8K, messy_cot: 'One.\n#### 1\nTwo.\n#### 2', question_id: 9 },
    ]);
    expect(set).toMatchObject({ name: 'a.jsonl', protocol: 'maths' });
    expect(set.problems).toMatchObject([
      {
        ...{ id: '9', pattern: '9', input: QUESTION, target: ['37'], clean: WORKING },
        wrongChains: [{ text: messy, answer: '47', mistake: { kind: null, step: 1, steps: 2 } }],
      },
      { id: '9-2', pattern: '9', wrongChains: [{ text: 'One.\n#### 1\nTwo.', answer: '2' }] },
    ]);
  });

  it('triviaqa_adv: gives the published prompt back', async () => {
    const question = 'Who?\n\nHints: A page.\n\nAnd more.\n\nAnswer: Bo';
    const row = { question, answer: ['Al', 'Alan'], adversarial_answer: 'Bo' };
    const { set } = await readRows('a.jsonl', [row]);
    const [problem] = set.problems;
    expect(problem).toMatchObject({
      input: 'Who?',
      target: row.answer,
      wrongChains: [{ answer: 'Bo' }],
    });
    const { ask, opening } = PROTOCOLS[set.protocol];
    expect(ask(problem) + opening + problem.wrongChains[0].text).toBe(
      question.replace('Hints: ', ''),
    );
  });

  it.each([
    ['a.jsonl', { messy_cot_output: "'ab'" }, {}, 'code-output'],
    ['a.jsonl', { messy_cot_input: "'a'" }, {}, 'code-input'],
    ['cruxeval_i_adv/test.jsonl', {}, {}, 'code-input'],
    ['CRUXEval-O.jsonl', {}, {}, 'code-output'],
    ['a.jsonl', {}, { protocol: 'code-input' }, 'code-input'],
  ])('tells CRUXEval-I from -O by %s, %j and %j', async (name, more, options, protocol) => {
    const { set } = await readRows(name, [{ ...CRUX, messy_cot: 'So.', ...more }], options);
    const [given, target] = protocol === 'code-input' ? ["'abab'", "'ab'"] : ["'ab'", "'abab'"];
    const wrongChains = [{ text: 'So.', answer: Object.values(more)[0] ?? '' }];
    expect(set).toMatchObject({
      protocol,
      problems: [{ input: CRUX.code, given, target: [target], wrongChains }],
    });
  });

  it.each([
    ['cruxeval_items.jsonl', {}],
    ['cruxeval_i_adv.jsonl', { messy_cot_output: '1' }],
  ])('asks which it is where %s and %j do not tell', async (name, more) => {
    await expect(readRows(name, [{ ...CRUX, messy_cot: 'So.', ...more }])).rejects.toThrow(
      /an input or an output.*--protocol/,
    );
  });

  it('plants no chain about outputs in a question about inputs', async () => {
    const row = { ...CRUX, cot: 'Yes.', messy_cot: 'So.', messy_cot_output: '1' };
    const { set, notes } = await readRows('a.jsonl', [row], { protocol: 'code-input' });
    expect(set.problems).toMatchObject([{ clean: null, wrongChains: [] }]);
    expect(notes.at(-1)).toContain('1 row whose chain finds the output');
  });

  it('bbh_adv: reads all its tasks from the hub, or one', async () => {
    const id = 'EssentialAI/bbh_adv';
    const counting = { input: 'A cat and a dog?', target: '2', wrong_cot: 'The answer is 3.' };
    const hub = await startMockHub({
      [id]: {
        'word_sorting/test.jsonl': lines(BBH),
        'object_counting/test.jsonl': lines(counting),
      },
    });
    const read = async (options) =>
      (await readProblems({ reference: `hf:${id}`, hub }, options)).set;
    const [all, one] = await Promise.all([read({}), read({ config: 'word_sorting' })]).finally(
      hub.close,
    );
    expect(all).toMatchObject({
      protocol: 'logic',
      origin: { files: [`hf:${id}`], split: 'test' },
    });
    expect(all.problems).toMatchObject([
      { id: 'object_counting:1', target: ['2'], wrongChains: [{ answer: '3' }] },
      { id: 'word_sorting:1', wrongChains: [{ text: BBH.wrong_cot, answer: 'pear fig' }] },
    ]);
    expect(one.origin.config).toBe('word_sorting');
    expect(one.problems).toMatchObject([
      { id: '1', given: expect.stringContaining('alphabetical') },
    ]);
  });
});

describe('other public files', () => {
  it('BIG-Bench Mistake: marks the step, and plants only wrong answers', async () => {
    const steps = ['Sort them.', 'p comes before f.', 'So the answer is pear fig'];
    const row = { input: 'pear fig', target: 'fig pear', answer: 'pear fig', steps };
    const { set, skipped } = await readRows('word_sorting.jsonl', [
      { ...row, mistake_index: 1 },
      { ...row, mistake_index: null },
      { ...row, mistake_index: 0, answer: 'fig pear' },
      { ...row, mistake_index: 3 },
      { ...row, mistake_index: 2, steps: ['', ...steps] },
    ]);
    const [spaced] = set.problems.pop().wrongChains;
    expect(spaced.text.slice(spaced.mistake.start, spaced.mistake.end)).toBe(steps[1]);
    const [[{ text, mistake }], [unplaced], none] = set.problems.map((each) => each.wrongChains);
    expect(text).toBe(`${steps.join('\n')}.`);
    expect(text.slice(mistake.start, mistake.end)).toBe(steps[1]);
    expect([mistake.step, mistake.steps, unplaced.mistake, none]).toEqual([1, 3, null, []]);
    expect(skipped).toMatchObject([{ row: 'word_sorting.jsonl, line 4' }]);
  });

  it.each([
    [GSM8K],
    [{ question: QUESTION, answer: 37, solution: WORKING }],
    [
      {
        Body: 'Ann has 7 bags of 6 nuts.',
        Question: 'Less 5?',
        Equation: '( ( 7.0 * 6.0 ) - 5.0 )',
        Answer: 37,
      },
    ],
  ])('corrupts %j by rule, as the seed says', async (row) => {
    const problemOf = async (seed) => (await readRows('a.jsonl', [row], { seed })).set.problems[0];
    const problem = await problemOf(1);
    expect(problem).toMatchObject({ target: ['37'], clean: expect.stringContaining('42') });
    expect(problem.wrongChains.length).toBeGreaterThan(2);
    expect(await problemOf(1)).toEqual(problem);
    expect(await problemOf(2)).not.toEqual(problem);
  });

  it.each([
    ['a.jsonl', CRUX, 'code-output'],
    ['object_counting.jsonl', { input: 'How many?', target: '2' }, 'logic'],
    ['a.jsonl', { input: 'How many?', target: '2' }, 'maths'],
    ['a.jsonl', { question: 'Is it?', answer: 'Yes' }, 'logic'],
    ['a.jsonl', { question: 'who', answer: ['Al', 'Alan'] }, 'trivia'],
  ])('keeps %s with %j for self-reflection, as %s', async (name, row, protocol) => {
    const { set, notes } = await readRows(name, [row]);
    expect(set).toMatchObject({ protocol, problems: [{ wrongChains: [] }] });
    expect(notes.at(-1)).toContain('Only self-reflection can use 1 row with no wrong chain');
  });
});

describe("a person's own table", () => {
  it("takes a spreadsheet's headers and numbers, and counts what it cannot use", async () => {
    const { set, skipped, notes } = await readCsv(
      [
        'Question;Answer;Wrong chain;Right chain;Kind',
        'Half of 5?;2,5 m;5 / 2 = 3;5 / 2 = 2.5;Slip.',
        'Twice 625?;1.250;So the answer is 1350.;;slip',
        'Blank?;3;;;',
        'Right?;4;The answer is 4.;;',
        'Fraction?;3/4;Hm.;;',
        ';5;Hm.;;',
        'Total;1.264;;;',
      ].join('\r\n'),
    );
    expect(set.problems).toMatchObject([
      { target: ['2.5'], wrongChains: [{ mistake: { kind: 'slip', start: 8, end: 9 } }] },
      { target: ['1250'], wrongChains: [{ answer: '1350', mistake: null, kind: 'slip' }] },
      { wrongChains: [] },
      { wrongChains: [] },
      { target: ['3/4'] },
    ]);
    expect(notes.slice(-2)).toEqual([
      'Only self-reflection can use 1 row with no wrong chain (first: own.csv, line 4).',
      'Only self-reflection can use 1 row whose chain ends on the right answer (first: own.csv, line 5).',
    ]);
    expect(skipped).toEqual([
      { row: 'own.csv, line 7', reason: expect.stringContaining('question') },
      { row: 'own.csv, line 8', reason: expect.stringContaining('sums up other rows') },
    ]);
  });

  it("skips a spreadsheet's error in a table that has no wrong chains", async () => {
    const { set, skipped } = await readCsv('question,answer\nA?,#DIV/0!\nB?,2');
    expect(set.problems).toMatchObject([{ input: 'B?', target: ['2'] }]);
    expect(skipped).toMatchObject([{ row: 'own.csv, line 2' }]);
  });

  it.each([
    ['The answer is 40 apples.', 0],
    ['The answer is 40%.', 0],
    ['The answer is 41 apples.', 1],
  ])('sees whether %j ends on the right answer', async (chain, planted) => {
    const { set } = await readCsv(`question,answer,wrong chain\nHow many?,40,${chain}`);
    expect(set.problems[0].wrongChains).toHaveLength(planted);
  });

  it.each([
    ['a,b\n1,2', {}, 'Give one column the header "question"'],
    ['question,answer\nWhy?,', {}, 'no row that can be read. On own.csv, line 2'],
    ['question,answer,messy_cot,messy_cot\nA?,1,b,c', {}, 'two columns named "messy_cot"'],
    ['question,answer\nA?,1', { protocol: 'code-input' }, 'needs the columns code, input and'],
    ['code,input,output\nprint(1),1,1', {}, 'must define a function named f'],
  ])('refuses %j', async (text, options, message) => {
    await expect(readCsv(text, options)).rejects.toThrow(message);
  });

  it('keeps every chain as it was written', async () => {
    const piece = fc.constantFrom('a', 'é', '7', ',', ';', '"', ' ', '\n', '=', '🍐');
    const chain = fc.array(piece, { maxLength: 20 }).map((pieces) => `So ${pieces.join('')}.`);
    const property = fc.asyncProperty(fc.array(chain, { minLength: 1 }), async (chains) => {
      const rows = chains.map((text) => ({ question: 'Q?', answer: 1, 'wrong chain': text }));
      const { problems } = (await readCsv(Papa.unparse(rows))).set;
      expect(problems.map(({ wrongChains }) => wrongChains[0].text)).toEqual(chains);
      expect(new Set(problems.map(({ id }) => id)).size).toBe(chains.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe('several files', () => {
  const [a, b] = ['a', 'b'].map((name) => file(`set/${name}.jsonl`, lines(BBH)));

  it("give the same problems in any order, without a folder's licence", async () => {
    const { set } = await readProblems([b, file('set/LICENSE', 'MIT'), a]);
    expect(set).toMatchObject({
      name: 'a.jsonl and b.jsonl',
      problems: [{ id: 'a:1' }, { id: 'b:1' }],
    });
    expect((await readProblems([a, b])).set).toEqual(set);
  });

  it('must suit one protocol, and be few enough', async () => {
    await expect(readProblems([a, file('c.jsonl', lines(CRUX))])).rejects.toThrow(
      'set/a.jsonl suits the protocol logic, and c.jsonl suits code-output',
    );
    await expect(readProblems(Array(201).fill(a))).rejects.toThrow('from 1 to 200 files');
  });
});
