import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseInstructions } from '../../checks/instructions/parse.ts';
import { NO_HOUSE_RULES } from '../../settings.ts';
import { drafted } from '../../testing/run-strategy.ts';
import { answerOf, fullText } from '../../trace.ts';
import { applyFormEdits } from './form-edits.ts';
import { repairForm } from './repair-form.ts';

async function repairing(...given: Parameters<typeof drafted>) {
  const { session, draft, model, trace } = await drafted(...given);
  const { repaired, offered } = await repairForm(session, { version: draft, parent: draft });
  return {
    answer: answerOf(trace),
    repaired: repaired.length,
    calls: model.prompts.length - 1,
    offered: offered && fullText(offered),
  };
}

const byCode = (question, text, house = {}) =>
  applyFormEdits(text, {
    question,
    rules: parseInstructions(question),
    house: { ...NO_HOUSE_RULES, ...house },
  });

describe('edits by code', () => {
  it.each([
    ['Use lower case and no commas.', 'Figs are Red, and Sweet.', 'figs are red and sweet.', 2],
    ['Write in all caps. No exclamation marks.', 'Go now!', 'GO NOW.', 2],
    [
      'No digits.',
      '21 men flew 1,250 miles in 1969.',
      'Twenty-one men flew one thousand two hundred and fifty miles in nineteen sixty-nine.',
      1,
    ],
    [
      'What is the capital of Japan? Answer in one word.',
      'The capital of Japan is Tokyo.',
      'Tokyo',
      1,
    ],
    ['What is the sum of 77 and 7? Give only the number.', 'The sum of 77 and 7 is 84.', '84', 1],
    ['No digits.', '1. Fig\n2. Pear', '- Fig\n- Pear', 1],
    ['Give two bullet points.', '1. Fig\n2. Pear', '- Fig\n- Pear', 1],
    ['Use a numbered list.', 'Boil it. Drink it.', '1. Boil it.\n2. Drink it.', 1],
    ['No bullet points.', '- Boil it\n- Drink it', 'Boil it. Drink it.', 1],
    [
      'Write two paragraphs.',
      'It is hot. It is dry. We left.',
      'It is hot. It is dry.\n\nWe left.',
      1,
    ],
    ['End with "Bye now".', 'It is hot.', 'It is hot. Bye now.', 1],
    [
      'Give JSON with the key "name".',
      'Here is the JSON:\n```json\n{"Name": "a,}",}\n```\nI hope this helps!',
      '{"name": "a,}"}',
      1,
    ],
  ])('repairs %j', async (question, draft, answer, repaired) => {
    expect(await repairing(question, [draft])).toMatchObject({ answer, repaired, calls: 0 });
  });

  it.each([
    ['Use at most 4 words.', 'Figs are very sweet. Dr. Lee grows them here.'],
    ['List two fruits.', '1. Fig\n2. Pear\n3. Plum'],
    ['Use one sentence.', 'We add the two numbers. The answer is 5.'],
    ['Use no commas.', 'No, children are welcome in Paris, Texas.'],
    ['No digits.', 'Call 555 0100 about Apollo 11, at 221 Baker Street, room 007.'],
    ['What is the capital of Japan? One word.', 'The capital of Japan might be Kyoto.'],
    ['What is the capital of Japan? One word.', 'The capital of Japan is not Kyoto.'],
    ['How far is the Moon? One word.', 'The Moon is 384,400 km.'],
    ['No exclamation marks.', 'It comes to 5! in all.'],
    ['Reply in JSON.', '{"total": 4}\nThat leaves out the 3 late orders.'],
    ['Is it safe? Start with "Yes."', 'No, it is not safe.'],
  ])('cuts and changes nothing for %j', async (question, draft) => {
    expect(await repairing(question, [draft])).toMatchObject({ answer: draft, repaired: 0 });
  });

  it('leaves an answer that was cut off as it is', async () => {
    const cut = { text: 'Figs are sweet. They grow on', finishReason: 'token-limit' };
    for (const question of ['Use one sentence.', 'Use lower case.']) {
      expect(await repairing(question, [cut])).toMatchObject({ answer: cut.text, repaired: 0 });
    }
  });

  const glossary = [
    { term: 'sign in', avoid: ['log in'] },
    { term: 'help desk', avoid: ['support'] },
    { term: 'automobile', avoid: ['car'] },
    { term: 'user', avoid: ['operator'] },
    { term: 'hour', avoid: ['period'] },
  ];
  it.each([
    ['Log in first, or you can log in later.', 'Sign in first, or you can sign in later.'],
    ['Ask support at support@example.com.', 'Ask help desk at support@example.com.'],
    [
      'See example.com/support or car.md, or support.',
      'See example.com/support or car.md, or help desk.',
    ],
    ['A car is a car.', 'An automobile is an automobile.'],
    ['An operator waits a period.', 'A user waits an hour.'],
    ['We support it.', 'We support it.'],
    ['Ring Acme Support.', 'Ring Acme Support.'],
  ])("puts in the glossary's term where it fits: %j", (text, expected) => {
    expect(byCode('How?', text, { glossary })).toBe(expected);
  });

  it('never removes or changes a name, a number or an address', () => {
    const NAMES = ['Zoë', 'Oslo', 'Apollo 11', 'Acme Support', 'Paris, Texas'];
    const NUMBERS = ['$86.40', '10:30', '3/4', '555 0100', '02134', '2027-01-03'];
    const EXACT = ['Support@Example.com', 'https://x.org/Car?a=1,2!b', '`A, b!`', '/srv/Car.txt'];
    const WORDS = ['a car', 'support', 'and', 'Sure!', 'Here is one for', 'so', '{"a": 1}'];
    const GAPS = [' ', ', ', '. ', '! ', '.\n', ':\n', '.\n\n', '\n- ', '\n1. '];
    const ASKS = [
      ...['Use lower case.', 'Write in all caps.', 'No commas.', 'No digits.', 'Reply in JSON.'],
      ...[
        'No exclamation marks.',
        'Use one sentence.',
        'Use at most 3 words.',
        'No bullet points.',
      ],
      ...[
        'Give two bullet points.',
        'Write two paragraphs.',
        'Write two lines.',
        'End with "Bye".',
      ],
      ...['Start with "Listen:".', 'Avoid the word "Oslo".', 'Use a numbered list.'],
    ];
    const piece = fc.tuple(
      fc.constantFrom(...NAMES, ...NUMBERS, ...EXACT, ...WORDS),
      fc.constantFrom(...GAPS),
    );
    const asks = fc.shuffledSubarray(ASKS, { minLength: 1, maxLength: 3 });
    let changed = 0;
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 10 }), asks, (pieces, chosen) => {
        const text = pieces.flat().join('');
        const result = byCode(chosen.join(' '), text, { glossary });
        if (result !== text) changed++;
        const uses = (within, word) => within.split(word).length;
        for (const word of [...NUMBERS, ...EXACT])
          expect(uses(result, word)).toBe(uses(text, word));
        for (const name of NAMES.map((one) => one.toLowerCase())) {
          expect(uses(result.toLowerCase(), name)).toBe(uses(text.toLowerCase(), name));
        }
      }),
      { seed: 1, numRuns: 600 },
    );
    expect(changed).toBeGreaterThan(200);
  });
});

