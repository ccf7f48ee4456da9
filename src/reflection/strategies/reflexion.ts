import { topicOf, withMemories, type MemoryEntry } from '../retrieval/memory.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { endsWithStop, splitSentences } from '../text/sentences.ts';
import { fullText, isComplete, type Stage } from '../trace.ts';
import { keepsSubstance } from './remedies/repair.ts';

const WRONG = 'The final answer was wrong.';
const ASK = 'Do not answer again yet. In one sentence, say what you will do differently.';
const OPENING = 'Next time, I will';
const MEMORY_TOKENS = 48;
/** As in the Reflexion paper, a retry reads only the latest few memories. */
const MAX_MEMORIES = 3;

interface Evaluation {
  version: Stage;
  /** The stage that records this evaluation. */
  stage: Stage;
  faults: string[];
  /** The oracle's verdict, or null if there is none. */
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
    const first = await evaluate(session, draft);
    if (!hasFailed(first)) {
      const passed = first.isRight ? first.stage.text : 'The checks by code found no fault.';
      return { kind: 'unreflected', reason: `${passed} There was nothing to learn.` };
    }
    const failure = first.isRight === false ? first.stage.text : first.faults.join(' ');
    const { rounds } = session.settings;
    if (rounds === 0)
      return { kind: 'unreflected', reason: `${failure} No rounds were asked for.` };

    const memories: MemoryEntry[] = [];
    let [latest, best] = [first, first];
    while (memories.length < rounds && hasFailed(best)) {
      const { stage, memory } = await writeMemory(session, latest);
      memories.push(memory);
      session.trace.memory = { recalled: [], ...session.trace.memory, learned: [...memories] };
      const retry = await session.generate({
        stage: 'revise',
        parent: stage,
        // The retry does not see the failed answer, which a small model would only copy.
        messages: withMemories(session.messages, memories.slice(-MAX_MEMORIES)),
        stopOnLoop: true,
      });
      latest = await evaluate(session, retry);
      if (isBetter(latest, best)) session.accept((best = latest).version);
    }
    const tried = `${failure} The model wrote ${memories.length > 1 ? `${memories.length} lessons` : 'a lesson'} and tried again`;
    if (best === first) return { kind: 'kept', reason: `${tried}, but did no better.` };
    const result = best.isRight
      ? 'was right'
      : hasFailed(best)
        ? 'had fewer faults'
        : 'passed the checks';
    return { kind: 'revised', reason: `${tried}. The new answer ${result}.` };
  },
};

async function evaluate(session: Session, version: Stage): Promise<Evaluation> {
  const { stage: checked, findings } = await session.check(version);
  // No memory can lift the token limit.
  const faults = findings.filter(({ check }) => check !== 'cut-off').map(({ message }) => message);
  const isRight = (await session.oracle?.(fullText(version))) ?? null;
  if (isRight === null) return { version, stage: checked, faults, isRight };
  const feedback = `Oracle feedback: against the known answer, this one is ${isRight ? 'right' : 'wrong'}.`;
  return { version, stage: session.note('compare', checked, feedback), faults, isRight };
}

function hasFailed({ isRight, faults }: Evaluation): boolean {
  return isRight === null ? faults.length > 0 : !isRight;
}

function isBetter(retry: Evaluation, best: Evaluation): boolean {
  if (retry.isRight !== null) return retry.isRight;
  return (
    isComplete(retry.version) &&
    keepsSubstance(fullText(best.version), fullText(retry.version)) &&
    retry.faults.length < best.faults.length
  );
}

/** A memory holds the findings and then the critic's advice. It never holds the target. */
async function writeMemory(
  session: Session,
  { version, stage: parent, faults, isRight }: Evaluation,
): Promise<{ stage: Stage; memory: MemoryEntry }> {
  const feedback = [...faults, ...(isRight === false ? [WRONG] : [])].join(' ');
  const stage = await session.generate({
    stage: 'critique',
    parent,
    model: session.critic,
    messages: session.followUp(fullText(version), `${feedback} ${ASK}`.trim()),
    template: WRONG + ASK + OPENING,
    insert: OPENING,
    stop: ['\n'],
    stopOnLoop: true,
    maxTokens: MEMORY_TOKENS,
  });
  // Advice that never comes to a full stop is left out.
  const advice = splitSentences(fullText(stage)).find(endsWithStop) ?? '';
  const memory: MemoryEntry = {
    question: topicOf(session.conversation),
    text: `${feedback} ${advice}`.trim(),
    cause: isRight === null ? 'check' : 'oracle',
  };
  return { stage, memory };
}
