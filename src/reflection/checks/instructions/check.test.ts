import { expect, it } from 'vitest';
import { checkInstructions } from './check.ts';

it.each([
  ['Use at most 2 words.', 'Red and blue too', 'at most 2 words; this has 4', 'blue too'],
  ['Use one sentence.', 'It is red. It is big.', 'exactly 1 sentence; this has 2', 'It is big.'],
  ['List two fruits.', '1. Fig\n2. Pear\n3. Plum', 'exactly 2 list items; this has 3', '3. Plum'],
  ['Use bullet points.', 'Figs and pears', 'bullet points; this has none', 'pears'],
  ['Avoid the word "wet".', 'Wetland is Wet.', 'a reply without "wet"; this uses it 1 time', 'Wet'],
  ['Use lower case.', 'a big École', 'lower case only; this has "École"', 'École'],
  ['No commas.', 'Red, blue', 'no commas; this has 1', ','],
  [
    'Start with "Yes".',
    'Well, yes',
    'a reply that starts with "Yes"; this starts with "Well,"',
    'Well,',
  ],
])('names and marks the violation of %j', (question, answer, message, marked) => {
  const findings = checkInstructions({ question, answer });
  expect(findings.map((one) => [one.message, answer.slice(one.start, one.end)])).toEqual([
    [`The prompt asks for ${message}.`, marked],
  ]);
});

it.each([
  ['Answer in one short sentence.', 'Martin Luther King Jr. spoke in the U.S. on Aug. 28.'],
  ['Answer in one short sentence.', 'It was written by W. Shakespeare and No. 5 is lost.'],
  ['Answer in one short sentence.', 'The song "Help!" was a hit.'],
  ['List three fruits.', 'Figs, pears and plums.'],
  ['List two fruits.', '1. Fig\n   - sweet\n2. Pear\n   - soft'],
  ['Answer in lower case.', '42'],
  ['Give 2 bullet points.', '- Fig\n  - sweet\n- Pear\n  - soft'],
  ['Describe the sea in two sentences.', '大海很蓝。它很大。'],
])('finds no fault in %j answered by %j', (question, answer) => {
  expect(checkInstructions({ question, answer })).toEqual([]);
});

const [NIGHT, DAY] = ['Owls hunt at night.', 'They sleep by day.'];
const TWO = 'Write exactly 2 paragraphs about owls.';

it.each([
  [TWO, `${NIGHT}\n***\n${DAY}`],
  [TWO, `${NIGHT}\n\nThey hear well.\n\n---\n\n${DAY}`],
  [TWO, `# Owls\n\n${NIGHT}\n\n${DAY}`],
  [TWO, `All About Owls\n\n${NIGHT}\n\n${DAY}`],
  [TWO, `Here is your text:\n\n${NIGHT}\n\n${DAY}`],
  [TWO, `${NIGHT}\n\n${DAY}\n\nP.S. They cannot move their eyes.`],
  [TWO, `Subject: Owls\n\nDear Sam,\n\n${NIGHT}\n\n${DAY}\n\nYours,\nKim`],
  [
    TWO,
    `[Name]\n[Street]\n\n[Date]\n\nDear Mr. Lee,\n\n${NIGHT}\n\n${DAY}\n\nSincerely,\n\n[Name]`,
  ],
  ['Describe owls in one sentence.', `**Owls**\n\n${NIGHT}`],
  [
    'Write a poem in at most 2 sentences.',
    'Snow at night,\nOn the lane.\nAll is white,\nUntil rain.',
  ],
  ['Write a two-line poem.', '<<Snow>>\nSnow at night,\nAll is white.'],
  ['Give me 2 ways to train.', 'First\n- Squats\n- Lunges\n\nSecond\n- Run\n- Swim'],
  ['Suggest two meals.', 'Plain\n1. Slice.\n2. Toast.\n\nSweet\n1. Toast.\n2. Add honey.'],
  ['Describe owls. Start with "Owls hunt".', `# Birds\n\n${NIGHT}`],
  ['Describe owls. Include the word "owl".', NIGHT],
  ['Return JSON with the keys "a" and "b".', '[{"a": 1, "b": 2}]'],
])('%j is kept by %j', (question, answer) => {
  expect(checkInstructions({ question, answer })).toEqual([]);
});

it.each([
  [TWO, `${NIGHT} ${DAY}`, 'this has 1'],
  [TWO, `# Owls\n\n${NIGHT}\n\n${DAY}\n\nThey hear well.`, 'this has 3'],
  ['Describe owls in one sentence.', `**Owls**\n\n${NIGHT} ${DAY}`, 'this has 2'],
  ['Describe owls in one sentence.', '- They hunt\n- They sleep', 'this has 2'],
  ['List two birds.', 'Some birds:\n- Owl\n- Wren\n- Jay\n\nEnjoy!', 'this has 3'],
  ['List three birds.', '1. Owl\nIt hunts.\n\n2. Wren\nIt sings.', 'this has 2'],
  ['Describe owls. Include the word "owl".', 'They howl.', 'does not use it'],
  ['Return JSON with the keys "a" and "b".', '{"a": "b"}', 'lacks the key "b"'],
])('%j is broken by %j', (question, answer, fact) => {
  expect(checkInstructions({ question, answer })).toMatchObject([
    { message: expect.stringContaining(fact) },
  ]);
});
