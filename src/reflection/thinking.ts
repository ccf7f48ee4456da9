import { badInput, unlessTooLong } from '../engine/fault.ts';
import {
  textOf,
  type Message,
  type ModelInfo,
  type Sampling,
  type Token,
} from '../engine/model.ts';
import type { Session } from './session.ts';
import { thinkingSampling, type Think } from './settings.ts';
import { openingStageOf } from './stages.ts';
import type { Step } from './step.ts';
import {
  answerIn,
  closingAfter,
  openingAfter,
  THINK_CLOSE,
  thinkMarkup,
  type Markup,
} from './text/tags.ts';
import { fullText, fullTokens, type Outcome, type Stage } from './trace.ts';

export interface DraftOptions {
  /** By default the draft is greedy, and thinking is sampled as the model's makers advise. */
  sampling?: Sampling;
  /** Tokens that the draft starts with. They must come from the generator's own vocabulary. */
  lead?: Token[];
  /** Tokens that the thinking starts with. If there is a `lead`, they are the whole of it. */
  thought?: Token[];
}

/** Everything that the generator is given before it writes. */
export type Prompting = Omit<Step, 'stage' | 'parent'> & { messages: Message[] };

/** How a model is prompted to think, and then to answer. */
export interface ThinkingMode {
  thinking: Prompting;
  answering: (thoughts: Stage[]) => Prompting;
  markup: Markup | null;
}

// Room for closing tags, and for text that takes more tokens to read than it took to write.
const SLACK_TOKENS = 32;

export function checkThinkingMode({ id, thinking }: ModelInfo): void {
  if (thinking) return;
  throw badInput(
    `${id} has no thinking mode. Turn thinking off, or choose a model that has one, such as SmolLM3-3B.`,
  );
}

/**
 * The thinking mode of the chat template. Null if a system prompt such as /no_think turns it off.
 */
export async function ownMode({
  generator,
  messages,
  question,
}: Session): Promise<ThinkingMode | null> {
  const rendered = await generator.render(messages, { thinking: true });
  if (rendered.trimEnd().endsWith(THINK_CLOSE)) return null;
  const opening = openingAfter(rendered);
  const prompting = { messages, thinking: true };
  return {
    thinking: { ...prompting, after: opening, stop: [THINK_CLOSE], stopOnLoop: 'sustained' },
    answering(thoughts) {
      const tokens = thoughts.flatMap(tokensToGoOnFrom);
      return { ...prompting, thought: { opening, tokens, closing: closingAfter(textOf(tokens)) } };
    },
    markup: thinkMarkup(question),
  };
}

/** Thinks until the model is done, loops or runs out of tokens, and then writes the draft. */
export async function thinkFirst(
  session: Session,
  think: Think,
  start: DraftOptions,
): Promise<Stage> {
  const { lead, thought = [], sampling = thinkingSampling(session.generator.info) } = start;
  const mode = await ownMode(session);
  const room = mode ? await roomToThink(session, mode.answering([])) : 0;
  if (!mode || room < 1) return session.writeDraft(sampling, lead);

  // The user may have picked the closing tag.
  const isClosed = thought.at(-1)?.text === THINK_CLOSE;
  const maxTokens = Math.min(think.maxTokens, room) - thought.length;
  const stage = await session.generate({
    ...mode.thinking,
    stage: 'think',
    parent: null,
    sampling,
    lead: thought,
    skipGeneration: lead !== undefined || isClosed || maxTokens < 1,
    maxTokens: Math.max(1, maxTokens),
  });
  const prompting = mode.answering([stage]);
  session.thought = prompting.thought;
  return answerAfter(session, [stage], { ...prompting, lead }, mode.markup);
}

/** A thought's tokens without the end of the turn, a closing tag or an unfinished character. */
function tokensToGoOnFrom(thought: Stage): Token[] {
  const tokens = fullTokens(thought);
  return tokens.slice(
    0,
    tokens.findLastIndex(({ text }) => text !== '' && text !== THINK_CLOSE) + 1,
  );
}

/** The token limit for thinking that still leaves room for the answer in the context window. */
export async function roomToThink(session: Session, prompting: Prompting): Promise<number> {
  const { generator, settings } = session;
  const rendered = await generator.render(prompting.messages, { thinking: prompting.thinking });
  const prompt = await unlessTooLong(generator.tokenize(rendered + (prompting.after ?? '')));
  if (!prompt) return 0;
  const free = generator.info.contextLength - prompt.length - SLACK_TOKENS;
  return free - Math.min(settings.maxTokens, Math.ceil(free / 2));
}

/** Writes the answer that follows `thoughts`. If it is empty, the first thought takes its place. */
export async function answerAfter(
  session: Session,
  thoughts: Stage[],
  prompting: Prompting,
  markup: Markup | null,
): Promise<Stage> {
  const [first, parent] = [thoughts[0], thoughts.at(-1)!];
  const draft = await session.generate({
    ...prompting,
    stage: 'draft',
    parent,
    sampling: first.sampling!,
  });
  return cleanDraft(session, draft, markup, first);
}

/** Cuts a draft out of any tags round it, so that a trace has one clean draft. */
export function cleanDraft(
  session: Session,
  draft: Stage,
  markup: Markup | null,
  fallback = draft,
): Stage {
  const clean = (stage: Stage): Stage['tokens'] =>
    markup ? answerIn(fullTokens(stage), markup).tokens : fullTokens(stage);
  const source = [draft, fallback].find((stage) => textOf(clean(stage)).trim()) ?? draft;
  const tokens = clean(source);
  if (source === draft && textOf(tokens).trim() === fullText(draft).trim()) return draft;
  session.amend(draft, { stage: 'think' });
  return session.adopt('draft', source, tokens, draft);
}

/** The outcome of a strategy whose work was done before the draft. */
export function outcomeOfThinking(
  { trace }: Session,
  explain: (thoughts: Stage[]) => string,
): Outcome {
  const stages = trace.stages.filter(({ stage }) => stage === 'think');
  if (stages.length === 0) {
    const why =
      openingStageOf(trace)!.lead.length > 0 ? 'went on from your pick' : 'had no room to think';
    return { kind: 'unreflected', reason: `The model ${why}, so it answered directly.` };
  }
  // Code prefills each later thought, so a stage with no lead is a draft that was set aside.
  const thoughts = stages.filter(({ lead }, index) => index === 0 || lead.length > 0);
  const mended =
    thoughts.length < stages.length
      ? ' Its answer came empty or among tags, so code took one from what it had written.'
      : '';
  return { kind: 'kept', reason: explain(thoughts) + mended };
}
