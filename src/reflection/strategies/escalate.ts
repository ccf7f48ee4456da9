import { isOfForm } from '../checks/check.ts';
import type { AnswerKind } from '../gate/kind.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { valuesIn } from '../text/numbers.ts';
import { splitSentences } from '../text/sentences.ts';
import { bareWords } from '../text/words.ts';
import { fullText, fullTokens, isWhole, type Stage } from '../trace.ts';
import { agree, attemptAfresh, claimOf } from './remedies/attempts.ts';
import type { Opinion, Standing } from './remedies/remedy.ts';

const LONGEST_QUOTE = 200;

/** The first step of each answer that the other lacks, in plain words. Null if there is none. */
function firstDifference(draft: string, other: string, kind: AnswerKind): string | null {
  // Two workings hardly ever share a sentence, so they are compared by the numbers in their sums.
  const hasSums = kind === 'working' && draft.includes('=') && other.includes('=');
  const [ours, theirs] =
    (hasSums ? firstUnshared(draft, other, sumIn) : null) ??
    firstUnshared(draft, other, bareWords) ??
    [];
  if (!ours && !theirs) return null;
  const quote = (step?: string): string =>
    step ? `"${step.trim().slice(0, LONGEST_QUOTE)}"` : 'nothing more';
  return `They part where the draft has ${quote(ours)} and the critic has ${quote(theirs)}`;
}

function firstUnshared(
  a: string,
  b: string,
  keyOf: (step: string) => string,
): (string | undefined)[] | null {
  const [first, second] = [a, b].map((text) => splitSentences(text).filter(keyOf));
  const lone = (steps: string[], others: string[]): string | undefined => {
    const keys = new Set(others.map(keyOf));
    return steps.find((step) => !keys.has(keyOf(step)));
  };
  const pair = [lone(first, second), lone(second, first)];
  return pair.some(Boolean) ? pair : null;
}

function sumIn(step: string): string {
  const result = step.split('=').slice(1).at(-1) ?? '';
  return String(valuesIn(result)[0] ?? '');
}

/** Clearly larger, so that another precision of the same model does not count. */
export function hasStrongerCritic({ critic, generator }: Session): boolean {
  return critic.info.parameters > generator.info.parameters * 1.2;
}

/**
 * The critic answers without seeing the draft. Where the two cannot be compared, as with prose,
 * its answer comes back as the version, undecided.
 */
export async function askCritic(session: Session, { version, parent }: Standing): Promise<Opinion> {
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

export const escalate: Strategy = {
  id: 'escalate',
  label: 'Escalate',
  description: 'The critic model answers afresh. Where it differs, its answer replaces the draft.',
  uses: [],
  async reflect(session, draft) {
    // The same model would only write the same greedy answer again.
    if (session.critic === session.generator) {
      return { kind: 'unreflected', reason: 'There is no second model to ask. Choose a critic.' };
    }
    const { version, ending } = await askCritic(session, { version: draft, parent: draft });
    session.accept(version);
    return { kind: version === draft ? 'kept' : 'revised', reason: ending };
  },
};
