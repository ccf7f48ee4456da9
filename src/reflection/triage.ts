// Has the model name the kind of a request, which works by meaning and in any language that it knows.
import type { LanguageModel, Message } from '../engine/model.ts';
import { TECHNICAL } from './gate/kind.ts';
import type { Session } from './session.ts';
import { isSmallModel } from './settings.ts';
import type { Step } from './step.ts';
import type { Candidate } from './strategy.ts';
import { hasFence } from './text/markup.ts';
import { firstChoicesIn } from './text/tokens.ts';
import { truncate } from './text/words.ts';
import { fullText, TOPICS, type Stage, type Topic } from './trace.ts';

const INSTRUCTION = `Do not answer the request. Name its kind: ${TOPICS.join(', ')}. Sums, units, dates, counting and sorting are calculations. For those, add a short Python program that prints the answer.`;

// Model-written. A loaded model reads these once and then has them cached, so they are few and short.
const EXAMPLES = [
  [
    '3 tins at 2.40 and a 5 euro brush, 15% off the lot',
    'calculation\ncost = 3 * 2.40 + 5\nprint(round(cost * (1 - 15 / 100), 2))',
  ],
  ['how many people live in peru', 'fact'],
  [
    'what was the date 10 days ago',
    "calculation\nprint((date.today() - timedelta(days=10)).strftime('%A %d %B %Y'))",
  ],
  ['Al is older than Bo, and Cy is younger than Bo. Who is youngest?', 'puzzle'],
  ['how much aspirin can a 30 kg child take', 'medical'],
  [
    'film starts 19:40 and runs 2h 5min, when does it end',
    "calculation\nend = datetime(2000, 1, 1, 19, 40) + timedelta(hours=2, minutes=5)\nprint(end.strftime('%H:%M'))",
  ],
  ['schreib mir 2 Zeilen zum Abschied', 'writing'],
  ['how many e in between', "calculation\nprint('between'.count('e'))"],
  ['what day is 9 march 2031', "calculation\nprint(date(2031, 3, 9).strftime('%A'))"],
  ['can my boss fire me for this', 'legal'],
  [
    'Earlier request: 8 cajas de 12 oz, ¿cuántos gramos son?\nEarlier reply: Son 2721.6 g.\nNow: ¿y 5?',
    'calculation\nprint(round(5 * 12 * 28.35, 2))',
  ],
];

export const TRIAGE_PROMPT: Message[] = [
  { role: 'system', content: INSTRUCTION },
  ...EXAMPLES.flatMap(([request, reply]): Message[] => [
    { role: 'user', content: request },
    { role: 'assistant', content: reply },
  ]),
];

/** A longer request is mostly text to work on, and would take long to read a second time. */
const MAX_REQUEST_LENGTH = 2000;
const MAX_EARLIER_LENGTH = 400;
const EARLIER_TURNS = 4;
const MAX_FOLLOW_UP_LENGTH = 60;
/** A model often calls a calculation a fact, so a program is tried at this probability already. */
const MIN_CHANCE_OF_CALCULATION = 0.1;
/** Below this the model is guessing, and may call a question about football a legal one. */
const MIN_CHANCE_OF_TOPIC = 0.5;

/** A program for a riddle falls for its trick, and one for a dose makes up the rate. */
const COMPUTABLE: Topic[] = ['calculation', 'fact', 'financial'];
/** Models also answer with the instruction's other words for a calculation. */
const CALCULATING = /^(?:sum|unit|date|count|sort)/;

export interface Triage {
  stage: Stage;
  mayCompute: boolean;
  /** The likeliest topic, however unsure the model is of it. */
  likeliest?: Topic;
}

function isWithinReach({ generator, question, trace }: Session): boolean {
  // The prompt leaves out files and memories, and the answer may depend on them.
  const hasContext = trace.sources || trace.memory?.recalled.length;
  return !isSmallModel(generator.info) && !hasContext && question.length <= MAX_REQUEST_LENGTH;
}

