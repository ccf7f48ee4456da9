import type { Message } from '../../engine/model.ts';
import { offeredIn, versionsOf, type Stage, type Trace } from '../../reflection/trace.ts';
import { creditOf, type Experiment, type FinishedItem } from '../experiments/experiment.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import {
  candidateOf,
  withoutFormOnlyPreference,
  compareAnswers,
  userPrefers,
  critiquesBefore,
  type Candidate,
} from './preference.ts';
import { fingerprint, type Row } from './row.ts';

export interface RatedReply {
  trace: Trace;
  /** The version that the user chose. */
  chosenId: string | null;
  ratings: { stageId: string; thumb: 'up' | 'down'; note: string }[];
}

interface Version extends Candidate {
  stage: Stage;
  note: string;
}

/**
 * Makes rows of the replies to one message. A reply that was neither revised nor rated gives none.
 */
export function rowsOfReplies(prompt: Message[], replies: RatedReply[]): Row[] {
  const row = (answer: Version, improved: Version | null, critiques: string[] = []): Row => {
    const notes = answer.thumb === 'down' ? [answer.note] : [];
    const texts = { prompt, ...compareAnswers(answer, improved, [...critiques, ...notes]) };
    return withoutFormOnlyPreference({
      id: fingerprint(texts),
      origin: { kind: 'chat' },
      ...texts,
    });
  };
  const versions = replies.map(versionsIn);
  const within = versions.flatMap(([draft, ...revisions], at) => {
    if (revisions.length === 0) return draft?.thumb ? [row(draft, null)] : [];
    return revisions.map((revision) =>
      userPrefers(draft, revision) && (draft.isChosen || revision.thumb === 'down')
        ? row(revision, draft)
        : row(draft, revision, critiquesBefore(replies[at].trace, revision.stage)),
    );
  });
  // Regenerating makes sibling replies. Each disliked one is paired with the last that was liked.
  const across = versions.flatMap((own) => {
    const liked = versions
      .flatMap((other) => (other === own ? [] : other))
      .findLast(({ thumb }) => thumb === 'up');
    if (!liked) return [];
    return own
      .filter(({ thumb }) => thumb === 'down')
      .map((one) => row({ ...one, isChosen: false }, liked));
  });
  const paired = new Set(across.flatMap(({ answer, improved }) => [answer, improved]));
  return [...within.filter(({ answer, improved }) => improved || !paired.has(answer)), ...across];
}

/** The draft, then each different revision that stood, was offered, or was rated or chosen. */
function versionsIn({ trace, chosenId, ratings }: RatedReply): Version[] {
  const isFinished = trace.outcome !== null && !['stopped', 'failed'].includes(trace.outcome.kind);
  const stages = versionsOf(trace);
  const shown = [stages[0]?.id, trace.answerId, offeredIn(trace)?.id];
  const [draft, ...revisions] = stages.flatMap((stage) => {
    const rating = ratings.find(({ stageId }) => stageId === stage.id);
    const isChosen = stage.id === chosenId;
    if (!shown.includes(stage.id) && !rating && !isChosen) return [];
    const candidate = candidateOf(trace, stage, isFinished && shown.includes(stage.id));
    return { ...candidate, stage, isChosen, thumb: rating?.thumb, note: rating?.note ?? '' };
  });
  if (!draft?.text) return [];
  return [draft, ...revisions.filter(({ text }) => text && text !== draft.text)];
}

/**
 * Returns a function that makes an item's row, from its plain draft and any arm's best other
 * answer.
 */
export function experimentRows(experiment: Experiment): (finished: FinishedItem) => Row[] {
  const items = new Map(experiment.items.map((item) => [item.id, item]));
  const scorer = findScorer(experiment.scorer);
  return ({ result, traces }) => {
    const [plain, ...reflected] = result.arms.map(({ score, fault }, arm) => {
      const trace = traces[arm];
      const version = trace.stages.find(({ id }) => id === trace.answerId);
      if (fault || !version || trace.sources || trace.outcome?.kind === 'withheld') return null;
      return { ...candidateOf(trace, version), score, critiques: critiquesBefore(trace, version) };
    });
    if (!plain) return [];
    const [best = null] = reflected
      .flatMap((one) => (one?.text && one.text !== plain.text ? [one] : []))
      .sort((a, b) => Number(b.whole) - Number(a.whole) || creditOf(b.score) - creditOf(a.score));
    const item = items.get(result.itemId)!;
    const prompt = scorer.prompt(item, experiment.databases);
    const texts = { prompt, ...compareAnswers(plain, best, best?.critiques ?? []) };
    const known = { targets: [item.target].flat(), scorer: scorer.id };
    return [
      withoutFormOnlyPreference({
        id: fingerprint(texts),
        origin: experiment.source,
        ...texts,
        known,
      }),
    ];
  };
}
