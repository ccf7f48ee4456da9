import { requireFeature } from '../../engine/external/openai/reference.ts';
import { GREEDY } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import { DEFAULT_SAMPLING } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import { stepsOf } from '../text/tokens.ts';
import { chanceOfYes } from '../text/verdict.ts';
import { fullText, fullTokens, isComplete, type Stage } from '../trace.ts';
import { awaitAll } from './remedies/attempts.ts';

const QUESTION = 'Is that correct so far? Answer yes or no.';
// A small critic's ratings are noisy, and a sampled path is on average worse than a greedy one.
const CLEAR_MARGIN = 0.1;
const BEAM_WIDTH = 2;
/** The last step runs to the end of the answer, so a long one costs no more ratings. */
const MAX_STEPS = 4;
// A bare line break would make a step of each blank line, heading and line of code.
const STEP_END = '.\n';
const STEP_ENDS = /\.\n/g;

/** Steps from the root, each the child of the one before. */
interface Path {
  steps: Stage[];
  isFinished: boolean;
  /** How many faults the checks found in it. */
  faults: number;
}

export const tree: Strategy = {
  id: 'tree',
  label: 'Tree',
  description:
    'Tries several next steps at a time, and follows those that checks and critic favour.',
  uses: ['samples'],
  async reflect(session, draft) {
    if (!fullText(draft).trim()) {
      return { kind: 'unreflected', reason: 'The draft has no step to search from.' };
    }
    const { own, rivals } = await searchSteps(session, draft);
    const rival = rivals.find(({ steps }) => isComplete(steps.at(-1)!));
    const advantage = rival && advantageOf(rival, own);
    const { steps } = advantage ? rival : own;
    const answer = session.adopt('revise', steps.at(-1)!, steps.flatMap(fullTokens));
    session.accept(answer);
    await session.findingsIn(answer);

    const count = session.trace.stages.filter(({ stage }) => stage === 'step').length;
    const searched = `The search tried ${count} steps.`;
    return advantage
      ? { kind: 'revised', reason: `${searched} ${advantage}` }
      : { kind: 'kept', reason: `${searched} No path was clearly better than the draft's.` };
  },
};

function advantageOf(rival: Path, own: Path): string | null {
  if (rival.faults < own.faults) return 'Another path has fewer faults than the draft.';
  const [theirs, ours] = [scoreOf(rival), scoreOf(own)];
  if (rival.faults > own.faults || theirs - ours < CLEAR_MARGIN) return null;
  return `The critic rated another path ${theirs.toFixed(2)}, against the draft's ${ours.toFixed(2)}.`;
}

/** A path has the score of its last step, which was rated together with the steps before it. */
function scoreOf({ steps }: Path): number {
  return steps.at(-1)?.value ?? 0;
}

/**
 * Beam search. The draft's own path is always followed, and costs only its ratings. Returns that
 * path and the other finished ones, best first.
 */
async function searchSteps(session: Session, draft: Stage): Promise<{ own: Path; rivals: Path[] }> {
  const branches = Math.max(1, session.settings.samples - 1);
  const rivals: Path[] = [];
  let own: Path = { steps: [], isFinished: false, faults: 0 };
  let beam = [own];
  // Stages begin level by level in a fixed order, which fixes their ids and seeds.
  while (beam.length > 0 || !own.isFinished) {
    const followed = own.isFinished ? [] : [followDraft(session, draft, own)];
    const grown = await awaitAll(
      Array.from({ length: beam.length > 0 ? branches : 0 }, (_, index) => {
        const path = beam[index % beam.length];
        return extend(session, draft, path, index < beam.length && path !== own);
      }),
    );
    const level = await scoreDistinct(session, [...followed, ...grown]);
    own = followed[0] ?? own;
    rivals.push(
      ...level.filter((path) => path.isFinished && path !== own && textOfPath(path).trim()),
    );
    const alive = level.filter((path) => !path.isFinished && path.faults === 0);
    beam = alive.sort(bestFirst).slice(0, BEAM_WIDTH);
  }
  return { own, rivals: rivals.sort(bestFirst) };
}

