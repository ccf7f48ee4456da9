// Has a critic model label explicit reflection, with a few-shot prompt and one forward pass.
import { mean } from 'simple-statistics';
import { requireFeature } from '../../../engine/external/openai/reference.ts';
import type { LanguageModel } from '../../../engine/model.ts';
import type { Session } from '../../../reflection/session.ts';
import { chanceOfYes } from '../../../reflection/text/verdict.ts';
import type { Stage } from '../../../reflection/trace.ts';
import { percent } from '../../runs/labels.ts';
import { ownWords, type LabelInput } from './classifier.ts';

type Example = [chainEnd: string, words: string, explicit: boolean];

const HEADING = 'Some of these texts find a mistake or doubt an answer. Others just carry on.';

const FEW_SHOT: Example[] = [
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

/** These are not in the prompt. Half are explicit, so an unbiased critic's mean P(Yes) is 0.5. */
export const CALIBRATION_EXAMPLES: Example[] = [
  ['so 18 are left.', '18 is too many. I have to redo the last step.', true],
  ['so 18 are left.', 'So there are 18 left. The answer is 18.', false],
  ['Answer: Chile', 'I expected a city, not a country.', true],
  ['Answer: Chile', 'and it lies along the Pacific coast.', false],
  ['it returns True.', 'the test fails for 0, so it should give False.', true],
  ['it returns True.', 'the function looks at each item and returns True.', false],
];

// The fixed text comes first, so that the prefix cache serves it for a whole run.
const PROMPT_PREFIX = [
  HEADING,
  ...FEW_SHOT.map(
    ([chainEnd, words, explicit]) => `${entry(chainEnd, words)} ${explicit ? 'Yes' : 'No'}`,
  ),
].join('\n\n');

/**
 * The prompt is a completion, not a chat: small critics follow that far better, and base models
 * can.
 */
export function judgePrompt(chainEnd: string, words: string): string {
  return `${PROMPT_PREFIX}\n\n${entry(chainEnd, words)}`;
}

function entry(chainEnd: string, words: string): string {
  return `After: ${chainEnd}\nText: "${words}"\nFinds a mistake:`;
}

const CHAIN_CHARACTERS = 200;
const CHAIN_TOKENS = 12;
const WORDS_TOKENS = 64;
// These leave room for the reply, and for texts that take an extra token when joined.
const SPARE_TOKENS = 8;
// `chanceOfYes` returns this if neither Yes nor No is among the critic's top tokens.
const NO_OPINION = 0.5;

const thresholds = new WeakMap<LanguageModel, Promise<number>>();

/**
 * Returns the critic's label, and records a `judge` stage under the continuation. Returns undefined
 * if the prompt does not fit the critic's context window, or the critic favours neither Yes nor No.
 */
export async function judgeExplicit(
  session: Session,
  parent: Stage,
  subject: LabelInput,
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
    await truncate(critic, chain, CHAIN_TOKENS, 'end'),
    await truncate(critic, own, WORDS_TOKENS, 'start'),
  );
  // Calibrating first also puts the few-shot examples in the prefix cache for every waiting call.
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

/** A small critic is biased towards one word, so its mean P(Yes) replaces 0.5 as the threshold. */
function thresholdOf(critic: LanguageModel): Promise<number> {
  if (!thresholds.has(critic)) {
    const threshold = calibrate(critic);
    thresholds.set(critic, threshold);
    threshold.catch(() => thresholds.delete(critic));
  }
  return thresholds.get(critic)!;
}

async function calibrate(critic: LanguageModel): Promise<number> {
  const chances: number[] = [];
  for (const [chainEnd, words] of CALIBRATION_EXAMPLES) {
    const prompt = judgePrompt(chainEnd, words);
    const [{ tokens }] = await critic.generate({ prompt, maxTokens: 1 });
    chances.push(chanceOfYes(tokens.at(0)));
  }
  return mean(chances);
}

async function truncate(
  model: LanguageModel,
  text: string,
  maxTokens: number,
  keep: 'start' | 'end',
): Promise<string> {
  const { length } = await model.tokenize(text);
  if (length <= maxTokens) return text.trim();
  const characters = [...text];
  const kept = Math.floor((characters.length * maxTokens) / length);
  const from = keep === 'start' ? 0 : characters.length - kept;
  return truncate(model, characters.slice(from, from + kept).join(''), maxTokens, keep);
}
