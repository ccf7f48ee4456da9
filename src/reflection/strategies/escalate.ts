import { isOfForm } from '../checks/check.ts';
import type { AnswerKind } from '../gate/kind.ts';
import type { Session } from '../session.ts';
import type { Candidate, Opinion, Strategy } from '../strategy.ts';
import { valuesIn } from '../text/numbers.ts';
import { splitSentences } from '../text/sentences.ts';
import { bareWords } from '../text/words.ts';
import { fullText, fullTokens, isComplete, type Stage } from '../trace.ts';
import { agree, claimOf, sampleAttempts } from './remedies/attempts.ts';

/** How many times larger a critic must be, so that another precision of one model does not count. */
const STRONGER_RATIO = 1.2;
const MAX_QUOTE_LENGTH = 200;

export const escalate: Strategy = {
  id: 'escalate',
  label: 'Escalate',
  description: 'The critic model answers afresh. Where it differs, its answer replaces the draft.',
  uses: [],
  async reflect(session, draft) {
    // The same model would only repeat its greedy answer.
    if (session.critic === session.generator) {
      return { kind: 'unreflected', reason: 'There is no second model to ask. Choose a critic.' };
    }
    const { version, reason } = await askCritic(session, { version: draft, parent: draft });
    session.accept(version);
    return { kind: version === draft ? 'kept' : 'revised', reason };
  },
};

export function hasStrongerCritic({ critic, generator }: Session): boolean {
  return critic.info.parameters > generator.info.parameters * STRONGER_RATIO;
}

/**
 * Has the critic answer without seeing the draft. If the two answers cannot be compared, as with
 * prose, the critic's is returned with the verdict `undecided`.
 */
export async function askCritic(
  session: Session,
  { version, parent }: Candidate,
): Promise<Opinion> {
  const [rival] = await sampleAttempts(session, { parent, model: session.critic }, 1);
  const [ours, theirs] = [claimOf(session, version), claimOf(session, rival)];
  const keep = (verdict: Opinion['verdict'], reason: string): Opinion => {
    return { version, parent: session.note('compare', rival, reason), verdict, reason };
  };

  const flaw = await flawIn(session, rival, version);
  if (flaw) return keep('undecided', `The critic answered afresh, but its answer ${flaw}.`);
  const difference = firstDifference(fullText(version), fullText(rival), session.kind);
  if (!difference || (ours && theirs && agree(ours, theirs))) {
    return keep('confirmed', 'The critic answered afresh, and agrees.');
  }

  const against = ours ? `, not ${ours.label}` : '';
  const reason = theirs
    ? `The critic answered afresh: ${theirs.label}${against}.`
    : 'The critic answered afresh, in other words.';
  const compared = session.note('compare', rival, `${reason}\n${difference}`);
  const adopted = session.adopt('revise', rival, fullTokens(rival), compared);
  return { version: adopted, parent: adopted, verdict: theirs ? 'overruled' : 'undecided', reason };
}

async function flawIn(session: Session, rival: Stage, version: Stage): Promise<string | null> {
  if (!fullText(rival).trim()) return 'was empty';
  if (!isComplete(rival) && isComplete(version)) return 'was never finished';
  // Faults of form do not count, because they can be repaired as the draft's were.
  const faults = async (stage: Stage): Promise<number> =>
    (await session.findingsIn(stage)).filter((finding) => !isOfForm(finding)).length;
  return (await faults(rival)) > (await faults(version)) ? 'failed more of the checks' : null;
}

/** Quotes the first sentence of each answer that the other lacks. Null if there is none. */
function firstDifference(draft: string, other: string, kind: AnswerKind): string | null {
  // Two calculations hardly ever share a sentence, so they are first compared by their results.
  const hasEquations = kind === 'working' && draft.includes('=') && other.includes('=');
  const quote = (sentence?: string): string =>
    sentence ? `"${sentence.slice(0, MAX_QUOTE_LENGTH)}"` : 'nothing more';
  for (const keyOf of hasEquations ? [resultIn, bareWords] : [bareWords]) {
    const firstUnshared = (text: string, rival: string): string | undefined => {
      const keys = new Set(['', ...splitSentences(rival).map(keyOf)]);
      return splitSentences(text).find((sentence) => !keys.has(keyOf(sentence)));
    };
    const [ours, theirs] = [firstUnshared(draft, other), firstUnshared(other, draft)];
    if (!ours && !theirs) continue;
    return `They part where the draft has ${quote(ours)} and the critic has ${quote(theirs)}`;
  }
  return null;
}

function resultIn(sentence: string): string {
  return String(valuesIn(sentence.split('=').slice(1).at(-1) ?? '')[0] ?? '');
}
