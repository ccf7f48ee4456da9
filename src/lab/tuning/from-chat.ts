import type { Message } from '../../engine/model.ts';
import { offeredIn, versionsOf, type Stage, type Trace } from '../../reflection/trace.ts';
import { candidateOf, judged, personPrefers, remarksBefore, type Candidate } from './evidence.ts';
import { heldToContent } from './on-content.ts';
import { fingerprint, type Row } from './row.ts';

export interface RatedReply {
  trace: Trace;
  /** The version that the person chose. */
  chosenId: string | null;
  ratings: { stageId: string; thumb: 'up' | 'down'; note: string }[];
}

interface Version extends Candidate {
  stage: Stage;
  note: string;
}

/** The rows of every reply to one message. A reply that was neither revised nor rated gives none. */
export function rowsOfReplies(prompt: Message[], replies: RatedReply[]): Row[] {
  const row = (answer: Version, improved: Version | null, remarks: string[] = []): Row => {
    const notes = answer.thumb === 'down' ? [answer.note] : [];
    const texts = { prompt, ...judged(answer, improved, [...remarks, ...notes]) };
    return heldToContent({ id: fingerprint(texts), origin: { kind: 'chat' }, ...texts });
  };
  const versions = replies.map(versionsIn);
  const within = versions.flatMap(([draft, ...revisions], at) => {
    if (revisions.length === 0) return draft?.thumb ? [row(draft, null)] : [];
    return revisions.map((revision) =>
      personPrefers(draft, revision) && (draft.picked || revision.thumb === 'down')
        ? row(revision, draft)
        : row(draft, revision, remarksBefore(replies[at].trace, revision.stage)),
    );
  });
  // Regenerate makes siblings: one that was turned down is paired with the last that was liked.
  const across = versions.flatMap((own) => {
    const liked = versions
      .flatMap((other) => (other === own ? [] : other))
      .findLast(({ thumb }) => thumb === 'up');
    if (!liked) return [];
    return own
      .filter(({ thumb }) => thumb === 'down')
      .map((one) => row({ ...one, picked: false }, liked));
  });
  const paired = new Set(across.flatMap(({ answer, improved }) => [answer, improved]));
  return [...within.filter(({ answer, improved }) => improved || !paired.has(answer)), ...across];
}

/** The draft, then each different revision that stood, was offered, or drew the person's word. */
function versionsIn({ trace, chosenId, ratings }: RatedReply): Version[] {
  const ranToItsEnd = trace.outcome !== null && !['stopped', 'failed'].includes(trace.outcome.kind);
  const stages = versionsOf(trace);
  const shown = [stages[0]?.id, trace.answerId, offeredIn(trace)?.id];
  const [draft, ...revisions] = stages.flatMap((stage) => {
    const rating = ratings.find(({ stageId }) => stageId === stage.id);
    const picked = stage.id === chosenId;
    if (!shown.includes(stage.id) && !rating && !picked) return [];
    const candidate = candidateOf(trace, stage, ranToItsEnd && shown.includes(stage.id));
    return { ...candidate, stage, picked, thumb: rating?.thumb, note: rating?.note ?? '' };
  });
  if (!draft?.text) return [];
  return [draft, ...revisions.filter(({ text }) => text && text !== draft.text)];
}
