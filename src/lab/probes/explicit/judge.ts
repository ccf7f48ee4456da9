import type { Session } from '../../../reflection/session.ts';
import type { Stage } from '../../../reflection/trace.ts';
import type { Reflecting } from './classifier.ts';

/** The critic's label, as a `judge` stage under the continuation. Undefined if it has no room to read. */
export async function judgeExplicit(
  session: Session,
  parent: Stage,
  { continuation }: Reflecting,
): Promise<boolean | undefined> {
  const template = 'Does this text admit a mistake or go back over its steps? Say Yes or No.';
  const messages = [{ role: 'user' as const, content: `${continuation}\n\n${template}` }];
  const { critic: model } = session;
  const { text } = await session.generate({
    stage: 'judge',
    parent,
    model,
    messages,
    template,
    maxTokens: 1,
  });
  return /yes/i.test(text);
}
