import { weigh } from '../gate/gate.ts';
import { GREEDY } from '../../engine/model.ts';
import { restartOf } from './search/restart.ts';
import type { Session } from '../session.ts';
import { DEFAULT_SAMPLING } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import { fullText, fullTokens, isWhole, type Outcome, type Stage } from '../trace.ts';

const CLEAR_MARGIN_BITS = 0.5;

export const backtrack: Strategy = {
  id: 'backtrack',
  label: 'Backtrack',
  description: 'Goes back to the most doubtful step and takes another way from there.',
  uses: ['rounds'],
  async reflect(session, draft) {
    const { generator: model, messages, question, settings } = session;
    const tried = [fullText(draft)];
    let best = draft;
    let outcome: Outcome = { kind: 'unreflected', reason: 'No rounds were asked for.' };
    for (let round = 0; round < settings.rounds; round++) {
      const [fault] = await session.faultsIn(best);
      const restart = restartOf(fullTokens(best), question, fault, tried);
      if (!restart) return { kind: 'unreflected', reason: 'The draft has no step to go back to.' };
      const { step, lead, insert } = restart;
      const revision = await session.generate({
        stage: 'revise',
        parent: best,
        model,
        messages,
        template: '',
        lead,
        insert,
        sampling: insert ? GREEDY : DEFAULT_SAMPLING,
        maxTokens: Math.max(1, settings.maxTokens - lead.length),
      });
      tried.push(fullText(revision));
      const { kind, reason } = await compare(session, best, revision, lead.length);
      if (kind === 'revised') session.accept((best = revision));
      if (kind === 'revised' || best === draft) {
        const cause = fault ? 'a check found a fault' : 'its doubt was greatest';
        outcome = {
          kind,
          ...(kind === 'offered' && { offeredId: revision.id }),
          reason: `The model went back to step ${step}, where ${cause}. ${reason}`,
        };
      }
    }
    return outcome;
  },
};

/** Whether there is evidence for `revision`, which shares its first `shared` tokens with `best`. */
async function compare(
  session: Session,
  best: Stage,
  revision: Stage,
  shared: number,
): Promise<Outcome> {
  const kept = (why: string): Outcome => ({ kind: 'kept', reason: `${why}, so the draft stands.` });
  if (!isWhole(revision) || !fullText(revision).trim()) {
    return kept('The new way came to no answer');
  }
  if (fullText(revision) === fullText(best)) return kept('It wrote the same again');
  const gained = (await session.faultsIn(best)).length - (await session.faultsIn(revision)).length;
  if (gained > 0) return { kind: 'revised', reason: 'The new way has fewer faults.' };
  if (gained < 0) return kept('The new way has more faults');

  // The shared start is evidence for neither.
  const [before, after] = [best, revision].map((version) => {
    const own = fullTokens(version).map((token, index) =>
      index < shared ? { ...token, entropyBits: 0, logprob: 0 } : token,
    );
    return weigh(own, session.question, session.calibration);
  });
  if (before.kind === 'open') {
    return { kind: 'offered', reason: 'Nothing can decide between the two, so you may choose.' };
  }
  return before.kind === after.kind && before.score - after.score >= CLEAR_MARGIN_BITS
    ? { kind: 'revised', reason: 'The new way has clearly less doubt.' }
    : kept('The new way is not clearly surer');
}
