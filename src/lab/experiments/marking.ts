import { answerOf, fullText, type Stage, type Trace } from '../../reflection/trace.ts';
import type { Score, Scorer } from '../tasks/task.ts';
import { creditOf, type ArmResult } from './experiment.ts';

type Marks = Pick<ArmResult, 'answer' | 'score' | 'creditByRound' | 'cutOff' | 'fault'>;

/** Scores the answer, and each version that led to it. */
export async function marksOf(
  trace: Trace,
  { needsWholeAnswer }: Scorer,
  score: (text: string) => Promise<Score>,
): Promise<Marks> {
  const path = pathToAnswer(trace);
  const mark = async (version: Stage | undefined): Promise<Score> => {
    const given = await score(version ? fullText(version) : '');
    // An empty reply can obey a rule such as "no commas", but an item that never ran earns nothing.
    if (trace.fault) return withoutCredit(given);
    return needsWholeAnswer && isCutOff(version)
      ? { ...withoutCredit(given), note: 'An answer that is cut off earns nothing.' }
      : given;
  };
  const scores = await Promise.all((path.length > 0 ? path : [undefined]).map(mark));
  return {
    answer: answerOf(trace),
    score: scores.at(-1)!,
    creditByRound: scores.map(creditOf),
    cutOff: isCutOff(path.at(-1)),
    fault: trace.fault?.message ?? null,
  };
}

/** The draft, the revisions that the answer descends from, and the answer. */
function pathToAnswer({ stages, answerId }: Trace): Stage[] {
  const line = new Set([answerId]);
  for (const { id, parentId } of stages.toReversed()) if (line.has(id)) line.add(parentId);
  return stages.filter(
    ({ id, stage }) => id === answerId || stage === 'draft' || (stage === 'revise' && line.has(id)),
  );
}

function isCutOff(version: Stage | undefined): boolean {
  return version?.endReason === 'token-limit' || version?.endReason === 'context-full';
}

function withoutCredit({ correct }: Score): Score {
  return { value: 0, correct: correct === null ? null : false, extracted: '' };
}