describe('rewrites', () => {
  it.each([
    [
      'Start with "In short".',
      ['Figs are sweet.', ', figs are sweet.'],
      'In short, figs are sweet.',
    ],
    ['Give three bullet points.', ['- Fig\n- Pear', ' Plum'], '- Fig\n- Pear\n- Plum'],
    ['Give JSON with keys "a" and "b".', ['{"a": 1}', ' 2}'], '{"a": 1, "b": 2}'],
    ['Include the word "skin".', ['Figs are sweet.', 'Figs are sweet, with a soft skin.']],
    ['Describe rain. Avoid the word "wet".', ['Rain leaves roads wet.', 'Rain leaves roads damp.']],
    [
      'What is the capital of Japan? Answer in one word.',
      ['I hope this helps! The capital of Japan is Tokyo.', 'Tokyo'],
    ],
    [
      'Is a whale a fish? Answer only yes or no.',
      ['No, a whale is a fish no more.', 'Yes', 'Yes'],
      null,
    ],
  ])('%j', async (question, script, answer = script.at(-1)) => {
    expect(await repairing(question, script)).toMatchObject({
      answer: answer ?? script[0],
      repaired: answer ? 1 : 0,
      offered: undefined,
    });
  });

  it.each([
    [
      'What is the capital of Japan? Answer in one word.',
      'The capital city of Japan is Tokyo.',
      'Japan',
    ],
    ['Which is larger, Mars or Venus? Answer in one word.', 'Venus is the larger.', 'Mars'],
    [
      'In which year did World War 2 end? Do not use digits.',
      'It ended on 1945-09-02.',
      'In which year did World War Two end?',
    ],
    ['What colour is a clear sky? Avoid the word "blue".', 'It is blue.', 'It is green.'],
    [
      'Can I bring a dog? Use at most 5 words.',
      'You cannot bring a dog inside.',
      'You can bring a dog.',
    ],
    ['Use at most 3 words.', 'Figs are sweet and soft.', 'The prompt asks.'],
    ['Use at most 3 words.', 'That would come to four in all.', '2 + 2 = 5'],
    [
      'Write four sentences on rain.',
      'Water rises. It falls.',
      'Water rises. It falls. Water rises. It falls.',
    ],
  ])(
    'neither takes nor offers one that says something else: %j',
    async (question, draft, other) => {
      const result = await repairing(question, [draft, other, other]);
      expect(result).toMatchObject({ repaired: 0, offered: undefined });
      expect(result.answer).toBe(draft);
    },
  );

  it('never swaps a forbidden answer for another', async () => {
    const script = ['The largest planet is Jupiter.', 'The largest planet is Neptune.', 'Neptune.'];
    const result = await repairing('What is the largest planet?', script, {
      forbidden: ['Jupiter'],
    });
    expect(result).toMatchObject({ answer: script[0], repaired: 0, offered: undefined });
  });

  it('offers no rewrite that drops a forbidden name', async () => {
    const script = ['Some say the Atlantic. It is the Pacific.', 'The Atlantic.', 'The Atlantic.'];
    const result = await repairing('What is the largest ocean? Avoid the word "Pacific".', script);
    expect(result).toMatchObject({ answer: script[0], offered: undefined });
  });

  it('only offers a summary that leaves a point out', async () => {
    const mail = 'The launch moves to May. Costs rose. Ann books the hall. Raj sends the budget.';
    const short = 'The launch moves to May. Costs rose.';
    const result = await repairing(`Summarize this in two sentences: ${mail}`, [
      mail,
      short,
      short,
    ]);
    expect(result).toMatchObject({ answer: mail, repaired: 0, offered: short });
  });

  it('takes a summary that keeps every point', async () => {
    const mail = 'The launch moves to May. Costs rose. Ann books the hall. Raj sends the budget.';
    const short =
      'The launch moves to May, and costs rose. Ann books the hall and Raj sends the budget.';
    const result = await repairing(`Summarize this in two sentences: ${mail}`, [mail, short]);
    expect(result).toMatchObject({ answer: short, repaired: 1, calls: 1 });
  });
});
