import { mean } from 'simple-statistics';
import { requireFeature } from '../../../engine/external/openai/reference.ts';
import type { LanguageModel } from '../../../engine/model.ts';
import type { Session } from '../../../reflection/session.ts';
import { chanceOfYes } from '../../../reflection/text/verdict.ts';
import type { Stage } from '../../../reflection/trace.ts';
import { percent } from '../../runs/labels.ts';
import { ownWords, type Reflecting } from './classifier.ts';

type Example = [chainEnd: string, words: string, explicit: boolean];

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

const CHAIN_CHARACTERS = 200;
const CHAIN_TOKENS = 12;
const WORDS_TOKENS = 64;
// For the reply, and for texts that take a token more when they are joined.
const SPARE_TOKENS = 8;
// What `chanceOfYes` gives where the critic had neither word in mind.
const NO_OPINION = 0.5;

const thresholds = new WeakMap<LanguageModel, Promise<number>>();

/**
 * The critic's label from one forward pass, as a `judge` stage under the continuation, with the
 * decision under that. Undefined if it has no room to read, or has neither Yes nor No in mind.
 */
export async function judgeExplicit(
  session: Session,
  parent: Stage,
  subject: Reflecting,
): Promise<boolean | undefined> {
  const { critic } = session;
  for (const feature of ['logprobs', 'completion'] as const) {
    requireFeature(
      critic.info,
      feature,
      'A probe’s critic needs that, so choose another, or none.',
    );
  }
  const own = ownWords(subject).replaceAll('\n', ' ');
  if (!own) {
    session.note('judge', parent, 'No: it says nothing of its own.');
    return false;
  }
  const template = judgePrompt('', '');
  const { length: fixed } = await critic.tokenize(template);
  const needed = fixed + CHAIN_TOKENS + WORDS_TOKENS + SPARE_TOKENS;
  if (needed > critic.info.contextLength) return undefined;

  const chain = subject.chain.trimEnd().slice(-CHAIN_CHARACTERS).replace(/\s+/g, ' ');
  const raw = judgePrompt(
    await cutToFit(critic, chain, CHAIN_TOKENS, 'end'),
    await cutToFit(critic, own, WORDS_TOKENS, 'start'),
  );
  // Asked first, this also leaves the examples in the cache for all who wait on it.
  const threshold = await thresholdOf(critic);
  const step = { parent, model: critic, messages: [], raw, template, maxTokens: 1 };
  const stage = await session.generate({ stage: 'judge', ...step });
  const chance = chanceOfYes(stage.tokens.at(0));
  if (chance === NO_OPINION) return undefined;
  const explicit = chance > threshold;
  const reason = `the chance of Yes is ${percent(chance)}, and this critic needs over ${percent(threshold)}.`;
  session.note('judge', stage, `${explicit ? 'Yes' : 'No'}: ${reason}`);
  return explicit;
}

/** A small critic leans to one word whatever it reads, so its own middle takes the place of a half. */
function thresholdOf(critic: LanguageModel): Promise<number> {
  if (!thresholds.has(critic)) {
    const threshold = meanOverAnchors(critic);
    thresholds.set(critic, threshold);
    threshold.catch(() => thresholds.delete(critic));
  }
  return thresholds.get(critic)!;
}

async function meanOverAnchors(critic: LanguageModel): Promise<number> {
  const chances: number[] = [];
  for (const [chainEnd, words] of ANCHORS) {
    const prompt = judgePrompt(chainEnd, words);
    const [{ tokens }] = await critic.generate({ prompt, maxTokens: 1 });
    chances.push(chanceOfYes(tokens.at(0)));
  }
  return mean(chances);
}

async function cutToFit(
  model: LanguageModel,
  text: string,
  most: number,
  keep: 'start' | 'end',
): Promise<string> {
  const { length } = await model.tokenize(text);
  if (length <= most) return text.trim();
  const characters = [...text];
  const kept = Math.floor((characters.length * most) / length);
  const from = keep === 'start' ? 0 : characters.length - kept;
  return cutToFit(model, characters.slice(from, from + kept).join(''), most, keep);
}
