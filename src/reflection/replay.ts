import { checksum } from '../engine/checksum.ts';
import type { Token } from '../engine/model.ts';
import type { Cut } from './replay-session.ts';
import { reply } from './reply.ts';
import type { SessionInput } from './session.ts';
import { fullText, type Stage, type Trace } from './trace.ts';

/** Runs a recorded reply's strategy again, with its settings, seed and threshold. */
export function replyAgain({ original }: Cut, input: SessionInput): Promise<Trace> {
  const { strategy, settings, seed, think, promptId, gate, stages } = original;
  const first = stages.find(({ model }) => model);
  const thought = think && first?.stage === 'think' ? first : undefined;
  const draft = thought ? stages.find(({ parentId }) => parentId === thought.id) : first;
  return reply({
    ...input,
    strategy,
    settings,
    seed,
    think,
    promptId,
    sources: original.sources,
    memory: original.memory,
    sampling: first?.sampling ?? undefined,
    lead: pickedIn(draft),
    thought: pickedIn(thought),
    // The budget has moved on since, and must not be what makes the difference.
    ...(gate && { thresholdFor: () => gate.threshold }),
  });
}

/** The tokens that the person had a stage start with. */
function pickedIn(stage: Stage | undefined): Token[] | undefined {
  return stage?.templateChecksum === checksum('') && stage.lead.length > 0 ? stage.lead : undefined;
}

/** One step in both traces. A side is missing where only the other trace took that step. */
export interface StagePair {
  original?: Stage;
  replayed?: Stage;
}

/** Stages match where they are of one kind, and come in the same turn under matching parents. */
export function pairStages(original: Trace, replay: Trace): StagePair[] {
  const pairs: StagePair[] = original.stages.map((stage) => ({ original: stage }));
  const originalIds = new Map<string | null, string | null>([[null, null]]);
  let last = -1;
  for (const replayed of replay.stages) {
    const at = pairs.findIndex(
      (pair) =>
        !pair.replayed &&
        pair.original!.stage === replayed.stage &&
        pair.original!.parentId === originalIds.get(replayed.parentId),
    );
    if (at < 0) {
      pairs.splice(++last, 0, { replayed });
      continue;
    }
    pairs[at].replayed = replayed;
    originalIds.set(replayed.id, pairs[at].original!.id);
    last = Math.max(last, at);
  }
  return pairs;
}

export function differs({ original, replayed }: StagePair): boolean {
  return !original || !replayed || fullText(original) !== fullText(replayed);
}
