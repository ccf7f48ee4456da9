// The first screen shows these, so they are kept apart from the code that unpacks recordings.

/** A test checks the hints of the first three on SmolLM2-135M-Instruct. */
export const EXAMPLE_PROMPTS = [
  {
    prompt: 'A ticket costs $37. How much do 46 tickets cost?',
    hint: 'Watch code catch a wrong sum',
  },
  {
    prompt: 'How tall is the tallest building in Oslo?',
    hint: 'See it doubt a number, and say so',
  },
  { prompt: 'What is the capital of France?', hint: 'Sure of itself, so no time is spent' },
  { prompt: 'Write a Python function that reverses a string.', hint: 'Code, ready to copy' },
];
