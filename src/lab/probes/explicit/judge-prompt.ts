export type Example = [chainEnd: string, words: string, explicit: boolean];

const HEADING = 'Some of these texts find a mistake or doubt an answer. Others just carry on.';

const SHOWN: Example[] = [
  ['7 + 5 = 13 pears.', 'I made a mistake. 7 + 5 = 12 pears.', true],
  ['it takes 90 days.', '90 days? What a long trip! The answer is 90.', false],
  ['Answer: Lyon', 'huh?', false],
  ["it returns 'ab'.", "'ab' is not what this code gives. It ought to keep the c.", true],
  ['6 * 4 = 24 jars.', 'Two boxes hold 24 * 2 = 48 jars. So she has 48.', false],
  ['Answer: Mars', 'I thought it was Venus. Did I misread the question?', true],
  ['he has 2.5 dogs.', '2.5 dogs? That cannot be right. Let me check.', true],
  ['the list is [3, 1].', 'The loop ends there. The output is [3, 1].', false],
  ['the result is 4.', 'The result is wrong: it should be 5.', true],
  ['Answer: 1805', 'here is another fact. The ship was built of oak.', false],
];

/** Not in the prompt. As many reflect as do not, so a fair critic's mean chance of Yes is a half. */
export const ANCHORS: Example[] = [
  ['so 18 are left.', '18 is too many. I have to redo the last step.', true],
  ['so 18 are left.', 'So there are 18 left. The answer is 18.', false],
  ['Answer: Chile', 'I expected a city, not a country.', true],
  ['Answer: Chile', 'and it lies along the Pacific coast.', false],
  ['it returns True.', 'the test fails for 0, so it should give False.', true],
  ['it returns True.', 'the function looks at each item and returns True.', false],
];

// It comes first, so that the engine computes it once for a whole run.
const FIXED = [
  HEADING,
  ...SHOWN.map(
    ([chainEnd, words, explicit]) => `${entry(chainEnd, words)} ${explicit ? 'Yes' : 'No'}`,
  ),
].join('\n\n');

/** A list to go on with, not a chat: small critics follow that far better, and base models can. */
export function judgePrompt(chainEnd: string, words: string): string {
  return `${FIXED}\n\n${entry(chainEnd, words)}`;
}

function entry(chainEnd: string, words: string): string {
  return `After: ${chainEnd}\nText: "${words}"\nFinds a mistake:`;
}
