import { unlessTooLong } from '../../../engine/fault.ts';
import { textOf } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import type { Step } from '../../step.ts';
import { fullText, fullTokens, type Outcome, type Stage } from '../../trace.ts';
import { answerIn, type Markup } from './sections.ts';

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
