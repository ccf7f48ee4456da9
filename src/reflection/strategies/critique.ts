import { wordingOf } from '../critic-prompt.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { approves } from '../text/verdict.ts';
import { fullText, type Stage } from '../trace.ts';

const CRITIQUE_TOKENS = 160;

export const critique: Strategy = {
  id: 'critique',
  label: 'Critique',
  description: 'The critic reviews every draft, and a revision replaces it.',
  uses: ['rounds'],

  async reflect(session, draft) {
    const accept = (version: Stage): void => session.accept(version);
    const { revision, reason } = await review(session, draft, draft, accept);
    accept(revision ?? draft);
    return {
      kind: revision ? 'revised' : 'kept',
      reason: `Every draft is reviewed in this mode. ${reason}`,
    };
  },
};

export interface Review {
  /** The revision that came out of the review, or null if the draft stands. */
  revision: Stage | null;
  reason: string;
}

/** Runs rounds of critique and revision until they bring nothing new. It accepts no version. */
export async function review(
  session: Session,
  draft: Stage,
  parent: Stage,
  onRevision?: (revision: Stage) => void,
): Promise<Review> {
  const prompts = wordingOf(session.criticPrompt);
  const versions = [draft];
  const end = (version: Stage, reason: string): Review => ({
    revision: version === draft ? null : version,
    reason,
  });
  for (let round = 0; round < session.settings.rounds; round++) {
    const latest = versions[round];
    // Both prompts only extend the conversation, so the prefix cache covers most of each.
    const messages = session.followUp(fullText(latest), prompts.critique);
    const criticism = await session.generate({
      stage: 'critique',
      parent: round === 0 ? parent : latest,
      model: session.critic,
      messages,
      template: prompts.critique,
      stopOnLoop: true,
      maxTokens: Math.min(CRITIQUE_TOKENS, session.settings.maxTokens),
    });
    if (!criticism.text.trim()) return end(latest, 'The critic had nothing to say.');
    if (approves(criticism)) {
      const subject = round === 0 ? 'the draft' : 'the revision';
      return end(latest, `The critic found nothing wrong with ${subject}.`);
    }

    const revision = await session.generate({
      stage: 'revise',
      parent: criticism,
      messages: session.followUp(
        criticism.text,
        `${prompts.revise}\n${session.question}`,
        messages,
      ),
      template: prompts.revise,
    });
    if (!revision.text.trim()) return end(latest, 'The revision was empty, so it was set aside.');
    if (revision.endReason === 'token-limit' && latest.endReason !== 'token-limit') {
      return end(latest, 'The revision ran out of tokens, so it was set aside.');
    }
    const same = versions.find((version) => isSameAnswer(version, revision));
    if (same === latest) return end(latest, 'Revising did not change the answer.');
    if (same) return end(same, 'Revising led back to an earlier answer, which stands.');
    versions.push(revision);
    onRevision?.(revision);
  }
  const reason = versions.length > 1 ? 'The answer was revised.' : 'No rounds were allowed.';
  return end(versions[versions.length - 1], reason);
}

export function isSameAnswer(a: Stage, b: Stage): boolean {
  const plain = (version: Stage): string => fullText(version).trim().replace(/\s+/g, ' ');
  return plain(a) === plain(b);
}
