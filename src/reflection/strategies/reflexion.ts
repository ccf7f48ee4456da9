import { topicOf, withLessons, type Lesson } from '../retrieval/memory.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { endsWithStop, splitSentences } from '../text/sentences.ts';
import { fullText, isWhole, type Stage } from '../trace.ts';
import { keepsSubstance } from './remedies/repair.ts';

const WRONG = 'The final answer was wrong.';
const ASK = 'Do not answer again yet. In one sentence, say what you will do differently.';
const OPENING = 'Next time, I will';
const LESSON_TOKENS = 48;
/** As in the published method, a retry reads only the latest few. */
const MOST_LESSONS = 3;

/** What is known against one version. */
interface Review {
  version: Stage;
  /** Where it is recorded. */
  stage: Stage;
  faults: string[];
  /** The oracle's word. Null where there is none. */
  isRight: boolean | null;
}

export const reflexion: Strategy = {
  id: 'reflexion',
  label: 'Reflexion',
  description:
    'After a failure, writes a lesson and tries again with it. In an experiment it is told whether its answer is right (oracle feedback).',
  uses: ['rounds'],
  hearsOracle: true,
  async reflect(session, draft) {
    const first = await review(session, draft);
    if (!hasFailed(first)) {
      const passed = first.isRight ? first.stage.text : 'The checks by code found no fault.';
      return { kind: 'unreflected', reason: `${passed} There was nothing to learn.` };
    }
    const failure = first.isRight === false ? first.stage.text : first.faults.join(' ');
    const { rounds } = session.settings;
    if (rounds === 0)
      return { kind: 'unreflected', reason: `${failure} No rounds were asked for.` };

    const lessons: Lesson[] = [];
    let [latest, best] = [first, first];
    while (lessons.length < rounds && hasFailed(best)) {
      const { stage, lesson } = await writeLesson(session, latest);
      lessons.push(lesson);
      session.trace.memory = { recalled: [], ...session.trace.memory, learned: [...lessons] };
      const retry = await session.generate({
        stage: 'revise',
        parent: stage,
        model: session.generator,
        // It does not see the failed answer, which a small model would only copy.
        messages: withLessons(session.messages, lessons.slice(-MOST_LESSONS)),
        template: '',
        stopOnLoop: true,
      });
      latest = await review(session, retry);
      if (isBetter(latest, best)) session.accept((best = latest).version);
    }
    const tried = `${failure} The model wrote ${lessons.length > 1 ? `${lessons.length} lessons` : 'a lesson'} and tried again`;
    if (best === first) return { kind: 'kept', reason: `${tried}, but did no better.` };
    const result = best.isRight
      ? 'was right'
      : hasFailed(best)
        ? 'had fewer faults'
        : 'passed the checks';
    return { kind: 'revised', reason: `${tried}. The new answer ${result}.` };
  },
};

async function review(session: Session, version: Stage): Promise<Review> {
  const { stage: checked, findings } = await session.check(version);
  // No lesson lifts the person's own limit on length.
  const faults = findings.filter(({ check }) => check !== 'cut-off').map(({ message }) => message);
  const isRight = (await session.oracle?.(fullText(version))) ?? null;
  if (isRight === null) return { version, stage: checked, faults, isRight };
  const word = `Oracle feedback: against the known answer, this one is ${isRight ? 'right' : 'wrong'}.`;
  return { version, stage: session.note('compare', checked, word), faults, isRight };
}

function hasFailed({ isRight, faults }: Review): boolean {
  return isRight === null ? faults.length > 0 : !isRight;
}

function isBetter(retry: Review, best: Review): boolean {
  if (retry.isRight !== null) return retry.isRight;
  return (
    isWhole(retry.version) &&
    keepsSubstance(fullText(best.version), fullText(retry.version)) &&
    retry.faults.length < best.faults.length
  );
}

/** What went wrong, in code's words, and then the critic's advice. The target is never given. */
async function writeLesson(
  session: Session,
  { version, stage: parent, faults, isRight }: Review,
): Promise<{ stage: Stage; lesson: Lesson }> {
  const feedback = [...faults, ...(isRight === false ? [WRONG] : [])].join(' ');
  const stage = await session.generate({
    stage: 'critique',
    parent,
    model: session.critic,
    messages: [
      ...session.messages,
      { role: 'assistant', content: fullText(version) },
      { role: 'user', content: `${feedback} ${ASK}`.trim() },
    ],
    template: WRONG + ASK + OPENING,
    insert: OPENING,
    stop: ['\n'],
    stopOnLoop: true,
    maxTokens: LESSON_TOKENS,
  });
  // Advice that never comes to a full stop is left out.
  const advice = splitSentences(fullText(stage)).find(endsWithStop) ?? '';
  const lesson: Lesson = {
    question: topicOf(session.conversation),
    text: `${feedback} ${advice}`.trim(),
    cause: isRight === null ? 'check' : 'oracle',
  };
  return { stage, lesson };
}
