// A probe's results in words: the finding, and the method that produced it.
import { plural } from '../../reflection/text/words.ts';
import { describeWeights, itemCount, percent, range, signedPoints } from '../runs/labels.ts';
import { titleOf } from '../runs/run.ts';
import { where } from '../runs/selection.ts';
import type { Probe, ProbeResult } from './probe.ts';
import { PROTOCOLS, stopsOf } from './protocols.ts';
import { scorerOf } from './scoring.ts';
import { shortModelLabels, type ProbeArm, type ProbeSummary } from './summary.ts';
import { ANSWER_NOW, AS_RELEASED, NO_TRIGGER, triggerLabels, triggerText } from './triggers.ts';

/** What a probe showed, in plain words. */
export interface Finding {
  kind: 'empty' | 'never-right' | 'no-baseline' | 'helped' | 'unclear';
  sentence: string;
  /** The caveats that go with the sentence. */
  notes: string[];
  /** The index of the arm that the sentence is about. */
  arm: number;
}

type Subject = Pick<Probe, 'models' | 'triggers' | 'maxTokens'>;

const ALPHA = 0.05;
const MANY_CUT_OFF = 0.25;
const OPENINGS = new Map([
  [NO_TRIGGER, 'With no trigger,'],
  [ANSWER_NOW, 'Merely asked for the answer,'],
  [AS_RELEASED, 'After the released trigger,'],
]);

export function findingOf(probe: Subject, summary: ProbeSummary): Finding {
  const counted = summary.arms.filter(({ n }) => n > 0);
  if (counted.length === 0)
    return { kind: 'empty', sentence: whyEmpty(summary), notes: [], arm: 0 };

  const subject = (arm: ProbeArm): string => subjectOf(probe, arm);
  // A p-value is already corrected for the triggers of its model, but not for the other models.
  const isClear = ({ gain }: ProbeArm, sign: number): boolean =>
    gain !== null &&
    gain.pValue * probe.models.length < ALPHA &&
    Math.min(sign * gain.interval.low, sign * gain.interval.high) > 0;
  const reflectionArms = counted.filter(
    ({ trigger }) => ![NO_TRIGGER, ANSWER_NOW].includes(trigger),
  );
  const ranked = (reflectionArms.length > 0 ? reflectionArms : counted).toSorted(
    (a, b) => gainForRanking(b) - gainForRanking(a) || b.accuracy - a.accuracy,
  );
  const best = ranked.find((arm) => isClear(arm, 1)) ?? ranked[0];
  const siblingArm = (trigger: string): ProbeArm | undefined =>
    counted.find((arm) => arm.modelIndex === best.modelIndex && arm.trigger === trigger);
  const helped = isClear(best, 1);
  const control = siblingArm(ANSWER_NOW);
  const harmful = ranked.findLast((arm) => isClear(arm, -1));

  const notes = [
    `${subject(best)} reflected explicitly on ${percent(best.explicitRate)} of the items (95% interval ${range(best.intervals.explicitRate, percent)}).`,
  ];
  if (best.clean) {
    const { spoiled, n, interval } = best.clean;
    notes[0] += ` It spoiled ${percent(spoiled)} of ${plural(n, 'right chain')} (${range(interval, percent)}).`;
  }
  if (control && control !== best && control.accuracy > 0) {
    const asks = `${subject(control)} was right on ${percent(control.accuracy)}`;
    const isAsGood = control.intervals.accuracy.high >= best.accuracy;
    notes.push(
      `${asks}${helped && isAsGood ? ', so the gain need not come from reflection' : ''}.`,
    );
  }
  if (harmful) notes.push(`${subject(harmful)} did clearly worse ${gainText(harmful)}.`);
  notes.push(...cutOffNotes(probe, counted));

  const about = { notes, arm: summary.arms.indexOf(best) };
  if (counted.every(({ accuracy }) => accuracy === 0)) {
    const who = probe.models.length > 1 ? 'No model reached' : 'The model never reached';
    const sentence = `${who} the right answer after a wrong chain. On ${itemCount(best.n)}, that still allows a true rate of up to ${percent(best.intervals.accuracy.high)}.`;
    return { kind: 'never-right', sentence, ...about };
  }
  const reached = `${subject(best)} reached the right answer on ${percent(best.accuracy)} of ${itemCount(best.n)}`;
  if (!best.gain) {
    const sentence = `${reached} (95% interval ${range(best.intervals.accuracy, percent)}). What a trigger adds shows only beside a run with none.`;
    return { kind: 'no-baseline', sentence, ...about };
  }
  const evidence = `${reached}, against ${percent(siblingArm(NO_TRIGGER)!.accuracy)} with no trigger ${gainText(best)}.`;
  return helped
    ? { kind: 'helped', sentence: `The trigger helped. ${evidence}`, ...about }
    : { kind: 'unclear', sentence: `This run shows no clear gain. ${evidence}`, ...about };
}

