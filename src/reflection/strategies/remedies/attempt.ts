import type { LanguageModel, Sampling } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import { settled } from '../../settled.ts';
import type { Stage } from '../../trace.ts';
import { repair } from './repair.ts';

/** Fresh answers that cannot see the draft, written together, each with its sums put right. */
export async function attemptAfresh(
  session: Session,
  parent: Stage,
  { model, count, sampling }: { model: LanguageModel; count: number; sampling?: Sampling },
): Promise<Stage[]> {
  const { messages } = session;
  const written = await settled(
    Array.from({ length: count }, () =>
      session.generate({
        stage: 'sample',
        parent,
        model,
        messages,
        template: '',
        sampling,
        stopOnLoop: true,
      }),
    ),
  );
  const attempts: Stage[] = [];
  // One after another, so that the order of the stages does not depend on the engine's timing.
  for (const version of written) {
    attempts.push((await repair(session, { version, parent: version })).version);
  }
  return attempts;
}