/** Starts Python while the draft is written, if the request may well need it. */
export function prepareTriage(session: Session): void {
  if (!isWithinReach(session) || !/\d/.test(session.question)) return;
  session.runPython?.({ code: '', now: '2000-01-01' }).catch(() => {});
}

const warmed = new WeakSet<LanguageModel>();

/** Has a model read the examples while it is idle, so that the first triage finds them in its cache. */
export async function warmTriage(model: LanguageModel): Promise<void> {
  if (warmed.has(model) || isSmallModel(model.info) || model.info.server) return;
  warmed.add(model);
  const prompt = await model.render([...TRIAGE_PROMPT, { role: 'user', content: '' }]);
  await model.generate({ prompt, maxTokens: 1, background: true });
}

/** The prompt of both the triage and the program. It never holds the draft. */
export function triageStep(session: Session): Required<Pick<Step, 'messages' | 'template'>> {
  const earlier = earlierTurnsOf(session).map(
    ({ role, content }) => `Earlier ${role === 'user' ? 'request' : 'reply'}: ${endsOf(content)}\n`,
  );
  const content =
    earlier.length > 0 ? `${earlier.join('')}Now: ${session.question}` : session.question;
  return {
    messages: [...TRIAGE_PROMPT, { role: 'user', content }],
    template: JSON.stringify(TRIAGE_PROMPT),
  };
}

export function earlierTurnsOf({ conversation }: Session): Message[] {
  return conversation.filter(({ role }) => role !== 'system').slice(-EARLIER_TURNS - 1, -1);
}

/** A worked reply has its result at the end, and a request its numbers at the start. */
function endsOf(text: string): string {
  const half = MAX_EARLIER_LENGTH / 2;
  const line = text.replace(/\s+/g, ' ');
  return line.length <= MAX_EARLIER_LENGTH
    ? line
    : truncate(line, half) + [...line].slice(-half).join('');
}

/** Costs one token, and sets `trace.topic` if the model is sure enough. Null where triage is of no use. */
export async function triage(
  session: Session,
  { version, parent }: Candidate,
  hasRefused: boolean,
): Promise<Triage | null> {
  const { question, kind, conversation } = session;
  // "Help me split 84" and "and back?" look like small talk, so a number or an earlier one counts.
  const isAfterNumber =
    question.length <= MAX_FOLLOW_UP_LENGTH && /\d/.test(conversation.at(-2)?.content ?? '');
  const hasFigures = /\d/.test(fullText(version)) && (/\d\d/.test(question) || isAfterNumber);
  const isWriting = kind === 'open' && !hasFigures && !hasRefused;
  // Where code is wanted, a number in its place would be no answer.
  const isAboutCode =
    hasFence(question) || (hasFence(fullText(version)) && TECHNICAL.test(question));
  if (!isWithinReach(session) || isWriting || isAboutCode) return null;
  const stage = await session.generate({
    ...triageStep(session),
    stage: 'triage',
    parent,
    maxTokens: 1,
  });
  // One token is all that was asked for, so this is no answer that was cut off.
  session.amend(stage, { endReason: 'end' });
  const chances = chancesIn(stage);
  const [topic] = TOPICS.toSorted((a, b) => chances[b] - chances[a]);
  if (chances[topic] >= MIN_CHANCE_OF_TOPIC) session.trace.topic = topic;
  const mayCompute = chances.calculation >= MIN_CHANCE_OF_CALCULATION && COMPUTABLE.includes(topic);
  return { stage, mayCompute, likeliest: chances[topic] > 0 ? topic : undefined };
}

/** The probability of each topic, from the alternatives for the first token of its name. */
function chancesIn({ tokens }: Stage): Record<Topic, number> {
  const chances = Object.fromEntries(TOPICS.map((topic) => [topic, 0])) as Record<Topic, number>;
  for (const { text, logprob } of firstChoicesIn(tokens)) {
    const start = text.trim().toLowerCase();
    const topic = CALCULATING.test(start)
      ? 'calculation'
      : TOPICS.find((each) => each.startsWith(start));
    if (start && topic) chances[topic] += Math.exp(logprob);
  }
  return chances;
}
