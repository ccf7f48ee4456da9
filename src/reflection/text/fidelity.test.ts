import { expect, it } from 'vitest';
import { fidelityOf } from './fidelity.ts';

const CAPITAL = 'What is the capital of Japan?';
const SUMMARY = 'Summarize the notes.';

it.each([
  ['kept', CAPITAL, 'The capital of Japan is Tokyo.', 'Tokyo'],
  ['kept', CAPITAL, 'Sure! It is Tokyo. I hope this helps!', 'it is tokyo'],
  ['partial', CAPITAL, 'Tokyo is the capital. It has 14 million people.', 'Tokyo'],
  ['changed', CAPITAL, 'The capital of Japan is Tokyo.', 'Japan'],
  ['changed', CAPITAL, 'The capital of Japan is Tokyo.', 'Kyoto is the capital of Japan.'],
  ['changed', CAPITAL, 'The capital of Japan is Tokyo.', 'The capital of Japan is not Tokyo.'],
  ['changed', CAPITAL, 'The capital of Japan is Tokyo.', 'It is Tokyo, near Osaka.'],
  ['changed', CAPITAL, 'The capital of Japan is Tokyo.', ''],
  ['kept', 'When did it end?', 'It ended in 1945.', 'It ended in nineteen forty-five.'],
  ['changed', 'When did it end?', 'It ended in 1945.', 'It ended in nineteen forty-four.'],
  ['changed', 'How many eggs are in 6 boxes of 12?', '6 × 12 = 72 eggs.', '12'],
  ['partial', 'How many eggs are in 6 boxes of 13?', '6 × 10 = 60, and 60 + 18 = 78.', '78'],
  ['changed', 'How many eggs are in 6 boxes of 13?', '6 × 10 = 60, and 60 + 18 = 78.', '60'],
  [
    'partial',
    'Which is heavier, gold or tin?',
    'Gold is heavier than tin.',
    'Tin is heavier than gold.',
  ],
  ['changed', 'Is a whale a fish?', 'No, it is a mammal.', 'Yes'],
  ['partial', 'Is a whale a fish?', 'No, it is a mammal.', 'No'],
  ['partial', 'Is a whale a mammal?', 'Yes, it breathes air.', 'Yes.'],
  [
    'kept',
    SUMMARY,
    'Ann owes Raj $5. She pays on Friday.',
    '- Ann owes Raj $5\n- She pays on Friday',
  ],
  ['partial', SUMMARY, 'Ann owes Raj $5.', 'Raj owes Ann $5.'],
  ['changed', SUMMARY, 'Ann owes Raj $5.', 'Ann owes Raj €5.'],
  ['partial', SUMMARY, 'Costs rose before the launch.', 'Costs rose after the launch.'],
  ['partial', SUMMARY, 'Costs rose sharply this year.', 'Costs fell sharply this year.'],
  [
    'partial',
    SUMMARY,
    'The shop opens soon. Pets are not allowed.',
    'The shop opens soon. Pets are allowed.',
  ],
  ['partial', SUMMARY, 'The launch is late. We must book a hall.', 'The launch is late.'],
  ['changed', SUMMARY, 'Write to help@example.com today.', 'Write to desk@example.com today.'],
  ['changed', SUMMARY, 'The launch is late.', 'Summarize the notes.'],
])('%s: %j, from %j to %j', (expected, question, draft, version) => {
  expect(fidelityOf(draft, version, { question })).toBe(expected);
});

it('lets a version say more only where it had to', () => {
  const [draft, longer] = ['Figs are sweet.', 'Figs are sweet. They grow in Turkey and Spain.'];
  const question = 'Describe figs.';
  expect(fidelityOf(draft, longer, { question })).toBe('changed');
  expect(fidelityOf(draft, longer, { question, mustGrow: true })).toBe('kept');
});
