import { badInput } from '../../../engine/fault.ts';
import { textOf, type ModelInfo, type Sampling, type Token } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import { thinkingSampling, type Think } from '../../settings.ts';
import { fullTokens, type Stage } from '../../trace.ts';
import { answerAfter, roomToThink, type Mode } from './answer.ts';
import { CLOSE, closingAfter, openingAfter, thinkMarkup } from './think-tags.ts';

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
