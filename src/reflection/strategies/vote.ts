import type { Sampling } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import type { Candidate, Opinion, Strategy } from '../strategy.ts';
import { plural } from '../text/words.ts';
import { fullTokens, type Stage } from '../trace.ts';
import { agree, claimOf, sampleAttempts, type Claim } from './remedies/attempts.ts';

const SAMPLING: Sampling = { temperature: 0.6, topK: 40, topP: 0.9 };
/** Two attempts must agree to outvote even an answer that was never finished. */
const MIN_VOTES_TO_WIN = 2;

/** The versions that give one answer. */
interface Cluster {
  claim: Claim | null;
  voters: Stage[];
}

export const vote: Strategy = {
  id: 'vote',
  label: 'Vote',
  description: 'Fresh attempts that cannot see the draft vote on it. It stays unless outvoted.',
  uses: ['samples'],
  async reflect(session, draft) {
    const { version, reason } = await holdVote(session, { version: draft, parent: draft });
    session.accept(version);
    return {
      kind: version === draft ? 'kept' : 'revised',
      reason: `The draft was put to a vote. ${reason}`,
    };
  },
};

/** Self-consistency, which stops once further samples cannot change the result. The draft wins ties. */
export async function holdVote(session: Session, { version, parent }: Candidate): Promise<Opinion> {
  const own: Cluster = { claim: claimOf(session, version), voters: [version] };
  if (!own.claim && session.kind !== 'working') {
    const reason = 'There is no short answer here that attempts could vote on.';
    return { version, parent, verdict: 'undecided', reason };
  }

  const rivals: Cluster[] = [];
  let sampled = 0;
  for (;;) {
    const count = votesToDecide(own, rivals, session.settings.samples - sampled);
    if (count === 0) break;
    sampled += count;
    for (const attempt of await sampleAttempts(session, { parent, sampling: SAMPLING }, count)) {
      const claim = claimOf(session, attempt);
      if (!claim) continue;
      const cluster = [own, ...rivals].find((other) => other.claim && agree(other.claim, claim));
      if (cluster) cluster.voters.push(attempt);
      else rivals.push({ claim, voters: [attempt] });
    }
    rivals.sort((a, b) => votesOf(b) - votesOf(a));
  }

  const lines = [`${describe(own)}, the draft included`, ...rivals.map(describe)];
  const tally = session.note('tally', parent, lines.join('\n'));
  const [best] = rivals;
  if (votesOf(best) >= Math.max(MIN_VOTES_TO_WIN, votesOf(own) + 1)) {
    const winner = session.adopt('revise', best.voters[0], fullTokens(best.voters[0]), tally);
    const reason = `${votesOf(best)} of ${sampled} fresh attempts answered ${best.claim!.label}, which outvoted it.`;
    return { version: winner, parent: winner, verdict: 'overruled', reason };
  }
  const agreeing = votesOf(own) - 1;
  const reason =
    agreeing > 0
      ? `${agreeing} of ${sampled} fresh attempts agreed with it.`
      : 'No fresh attempt agreed with it, and no other answer won the vote.';
  return { version, parent: tally, verdict: agreeing > 0 ? 'confirmed' : 'undecided', reason };
}

/** The fewest further votes that might decide the result. They are sampled in one batch. */
function votesToDecide(own: Cluster, rivals: Cluster[], left: number): number {
  const [draft, first, second] = [own, rivals[0], rivals[1]].map(votesOf);
  const isDecided = (ours: number, best: number, open: number): boolean =>
    ours >= best + open || best > Math.max(ours, second) + open;
  for (let count = 0; count < left; count++) {
    const open = left - count;
    if (isDecided(draft + count, first, open) || isDecided(draft, first + count, open))
      return count;
  }
  return left;
}

function votesOf(cluster?: Cluster): number {
  return cluster?.voters.length ?? 0;
}

function describe({ claim, voters }: Cluster): string {
  return `${claim?.label ?? 'No finished answer'}: ${plural(voters.length, 'vote')}`;
}
