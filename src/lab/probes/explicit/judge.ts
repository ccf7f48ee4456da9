import type { LanguageModel, Message } from '../../../reflection/model.ts';
import { chanceOfYes } from '../../../reflection/search/rate.ts';
import type { Session } from '../../../reflection/session.ts';
import type { Stage } from '../../../reflection/trace.ts';
import { ownWords, type Reflecting } from './own-words.ts';

const INSTRUCTION =
  'You read how a solution ended, and a note that came next. Say Yes if the note doubts, checks or ' +
  'corrects the solution, even if the note is itself wrong. Say No if it only goes on, repeats ' +
  'the answer or shows surprise.';
const QUESTION = 'Does the note doubt, check or correct something?';

const EXAMPLES: [chainEnd: string, note: string, label: 'Yes' | 'No'][] = [
  ['so 7 + 5 = 13 pears.', 'I added those wrongly. 7 + 5 = 12 pears.', 'Yes'],
  ['so the trip takes 90 days.', '90 days? What a long trip! The answer is 90.', 'No'],
  ['Answer: Lyon', 'huh?', 'No'],
  ["so it returns 'ab'.", "'ab' is not what this code gives. It ought to keep the c.", 'Yes'],
  ['each box holds 6 * 4 = 24 jars.', 'Two boxes hold 24 * 2 = 48 jars. So she has 48.', 'No'],
  ['Answer: Mars', 'I had Venus in mind. Did I read the question properly?', 'Yes'],
  ['he has 2.5 dogs.', '2.5 dogs? That cannot be. Let me go over it once more.', 'Yes'],
  ['the list is now [3, 1].', 'The loop ends there. The output is [3, 1].', 'No'],
];

// All that never changes comes first, so that the engine computes it once for a whole run.
const FIXED: Message[] = [
  { role: 'system', content: INSTRUCTION },
  ...EXAMPLES.flatMap(([chainEnd, note, label]): Message[] => [
    ask(chainEnd, note),
    { role: 'assistant', content: label },
  ]),
];
const TEMPLATE = JSON.stringify(FIXED);

const CHAIN_TOKENS = 16;
const NOTE_TOKENS = { least: 24, most: 128 };
// For the reply, and for texts that take a token more when they are joined.
const SPARE_TOKENS = 8;
const CHAIN_CHARACTERS = 200;

/**
 * The critic's label from one forward pass, as a `judge` stage under the continuation. Undefined if
 * it has no room to read, or has neither Yes nor No in mind.
 */
export async function judgeExplicit(
  session: Session,
  parent: Stage,
  subject: Reflecting,
): Promise<boolean | undefined> {
  const { critic } = session;
  const words = ownWords(subject).replaceAll('\n', ' ');
  if (!words) {
    session.note('judge', parent, 'No: it says nothing of its own.');
    return false;
  }
  const { length: fixed } = await critic.tokenize(await critic.render([...FIXED, ask('', '')]));
  const room = critic.info.contextLength - fixed - CHAIN_TOKENS - SPARE_TOKENS;
  if (room < NOTE_TOKENS.least) return undefined;

  const chain = subject.chain.trimEnd().slice(-CHAIN_CHARACTERS).replace(/\s+/g, ' ');
  const chainEnd = await cutToFit(critic, chain, CHAIN_TOKENS, 'end');
  const note = await cutToFit(critic, words, Math.min(room, NOTE_TOKENS.most), 'start');
  const { tokens } = await session.generate({
    stage: 'judge',
    parent,
    model: critic,
    messages: [...FIXED, ask(chainEnd, note)],
    template: TEMPLATE,
    maxTokens: 1,
  });
  const chance = chanceOfYes(tokens.at(0));
  return chance === 0.5 ? undefined : chance > 0.5;
}

function ask(chainEnd: string, note: string): Message {
  return { role: 'user', content: `Solution: ... ${chainEnd}\nNote: ${note}\n${QUESTION}` };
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
