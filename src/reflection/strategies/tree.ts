import { requireFeature } from '../../engine/external/openai/reference.ts';
import { GREEDY } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import { DEFAULT_SAMPLING } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import { stepsOf } from '../text/tokens.ts';
import { chanceOfYes } from '../text/verdict.ts';
import { fullText, fullTokens, isWhole, type Stage } from '../trace.ts';
import { settled } from './remedies/attempts.ts';

const QUESTION = 'Is that correct so far? Answer yes or no.';

/**
 * The critic as a process reward model: how sure it is that `text`, which ends with `step`, is on
 * the right way. The question comes last, so the critic reads each step only once.
 */
export async function rate(session: Session, step: Stage, text: string): Promise<number> {
  requireFeature(session.critic.info, 'logprobs', 'A tree search needs them to rate its steps.');
  const { tokens } = await session.generate({
    stage: 'rate',
    parent: step,
    model: session.critic,
    messages: [
      ...session.messages,
      { role: 'assistant', content: text.trimEnd() },
      { role: 'user', content: QUESTION },
    ],
    template: QUESTION,
    maxTokens: 1,
  });
  return chanceOfYes(tokens.at(0));
}

const BEAM_WIDTH = 2;
/** The last step runs to the end of the answer, so a long one costs no more ratings. */
const MOST_STEPS = 4;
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

/** The last step's, which was scored with all that came before it. */
function valueOf({ steps }: Path): number {
  return steps.at(-1)?.value ?? 0;
}

/**
 * Beam search from `draft`, whose own steps are always followed and cost only their ratings.
 * Gives the draft's path, and the other finished ones, best first.
 */
async function searchSteps(session: Session, draft: Stage): Promise<{ own: Path; rivals: Path[] }> {
  const branches = Math.max(1, session.settings.samples - 1);
  const rivals: Path[] = [];
  let own: Path = { steps: [], isFinished: false, faults: 0 };
  let beam = [own];
  // Stages begin level by level in a fixed order, which fixes their ids and seeds.
  while (beam.length > 0 || !own.isFinished) {
    const followed = own.isFinished ? [] : [follow(session, draft, own)];
    const grown = await settled(
      Array.from({ length: beam.length > 0 ? branches : 0 }, (_, index) => {
        const path = beam[index % beam.length];
        return grow(session, draft, path, index < beam.length && path !== own);
      }),
    );
    const level = await scoreDistinct(session, [...followed, ...grown]);
    own = followed[0] ?? own;
    rivals.push(...level.filter((path) => path.isFinished && path !== own && textOn(path).trim()));
    const alive = level.filter((path) => !path.isFinished && path.faults === 0);
    beam = alive.sort(bestFirst).slice(0, BEAM_WIDTH);
  }
  return { own, rivals: rivals.sort(bestFirst) };
}

/** The draft's next step. */
function follow(session: Session, draft: Stage, { steps }: Path): Path {
  const tokens = fullTokens(draft);
  const spans = stepsOf(tokens, STEP_ENDS);
  const { from, to } = spans[steps.length];
  const isFinished = steps.length + 1 === Math.min(spans.length, MOST_STEPS);
  const source: Stage = isFinished ? draft : { ...draft, endReason: 'stop-string' };
  const own = tokens.slice(from, isFinished ? undefined : to);
  const step = session.adopt('step', source, own, steps.at(-1) ?? draft);
  return { steps: [...steps, step], isFinished, faults: 0 };
}

async function grow(session: Session, root: Stage, path: Path, isGreedy: boolean): Promise<Path> {
  const { generator: model, messages, settings } = session;
  const { steps } = path;
  const isLast = steps.length + 1 === MOST_STEPS;
  const step = await session.generate({
    stage: 'step',
    parent: steps.at(-1) ?? root,
    model,
    messages,
    template: '',
    after: textOn(path),
    until: isLast ? undefined : STEP_END,
    // A base model's stops begin with the line break that the step before has already written.
    stop: steps.length > 0 ? model.info.chatStops?.map((stop) => stop.trimStart()) : [],
    sampling: isGreedy ? GREEDY : DEFAULT_SAMPLING,
    maxTokens: Math.max(1, settings.maxTokens - steps.flatMap(fullTokens).length),
  });
  const goesOn = !isLast && step.endReason === 'stop-string' && step.text.endsWith(STEP_END);
  return { steps: [...steps, step], isFinished: !goesOn, faults: 0 };
}

/** A path that repeats an earlier one takes its value, and goes no further. */
async function scoreDistinct(session: Session, paths: Path[]): Promise<Path[]> {
  const texts = paths.map(textOn);
  const originals = texts.map((text) => paths[texts.indexOf(text)]);
  const distinct = [...new Set(originals)];
  await score(session, distinct);
  paths.forEach((path, index) => {
    const original = originals[index];
    if (path !== original) session.amend(path.steps.at(-1)!, { value: valueOf(original) });
  });
  return distinct;
}

/** A fault sinks a step; the critic rates the rest. An unfinished path answers only for its sums. */
async function score(session: Session, paths: Path[]): Promise<void> {
  const sound: Path[] = [];
  for (const path of paths) {
    const step = path.steps.at(-1)!;
    const findings = await session.faultsInText(textOn(path), step.endReason);
    const faults = findings.filter(({ check }) => path.isFinished || check === 'arithmetic');
    path.faults = faults.length;
    if (faults.length > 0) {
      session.note('check', step, faults.map(({ message }) => message).join('\n'));
      session.amend(step, { value: 0 });
    } else if (fullText(step).trim()) sound.push(path);
    else session.amend(step, { value: path.steps.at(-2)?.value ?? 0 });
  }
  await settled(
    sound.map(async (path) => {
      const step = path.steps.at(-1)!;
      session.amend(step, { value: await rate(session, step, textOn(path)) });
    }),
  );
}

function textOn({ steps }: Path): string {
  return steps.map(fullText).join('');
}

function bestFirst(a: Path, b: Path): number {
  return a.faults - b.faults || valueOf(b) - valueOf(a);
}

// A small critic's ratings are noisy, and a sampled path is on average worse than a greedy one.
const CLEAR_MARGIN = 0.1;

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
    const rival = rivals.find(({ steps }) => isWhole(steps.at(-1)!));
    const advantage = rival && advantageOf(rival, own);
    const { steps } = advantage ? rival : own;
    const answer = session.adopt('revise', steps.at(-1)!, steps.flatMap(fullTokens));
    session.accept(answer);
    await session.faultsIn(answer);

    const count = session.trace.stages.filter(({ stage }) => stage === 'step').length;
    const searched = `The search tried ${count} steps.`;
    return advantage
      ? { kind: 'revised', reason: `${searched} ${advantage}` }
      : { kind: 'kept', reason: `${searched} No path was clearly better than the draft's.` };
  },
};

function advantageOf(rival: Path, own: Path): string | null {
  if (rival.faults < own.faults) return 'Another path has fewer faults than the draft.';
  const [theirs, ours] = [valueOf(rival), valueOf(own)];
  if (rival.faults > own.faults || theirs - ours < CLEAR_MARGIN) return null;
  return `The critic rated another path ${theirs.toFixed(2)}, against the draft's ${ours.toFixed(2)}.`;
}
