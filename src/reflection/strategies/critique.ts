import type { Message } from '../../engine/model.ts';
import { wordingOf } from '../critic-prompt.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { approves } from '../text/verdict.ts';
import { fullText, type Stage } from '../trace.ts';

const CRITIQUE_TOKENS = 160;

export interface Judged {
  /** The last revision that stands, or null where the draft does. */
  revision: Stage | null;
  /** Why the rounds ended, in plain words. */
  ending: string;
}

/** Rounds of critique and revision, until they stop bringing anything new. */
export async function review(
  session: Session,
  draft: Stage,
  parent: Stage,
  onRevision?: (revision: Stage) => void,
): Promise<Judged> {
  const versions = [draft];
  const end = (version: Stage, ending: string): Judged => ({
    revision: version === draft ? null : version,
    ending,
  });

  for (let round = 0; round < session.settings.rounds; round++) {
    const latest = versions[round];
    const critique = await critiqueOf(session, latest, round === 0 ? parent : latest);
    if (!critique.text.trim()) return end(latest, 'The critic had nothing to say.');
    if (approves(critique)) {
      const subject = round === 0 ? 'the draft' : 'the revision';
      return end(latest, `The critic found nothing wrong with ${subject}.`);
    }
    const revision = await revise(session, latest, critique);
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
  const ending = versions.length > 1 ? 'The answer was revised.' : 'No rounds were allowed.';
  return end(versions[versions.length - 1], ending);
}

// Both prompts only extend the conversation, so the engine's cache covers most of each.
function askingForCritique(session: Session, version: Stage): Message[] {
  return [
    ...session.messages,
    { role: 'assistant', content: fullText(version) },
    { role: 'user', content: wordingOf(session.criticPrompt).critique },
  ];
}

function critiqueOf(session: Session, version: Stage, parent: Stage): Promise<Stage> {
  return session.generate({
    stage: 'critique',
    parent,
    model: session.critic,
    messages: askingForCritique(session, version),
    template: wordingOf(session.criticPrompt).critique,
    stopOnLoop: true,
    maxTokens: Math.min(CRITIQUE_TOKENS, session.settings.maxTokens),
  });
}

function revise(session: Session, version: Stage, critique: Stage): Promise<Stage> {
  const template = wordingOf(session.criticPrompt).revise;
  return session.generate({
    stage: 'revise',
    parent: critique,
    model: session.generator,
    messages: [
      ...askingForCritique(session, version),
      { role: 'assistant', content: critique.text },
      { role: 'user', content: `${template}\n${session.question}` },
    ],
    template,
  });
}

export function isSameAnswer(a: Stage, b: Stage): boolean {
  const plain = (version: Stage): string => fullText(version).trim().replace(/\s+/g, ' ');
  return plain(a) === plain(b);
}

export const critique: Strategy = {
  id: 'critique',
  label: 'Critique',
  description: 'The critic reviews every draft, and a revision replaces it.',
  uses: ['rounds'],
  async reflect(session, draft) {
    const { revision, ending } = await review(session, draft, draft, (version) =>
      session.accept(version),
    );
    session.accept(revision ?? draft);
    return {
      kind: revision ? 'revised' : 'kept',
      reason: `Every draft is reviewed in this mode. ${ending}`,
    };
  },
};
