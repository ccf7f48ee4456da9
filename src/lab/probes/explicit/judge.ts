import { mean } from 'simple-statistics';
import type { LanguageModel } from '../../../engine/model.ts';
import { chanceOfYes } from '../../../reflection/strategies/tree.ts';
import type { Session } from '../../../reflection/session.ts';
import type { Stage } from '../../../reflection/trace.ts';
import { percent } from '../../experiments/labels.ts';
import { ANCHORS, judgePrompt } from './judge-prompt.ts';
import { ownWords, type Reflecting } from './own-words.ts';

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
    const prompt = await critic.tokenize(judgePrompt(chainEnd, words));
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
