import { expect, it } from 'vitest';
import { checkCutOff } from './cut-off.ts';

const marked = (answer, endReason?) =>
  checkCutOff({ question: '', answer, endReason }).map(({ start, end }) =>
    answer.slice(start, end),
  );

it('goes by why the model stopped, where that is known', () => {
  expect(marked('It is blue.', 'token-limit')).toEqual(['blue.']);
  expect(marked('It is blue.', 'context-full')).toEqual(['blue.']);
  expect(marked('Next we add up all the', 'end')).toEqual([]);
});

it.each([
  ['Next we add up all the', 'the'],
  ['You need flour, eggs and\n', 'and'],
  ['You need some flour, two eggs,', 'eggs,'],
  ['The total is 12 +', '+'],
  ['12 * 3 =', '='],
  ['1. Cost\n2. Time\n3.', '3.'],
  ['Here are the steps:', 'steps:'],
  ['Paris is one of the most', 'most'],
  ['First we add them. Then we need to', 'to'],
  ['```python\nfor n in', 'in'],
])('sees that %j stops short', (answer, last) => expect(marked(answer)).toEqual([last]));

it.each([
  '',
  'Paris',
  'and',
  'The missing word is the',
  'Best regards,',
  'Ich bin da. Wir fangen an',
  'Yes. I would love to',
  'Fine. The correct choice is a',
  'The total is\n3.',
  'The answer is **5**',
  'It is written in C++',
  '```js\nrun()```',
  'Use ```run()``` here.',
])('takes %j as finished', (answer) => expect(marked(answer)).toEqual([]));
