import type { Session } from '../../session.ts';
import { isWhole } from '../../trace.ts';
import { escalate, hasStrongerCritic } from './escalate.ts';
import { takeOver } from './fix.ts';
import { editedByCode } from './mend/index.ts';
import type { Opinion, Standing } from './remedy.ts';
import { isSameAnswer, review } from './review.ts';
import { secondSum } from './second-sum.ts';
import { vote } from './vote.ts';

// Below this, a vote was measured and gained nothing. Above it, neither remedy has been measured.
const SMALL_MODEL = 1e9;

type Remedy = (session: Session, standing: Standing) => Promise<Opinion>;

interface Result {
  /** Null where the answer stands and nothing is offered beside it. */
  kind: 'revised' | 'offered' | null;
  offeredId?: string;
  ending: string;
}

/** Tries the remedies that suit the answer, cheapest first, until one brings evidence. */
export async function secondOpinion(session: Session, standing: Standing): Promise<Result> {
  const remedies = remediesFor(session);
  if (remedies.length === 0 && session.kind !== 'working') return offerReview(session, standing);

  const endings: string[] = [];
  const result = (kind: Result['kind']): Result => ({ kind, ending: endings.join(' ') });
  for (const remedy of remedies) {
    const opinion = await remedy(session, standing);
    endings.push(opinion.ending);
    if (opinion.verdict === 'confirmed') return result(null);
    if (opinion.verdict === 'overruled' && session.thought && isWhole(standing.version)) {
      endings.push('That answer came without thinking, so it is only offered.');
    } else if (opinion.verdict === 'overruled') {
      if (await takeOver(session, opinion, standing.version)) return result('revised');
      endings.push('That answer fails a check which this one passes, so it is only offered.');
    }
    if (opinion.version !== standing.version)
      return { ...result('offered'), offeredId: opinion.version.id };
    standing = opinion;
  }
  endings.push('Nothing settled the doubt, so check this answer yourself.');
  return result(null);
}

/** A critic's word is not evidence, so its revision is offered and never imposed. */
async function offerReview(session: Session, { version, parent }: Standing): Promise<Result> {
  const { revision, ending } = await review(session, version, parent);
  if (!revision) return { kind: null, ending };
  // The revision was written without the mending that the answer has had.
  const offered = await editedByCode(session, revision);
  if (isSameAnswer(offered, version)) {
    return { kind: null, ending: 'Revising did not change the answer.' };
  }
  if ((await session.faultsIn(offered)).length > (await session.faultsIn(version)).length) {
    return { kind: null, ending: 'A revision failed a check that this passes, and was set aside.' };
  }
  const reason = "The critic's review led to a revision.";
  return { kind: 'offered', offeredId: offered.id, ending: reason };
}

function remediesFor(session: Session): Remedy[] {
  const { kind, calibration, generator } = session;
  const critic = kind !== 'open' && hasStrongerCritic(session) ? [escalate] : [];
  if (kind !== 'working' || calibration?.voteHelps === false) return critic;
  if (generator.info.parameters >= SMALL_MODEL) return critic.length > 0 ? critic : [vote];
  // The sum is asked for out of context, so it would miss earlier turns, a system prompt and sources.
  return session.messages.length === 1 && !session.trace.sources ? [secondSum, ...critic] : critic;
}
