import { expect, it } from 'vitest';
import { kindOf } from './kind.ts';

it.each([
  ['open', 'Hello!'],
  ['open', 'Hi there, how are you today?'],
  ['open', 'Good morning! What’s your name?'],
  ['open', 'Thanks so much, that was helpful.'],
  ['open', 'Bonjour'],
  ['open', 'Hello, my name is Sam.'],
  ['open', "Hi! I'm Sam, what's your name?"],
  ['open', "Thanks, that's really helpful!"],
  ['open', 'Make it a little shorter'],
  ['open', 'Another one about dogs'],
  ['open', 'I had a long day at work.'],
  ['open', 'Could you please write a 4-line poem about 2 cats?'],
  ['open', 'A haiku about autumn, please.'],
  ['open', 'Tell me a joke'],
  ['open', 'It is raining. Give me three ideas for the afternoon.'],
  ['fact', 'Hi! What is the capital of Peru?'],
  ['fact', 'Tell me who wrote the song Yesterday.'],
  ['fact', 'Do you know when Rome fell?'],
  ['fact', 'Who wrote 1984?'],
  ['fact', 'Write an SQL query for how many of the 3 tables hold 2 rows.'],
  ['working', 'Ann has 3 pens and buys four more. How many has she now?'],
  ['working', 'What is 17 * 23?'],
])('takes as %s: %s', (kind, question) => {
  expect(kindOf(question, 'Some reply.')).toBe(kind);
});

it('takes any reply that calculates with the given numbers as a working', () => {
  expect(kindOf('Help me: a 40 dollar coat is half price.', 'So 40 / 2 = 20.')).toBe('working');
});