function followDraft(session: Session, draft: Stage, { steps }: Path): Path {
  const tokens = fullTokens(draft);
  const spans = stepsOf(tokens, STEP_ENDS);
  const { from, to } = spans[steps.length];
  const isFinished = steps.length + 1 === Math.min(spans.length, MAX_STEPS);
  const source: Stage = isFinished ? draft : { ...draft, endReason: 'stop-string' };
  const own = tokens.slice(from, isFinished ? undefined : to);
  const step = session.adopt('step', source, own, steps.at(-1) ?? draft);
  return { steps: [...steps, step], isFinished, faults: 0 };
}

async function extend(session: Session, root: Stage, path: Path, isGreedy: boolean): Promise<Path> {
  const { generator, settings } = session;
  const { steps } = path;
  const isLast = steps.length + 1 === MAX_STEPS;
  const step = await session.generate({
    stage: 'step',
    parent: steps.at(-1) ?? root,
    after: textOfPath(path),
    until: isLast ? undefined : STEP_END,
    // A base model's stops begin with the line break that the step before has already written.
    stop: steps.length > 0 ? generator.info.chatStops?.map((stop) => stop.trimStart()) : [],
    sampling: isGreedy ? GREEDY : DEFAULT_SAMPLING,
    maxTokens: Math.max(1, settings.maxTokens - steps.flatMap(fullTokens).length),
  });
  const goesOn = !isLast && step.endReason === 'stop-string' && step.text.endsWith(STEP_END);
  return { steps: [...steps, step], isFinished: !goesOn, faults: 0 };
}

/** A path that repeats an earlier one takes its score, and is dropped. */
async function scoreDistinct(session: Session, paths: Path[]): Promise<Path[]> {
  const texts = paths.map(textOfPath);
  const originals = texts.map((text) => paths[texts.indexOf(text)]);
  const distinct = [...new Set(originals)];
  await scorePaths(session, distinct);
  paths.forEach((path, index) => {
    const original = originals[index];
    if (path !== original) session.amend(path.steps.at(-1)!, { value: scoreOf(original) });
  });
  return distinct;
}

/**
 * A step with a fault scores 0, and the critic rates the rest. Until a path ends, only arithmetic
 * counts.
 */
async function scorePaths(session: Session, paths: Path[]): Promise<void> {
  const unflawed: Path[] = [];
  for (const path of paths) {
    const step = path.steps.at(-1)!;
    const findings = await session.findingsInText(textOfPath(path), step.endReason);
    const faults = findings.filter(({ check }) => path.isFinished || check === 'arithmetic');
    path.faults = faults.length;
    if (faults.length > 0) {
      session.note('check', step, faults.map(({ message }) => message).join('\n'));
      session.amend(step, { value: 0 });
    } else if (fullText(step).trim()) unflawed.push(path);
    else session.amend(step, { value: path.steps.at(-2)?.value ?? 0 });
  }
  await awaitAll(
    unflawed.map(async (path) => {
      const step = path.steps.at(-1)!;
      session.amend(step, { value: await rate(session, step, textOfPath(path)) });
    }),
  );
}

function textOfPath({ steps }: Path): string {
  return steps.map(fullText).join('');
}

function bestFirst(a: Path, b: Path): number {
  return a.faults - b.faults || scoreOf(b) - scoreOf(a);
}

/**
 * Uses the critic as a process reward model: its probability that `text`, which ends with `step`,
 * is right so far. The question comes last, so the prefix cache covers the earlier steps.
 */
async function rate(session: Session, step: Stage, text: string): Promise<number> {
  requireFeature(session.critic.info, 'logprobs', 'A tree search needs them to rate its steps.');
  const { tokens } = await session.generate({
    stage: 'rate',
    parent: step,
    model: session.critic,
    messages: session.followUp(text.trimEnd(), QUESTION),
    template: QUESTION,
    maxTokens: 1,
  });
  return chanceOfYes(tokens.at(0));
}