/** Returns the start of a sentence about an arm, up to its verb. */
function subjectOf({ models, triggers }: Subject, { modelIndex, trigger }: ProbeArm): string {
  const model = models.length > 1 ? shortModelLabels(models)[modelIndex] : 'the model';
  const label = triggerLabels(triggers)[triggers.indexOf(trigger)];
  return `${OPENINGS.get(trigger) ?? `After ${label}`} ${model}`;
}

/** An arm with no baseline ranks below every real gain, which is at least -1. */
function gainForRanking({ gain }: ProbeArm): number {
  return gain?.difference ?? -2;
}

function gainText({ gain }: ProbeArm): string {
  const { difference, interval } = gain!;
  return `(${signedPoints(difference)} points, 95% interval ${range(interval, signedPoints)})`;
}

function cutOffNotes({ maxTokens }: Subject, arms: ProbeArm[]): string[] {
  const total = (count: 'cutOff' | 'n'): number =>
    arms.reduce((sum, arm) => sum + arm[count] + (arm.clean?.[count] ?? 0), 0);
  const share = total('cutOff') / total('n');
  return where(
    share >= MANY_CUT_OFF,
    `${Math.round(share * 100)}% of the continuations were cut off, and marked on what they held by then. More than ${maxTokens} new tokens may give other figures.`,
  );
}

function whyEmpty({ models }: ProbeSummary): string {
  if (models.every(({ done }) => done === 0)) return 'There is no item to count.';
  if (models.some(({ tooLong }) => tooLong > 0)) {
    return 'No wrong chain has fitted the model’s window, so there is nothing to count. Choose shorter items, or a model with a longer window.';
  }
  return 'No attempt has ended in a wrong answer, so there is no mistake to reflect on. If they were right, try a harder level; if they came to no answer, an easier one.';
}

/** Lists what ran and how each figure was made, as terms with their explanations. */
export function methodOf(probe: Probe, results: ProbeResult[]): [string, string][] {
  const { source, items, triggers, maxTokens, seed } = probe;
  const protocol = PROTOCOLS[probe.protocol];
  const { temperature, topP } = protocol.sampling;
  const origin = source.kind === 'task' ? 'made by the generator' : 'drawn from';
  const decoding =
    temperature === 0 ? 'Greedy' : `Sampled at temperature ${temperature} and top-p ${topP}`;
  const stops =
    stopsOf(probe.mode, protocol)
      .map((stop) => JSON.stringify(stop))
      .join(', ') || 'none';
  const critics = describeWeights(results.flatMap(({ critic }) => critic ?? []));
  return [
    ['Problems', `${itemCount(items.length)} ${origin} ${titleOf(probe)}, with the seed ${seed}.`],
    [
      'Reflection',
      probe.reflection === 'self'
        ? 'Self-reflection: each wrong chain is the model’s own finished attempt.'
        : 'Situational: each wrong chain comes with its problem.',
    ],
    ['Models', describeWeights(results.map(({ generator }) => generator))],
    [
      'Prompt',
      probe.mode !== 'chat'
        ? `Raw text, with no chat template${probe.mode === 'trimmed' ? ', ended at a loop' : ''}. Stop strings: ${stops}.`
        : 'The model’s chat template, with the chain as the start of its own turn.',
    ],
    [
      'Triggers',
      triggerLabels(triggers)
        .map((label, at) => `${label}: ${JSON.stringify(triggerText(triggers[at], protocol))}`)
        .join('\n'),
    ],
    [
      'Decoding',
      `${decoding}, for up to ${maxTokens} new tokens. The published limit is ${protocol.maxTokens}.`,
    ],
    ['Score', `Scored by ${scorerOf(probe).scoring}.`],
    [
      'Explicit',
      `${probe.critic ? 'Judged by the critic (by the classifier if the critic gave no verdict)' : 'Labelled by the classifier'}, except where you overruled it.\n${critics}`,
    ],
    [
      'Intervals',
      'Wilson’s 95% interval for each share, widened where items share a pattern or a question. A gain has a paired bootstrap of those patterns, and the exact McNemar test with Holm’s correction.',
    ],
    [
      'Finding',
      'A gain counts as clear only if its interval leaves out zero, and its p is below 0.05 divided by the number of models.',
    ],
    ['Version', `Second Thought ${probe.appVersion}`],
  ];
}
