import { isOfForm } from '../../checks/check.ts';
import type { Session } from '../../session.ts';
import { fullText, fullTokens, isWhole, type Stage } from '../../trace.ts';
import { attemptAfresh } from './attempt.ts';
import { agree, claimOf } from './claim.ts';
import { firstDifference } from './difference.ts';
import type { Opinion, Standing } from './remedy.ts';

/** Clearly larger, so that another precision of the same model does not count. */
export function hasStrongerCritic({ critic, generator }: Session): boolean {
  return critic.info.parameters > generator.info.parameters * 1.2;
}

/**
 * The critic answers without seeing the draft. Where the two cannot be compared, as with prose,
 * its answer comes back as the version, undecided.
 */
export async function escalate(session: Session, { version, parent }: Standing): Promise<Opinion> {
  const [second] = await attemptAfresh(session, parent, { model: session.critic, count: 1 });
  const [ours, theirs] = [version, second].map((one) =>
    claimOf(one, session.question, session.kind),
  );
  const stands = (verdict: Opinion['verdict'], ending: string): Opinion => {
    return { version, parent: session.note('compare', second, ending), verdict, ending };
  };

  const flaw = await flawIn(session, second, version);
  if (flaw) return stands('undecided', `The critic answered afresh, but its answer ${flaw}.`);
  const difference = firstDifference(fullText(version), fullText(second), session.kind);
  if (!difference || (ours && theirs && agree(ours, theirs))) {
    return stands('confirmed', 'The critic answered afresh, and agrees.');
  }

  const against = ours ? `, not ${ours.label}` : '';
  const ending = theirs
    ? `The critic answered afresh: ${theirs.label}${against}.`
    : 'The critic answered afresh, in other words.';
  const compared = session.note('compare', second, `${ending}\n${difference}`);
  const adopted = session.adopt('revise', second, fullTokens(second), compared);
  return { version: adopted, parent: adopted, verdict: theirs ? 'overruled' : 'undecided', ending };
}

async function flawIn(session: Session, second: Stage, version: Stage): Promise<string | null> {
  if (!fullText(second).trim()) return 'was empty';
  if (!isWhole(second) && isWhole(version)) return 'was never finished';
  // The draft's form has been mended by now, and the critic's can be too.
  const faults = async (one: Stage): Promise<number> =>
    (await session.faultsIn(one)).filter((finding) => !isOfForm(finding)).length;
  return (await faults(second)) > (await faults(version)) ? 'failed more of the checks' : null;
}
