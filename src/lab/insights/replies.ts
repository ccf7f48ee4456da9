import type { Reveal, Thumb } from './blind.ts';
import type { TraceFacts, VersionFacts } from './facts.ts';

/** What the user has done with a reply since it was written. */
interface Response {
  chosenId: string | null;
  /** Thumbs by version id. */
  thumbs: ReadonlyMap<string, Thumb>;
  reveal?: Reveal;
}

/** How a revision compares with its draft. A faulty draft that was never revised is `same` too. */
export type Change = 'better' | 'same' | 'worse';

/** A trace's facts, combined with the user's response. */
export interface Reply extends TraceFacts {
  reveal?: Reveal;
  /** False where it was stopped or failed. */
  isFinished: boolean;
  isReflected: boolean;
  /** The version that stands: the user's choice, or else the strategy's. */
  standing: VersionFacts | undefined;
  /** The thumb on that version. */
  thumb: Thumb | null;
  /** The revision that took the draft's place, or was offered or chosen. */
  revision: VersionFacts | undefined;
  /** Null if neither the user nor a check has judged the revision. */
  change: Change | null;
  changeBy: 'person' | 'checks' | null;
  draftMs: number;
  /** The time spent on reflection. */
  extraMs: number;
}

export function replyOf(facts: TraceFacts, response: Response): Reply {
  const { versions, answerId, offeredId, outcome, costs } = facts;
  const { chosenId, thumbs, reveal } = response;
  const isFinished = outcome !== 'stopped' && outcome !== 'failed';
  const isReflected = isFinished && outcome !== 'unreflected';
  const standing = versions.find(({ id }) => id === (chosenId ?? answerId));
  const revisionNamed = (wanted: string | null): VersionFacts | undefined =>
    versions.find(({ id }, at) => at > 0 && id === wanted);
  // A repair that stands is what the user got, so it comes before a revision that was only offered.
  const revision = revisionNamed(chosenId) ?? revisionNamed(answerId) ?? revisionNamed(offeredId);
  const byPerson = revision && changeByUser(facts, revision, response);
  const byChecks = isReflected ? changeByChecks(versions.at(0), revision) : null;
  const msOf = (some: typeof costs): number => some.reduce((total, { ms }) => total + ms, 0);
  const drafting = costs.filter(
    ({ stage }) => stage === 'draft' || (stage === 'think' && facts.hadThink),
  );
  return {
    ...facts,
    reveal,
    isFinished,
    isReflected,
    standing,
    thumb: (standing && thumbs.get(standing.id)) ?? null,
    revision,
    change: byPerson ?? byChecks,
    changeBy: byPerson ? 'person' : byChecks && 'checks',
    draftMs: msOf(drafting),
    extraMs: msOf(costs.filter((cost) => !drafting.includes(cost))),
  };
}

function changeByUser(
  { versions: [draft], answerId, offeredId }: TraceFacts,
  revision: VersionFacts,
  { chosenId, thumbs }: Response,
): Change | null {
  if (chosenId === draft.id) return 'worse';
  // To keep a repair in place of what was offered beside it says nothing of the draft.
  if (chosenId === revision.id && !(offeredId && chosenId === answerId)) return 'better';
  const [before, after] = [thumbs.get(draft.id), thumbs.get(revision.id)];
  if (!before || !after) return null;
  if (before === after) return 'same';
  return after === 'up' ? 'better' : 'worse';
}

/** A better form is no evidence of a better answer, so only faults of content count. */
function changeByChecks(draft?: VersionFacts, revision = draft): Change | null {
  if (!draft || !revision) return null;
  const [before, after] = [draft, revision].map(({ faults, ofForm }) => faults - ofForm);
  if (before + after === 0) return null;
  if (before === after) return 'same';
  return after < before ? 'better' : 'worse';
}

/** The user ended up with a better answer than the draft. */
export function wasHelped({ change, standing, revision }: Reply): boolean {
  return change === 'better' && standing === revision;
}

/** A worse answer took the draft's place. One that was only offered did no harm. */
export function wasHarmed({ change, standing, revision, answerId }: Reply): boolean {
  return change === 'worse' && (standing === revision || answerId === revision?.id);
}

/** A filter on replies. A null field lets every reply through. */
export interface Scope {
  /** `from` is inclusive and `to` is exclusive. */
  from: number | null;
  to: number | null;
  model: string | null;
  strategy: string | null;
}

export function within(replies: Reply[], { from, to, model, strategy }: Scope): Reply[] {
  return replies.filter(
    (reply) =>
      reply.createdAt >= (from ?? -Infinity) &&
      reply.createdAt < (to ?? Infinity) &&
      reply.model === (model ?? reply.model) &&
      reply.strategy === (strategy ?? reply.strategy),
  );
}

/** Both arms of a blind test belong to the strategy that was on trial. */
export function blindTurnsWithin(replies: Reply[], scope: Scope): Reply[] {
  return within(replies, { ...scope, strategy: null }).filter(
    ({ blind }) => blind && blind.strategy === (scope.strategy ?? blind.strategy),
  );
}

export function finished(replies: Reply[]): Reply[] {
  return replies.filter(({ isFinished }) => isFinished);
}

export function groupReplies<Key>(
  replies: Reply[],
  keyOf: (reply: Reply) => Key,
): Map<Key, Reply[]> {
  const groups = new Map<Key, Reply[]>();
  for (const reply of replies) {
    const key = keyOf(reply);
    if (!groups.get(key)?.push(reply)) groups.set(key, [reply]);
  }
  return groups;
}
