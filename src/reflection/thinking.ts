import { badInput, unlessTooLong } from '../engine/fault.ts';
import { textOf, type ModelInfo, type Sampling, type Token } from '../engine/model.ts';
import type { Session } from './session.ts';
import { thinkingSampling, type Think } from './settings.ts';
import type { Step } from './step.ts';
import {
  answerIn,
  CLOSE,
  closingAfter,
  openingAfter,
  thinkMarkup,
  type Markup,
} from './text/tags.ts';
import { fullText, fullTokens, type Outcome, type Stage } from './trace.ts';

/** All that the generator is given before it writes. */
export type Setting = Pick<
  Step,
  'messages' | 'template' | 'thinking' | 'thought' | 'after' | 'lead' | 'stop' | 'stopOnLoop'
>;

/** Where a model thinks, and where it answers once it has. */
export interface Mode {
  thinking: Setting;
  answering: (thoughts: Stage[]) => Setting;
  markup: Markup | null;
}

// Closing tags, and text that comes to more tokens when it is read than when it was written.
const SLACK_TOKENS = 32;

/** The most tokens that thinking may take, if the answer in `setting` is still to fit the window. */
export async function roomToThink(session: Session, setting: Setting): Promise<number> {
  const { generator, settings } = session;
  const rendered = await generator.render(setting.messages, { thinking: setting.thinking });
  const prompt = await unlessTooLong(generator.tokenize(rendered + (setting.after ?? '')));
  if (!prompt) return 0;
  const free = generator.info.contextLength - prompt.length - SLACK_TOKENS;
  return free - Math.min(settings.maxTokens, Math.ceil(free / 2));
}

/** Streams the answer that follows `thoughts`. One that comes empty gives way to the first thought. */
export async function answerAfter(
  session: Session,
  thoughts: Stage[],
  setting: Setting,
  markup: Markup | null,
): Promise<Stage> {
  const [first, parent] = [thoughts[0], thoughts.at(-1)!];
  const draft = await session.generate({
    ...setting,
    stage: 'draft',
    parent,
    model: session.generator,
    sampling: first.sampling!,
  });
  return cleanDraft(session, draft, markup, first);
}

/** Cuts a draft out of any tags that it came among, so that a trace has one clean draft. */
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
    const why = trace.stages[0].lead.length > 0 ? 'went on from your pick' : 'had no room to think';
    return { kind: 'unreflected', reason: `The model ${why}, so it answered directly.` };
  }
  // Code opens each later thought, so one without a lead is an answer that was set aside.
  const thoughts = stages.filter(({ lead }, index) => index === 0 || lead.length > 0);
  const mended =
    thoughts.length < stages.length
      ? ' Its answer came empty or among tags, so code took one from what it had written.'
      : '';
  return { kind: 'kept', reason: explain(thoughts) + mended };
}

/** How a reply begins. */
export interface Start {
  /** How the draft is sampled. Unless given, it is greedy, and thinking is as the makers advise. */
  sampling?: Sampling;
  /** Tokens that the draft starts with. They must come from the generator's own vocabulary. */
  lead?: Token[];
  /** The same for the thinking. Beside a `lead`, they are the whole of it. */
  thought?: Token[];
}

/** Auto will ask the gate one day. Until then it never thinks. */
export function isThinkingOn(think: Think | undefined): think is Think {
  return think?.mode === 'on';
}

export function checkThinkingMode({ id, thinking }: ModelInfo): void {
  if (thinking) return;
  throw badInput(
    `${id} has no thinking mode. Turn thinking off, or choose a model that has one, such as SmolLM3-3B.`,
  );
}

/** The mode of the model's chat template. Null where a system prompt such as /no_think shuts it. */
export async function ownMode({ generator, messages, question }: Session): Promise<Mode | null> {
  const rendered = await generator.render(messages, { thinking: true });
  if (rendered.trimEnd().endsWith(CLOSE)) return null;
  const opening = openingAfter(rendered);
  const setting = { messages, template: '', thinking: true };
  return {
    thinking: { ...setting, after: opening, stop: [CLOSE], stopOnLoop: 'sustained' },
    answering(thoughts) {
      const tokens = thoughts.flatMap(tokensToGoOnFrom);
      return { ...setting, thought: { opening, tokens, closing: closingAfter(textOf(tokens)) } };
    },
    markup: thinkMarkup(question),
  };
}

/** Thinks until the model is done, loops or runs out of tokens, and then writes the draft. */
export async function thinkFirst(session: Session, think: Think, start: Start): Promise<Stage> {
  const { generator: model } = session;
  const { lead, thought = [], sampling = thinkingSampling(model.info) } = start;
  const mode = await ownMode(session);
  const room = mode ? await roomToThink(session, mode.answering([])) : 0;
  if (!mode || room < 1) return session.writeDraft(sampling, lead);

  // The person may have picked the closing tag.
  const isClosed = thought.at(-1)?.text === CLOSE;
  const maxTokens = Math.min(think.maxTokens, room) - thought.length;
  const stage = await session.generate({
    ...mode.thinking,
    stage: 'think',
    parent: null,
    model,
    sampling,
    lead: thought,
    isWhole: lead !== undefined || isClosed || maxTokens < 1,
    maxTokens: Math.max(1, maxTokens),
  });
  const setting = mode.answering([stage]);
  session.thought = setting.thought;
  return answerAfter(session, [stage], { ...setting, lead }, mode.markup);
}

/** Without the end of the turn, a closing tag, or the first bytes of an unfinished character. */
function tokensToGoOnFrom(thought: Stage): Token[] {
  const tokens = fullTokens(thought);
  return tokens.slice(0, tokens.findLastIndex(({ text }) => text !== '' && text !== CLOSE) + 1);
}
