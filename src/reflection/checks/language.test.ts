import { expect, test } from 'vitest';
import { checkEcho } from './echo.ts';
import { checkLanguage } from './language.ts';

const ENGLISH = 'The capital of Australia is Canberra, which lies between Sydney and Melbourne.';
const GERMAN = 'Die Hauptstadt von Australien ist Canberra, und sie liegt weit von der Küste.';

test('finds an answer in another language than the request', async () => {
  const question = 'Was ist die Hauptstadt von Australien?';
  const [finding] = await checkLanguage({ question, answer: ENGLISH });
  expect(finding.message).toBe('The answer is in English, but the request is in German.');
  expect(await checkLanguage({ question, answer: GERMAN })).toEqual([]);
});

test.each([
  ['names the language', { question: 'Antworte bitte auf Englisch und nenne die Hauptstadt' }],
  ['asks for a translation', { question: 'Übersetze mir bitte den Satz über die Hauptstadt' }],
  ['holds text to work on', { question: 'tldr: Die Hauptstadt liegt weit von der Küste' }],
  [
    'has a system prompt',
    { question: 'Was ist die Hauptstadt von Australien?', system: 'Be brief.' },
  ],
  ['is too short to tell', { question: 'Hauptstadt?' }],
  [
    'follows one that named it',
    {
      question: 'Was ist die Hauptstadt von Australien?',
      userText: 'Reply in English from now on.',
    },
  ],
])('leaves the language open where the request %s', async (_, subject) => {
  expect(await checkLanguage({ ...subject, answer: ENGLISH })).toEqual([]);
});

test('finds an echo, unless the request is a greeting or asks for its own words', () => {
  const count = (question, answer = question) => checkEcho({ question, answer }).length;
  expect(count('how do i boil an egg', 'How do I boil an egg?')).toBe(1);
  expect(count('how do i boil an egg', 'How do I boil an egg? For six minutes.')).toBe(0);
  expect(count('Good morning to you!')).toBe(0);
  expect(count('Repeat this sentence word for word')).toBe(0);
});
