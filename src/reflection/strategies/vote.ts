import type { Sampling } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { plural } from '../text/words.ts';
import { fullTokens, type Stage } from '../trace.ts';
import { agree, attemptAfresh, claimOf, type Claim } from './remedies/attempts.ts';
import type { Opinion, Standing } from './remedies/remedy.ts';

const VOTERS: Sampling = { temperature: 0.6, topK: 40, topP: 0.9 };
// It takes two that agree to outvote even an answer that was never finished.
const LEAST_TO_WIN = 2;

interface Party {
  claim: Claim | null;
  voters: Stage[];
}

/** Fresh attempts vote until no more of them could change the result. A tie keeps the answer. */
export async function holdVote(session: Session, standing: Standing): Promise<Opinion> {
  const { question, generator: model, kind } = session;
  const { version, parent } = standing;
  const own: Party = { claim: claimOf(version, question, kind), voters: [version] };
  if (!own.claim && kind !== 'working') {
    const ending = 'There is no short answer here that attempts could vote on.';
    return { ...standing, verdict: 'undecided', ending };
  }

  const rivals: Party[] = [];
  const votesOf = (party?: Party): number => party?.voters.length ?? 0;
  let held = 0;
  for (;;) {
    const count = votesToDecide(
      votesOf(own),
      votesOf(rivals[0]),
      votesOf(rivals[1]),
      session.settings.samples - held,
    );
    if (count === 0) break;
    held += count;
    for (const attempt of await attemptAfresh(session, parent, {
      model,
      count,
      sampling: VOTERS,
    })) {
      const claim = claimOf(attempt, question, kind);
      if (!claim) continue;
      const party = [own, ...rivals].find((other) => other.claim && agree(other.claim, claim));
      if (party) party.voters.push(attempt);
      else rivals.push({ claim, voters: [attempt] });
    }
    rivals.sort((a, b) => votesOf(b) - votesOf(a));
  }

  const tally = session.note(
    'tally',
    parent,
    [own, ...rivals].map((party) => lineOf(party, party === own)).join('\n'),
  );
  const [best] = rivals;
  if (votesOf(best) >= Math.max(LEAST_TO_WIN, votesOf(own) + 1)) {
    const winner = session.adopt('revise', best.voters[0], fullTokens(best.voters[0]), tally);
    const ending = `${votesOf(best)} of ${held} fresh attempts answered ${best.claim!.label}, which outvoted it.`;
    return { version: winner, parent: winner, verdict: 'overruled', ending };
  }
  const backers = votesOf(own) - 1;
  return backers > 0
    ? {
        version,
        parent: tally,
        verdict: 'confirmed',
        ending: `${backers} of ${held} fresh attempts agreed with it.`,
      }
    : {
        version,
        parent: tally,
        verdict: 'undecided',
        ending: 'No fresh attempt agreed with it, and no other answer won the vote.',
      };
}

/** The fewest further votes that might settle it, which may as well be cast together. */
function votesToDecide(own: number, first: number, second: number, left: number): number {
  const isSettled = (mine: number, best: number, next: number, open: number): boolean =>
    mine >= best + open || best > Math.max(mine, next) + open;
  for (let count = 0; count < left; count++) {
    const open = left - count;
    if (
      isSettled(own + count, first, second, open) ||
      isSettled(own, first + count, second, open)
    ) {
      return count;
    }
  }
  return left;
}

function lineOf({ claim, voters: { length } }: Party, isOwn: boolean): string {
  const votes = plural(length, 'vote');
  return `${claim?.label ?? 'No finished answer'}: ${votes}${isOwn ? ', the draft included' : ''}`;
}

export const vote: Strategy = {
  id: 'vote',
  label: 'Vote',
  description: 'Fresh attempts that cannot see the draft vote on it. It stays unless outvoted.',
  uses: ['samples'],
  async reflect(session, draft) {
    const { version, ending } = await holdVote(session, { version: draft, parent: draft });
    session.accept(version);
    return {
      kind: version === draft ? 'kept' : 'revised',
      reason: `The draft was put to a vote. ${ending}`,
    };
  },
};
