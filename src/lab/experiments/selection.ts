import { plural } from '../../reflection/text/words.ts';
import { percent, seconds } from '../runs/labels.ts';
import type { ItemFilter } from '../runs/selection.ts';
import { gainOf, type ArmResult, type Attempt } from './experiment.ts';
import { isRightAfter, transitionIn, type ArmSummary, type Transition } from './summary.ts';

/** Identifies the items behind a figure. */
export interface Selection {
  /** An index into the summary's arms. */
  arm: number;
  /** Ids from `filtersFor` and `ordersFor`. Without them, every item is listed in plan order. */
  filter?: string;
  order?: string;
}

type Filter = ItemFilter<Attempt>;

/** A sort order of the items dialog. The largest figure comes first. */
interface Order {
  id: string;
  label: string;
  figure(attempt: Attempt): number;
  format(figure: number): string;
}

const TRANSITION_LABELS: Record<Transition, string> = {
  fixed: 'wrong to right',
  broken: 'right to wrong',
  stayedRight: 'stayed right',
  stayedWrong: 'stayed wrong',
};

export function moveFilter(round: number | string, transition: string): string {
  return `${round}:${transition}`;
}

export function metricOrder(name: string): string {
  return `metric:${name}`;
}

/** The filters that apply to this arm. The first keeps every item. */
export function filtersFor(arm: ArmSummary, graded: boolean): Filter[] {
  const by = (id: string, label: string, keeps: Filter['keeps']): Filter => ({ id, label, keeps });
  const grades = [
    by('right', 'Right', ({ outcome }) => outcome.score.correct === true),
    by('wrong', 'Wrong', ({ outcome }) => outcome.score.correct === false),
  ];
  const changes = [
    by('changed', graded ? 'Better or worse' : 'Fixes and breaks', (each) => gainOf(each) !== 0),
    by('fixes', graded ? 'Better than the draft' : 'Fixes', (each) => gainOf(each) > 0),
    by('breaks', graded ? 'Worse than the draft' : 'Breaks', (each) => gainOf(each) < 0),
  ];
  const causes = [
    by('check', 'Failed a check', ({ outcome }) => outcome.gate?.cause === 'check'),
    by('doubt', 'Above the threshold', ({ outcome }) => outcome.gate?.cause === 'doubt'),
  ];
  const transitions = arm.flows.flatMap((_, index) =>
    Object.entries(TRANSITION_LABELS).map(([move, words]) =>
      by(
        moveFilter(index + 1, move),
        `Round ${index + 1}: ${words}`,
        ({ outcome }) => transitionIn(index + 1, outcome) === move,
      ),
    ),
  );
  const rounds = arm.flows.length > 0 ? [...Array(arm.flows.length + 1).keys()] : [];
  const states = rounds.flatMap((round) =>
    ['right', 'wrong'].map((side) =>
      by(
        moveFilter(round, side),
        `${round === 0 ? 'Draft' : `After round ${round}`}: ${side}`,
        ({ outcome }) => isRightAfter(round, outcome) === (side === 'right'),
      ),
    ),
  );
  return [
    by('all', 'All items', () => true),
    ...(graded ? [] : grades),
    ...(arm.comparison ? changes : []),
    by('reflected', 'Reflected', ({ outcome }) => outcome.reflected),
    ...(arm.byCause ? causes : []),
    by('consulted', 'The critic ran', ({ outcome }) => outcome.consulted === true),
    by('cutOff', 'Cut off', ({ outcome }) => outcome.cutOff),
    by('faults', 'Too long for the model', ({ outcome }) => outcome.fault !== null),
    ...transitions,
    ...states,
  ];
}

export function ordersFor({ metrics }: ArmSummary): Order[] {
  const by = (
    id: string,
    label: string,
    read: (outcome: ArmResult) => number,
    format: Order['format'],
  ): Order => ({ id, label, figure: ({ outcome }) => read(outcome), format });
  const cacheShare = ({ cachedTokens, computedTokens }: ArmResult): number =>
    cachedTokens && cachedTokens / (cachedTokens + computedTokens);
  return [
    by('score', 'Highest score', ({ score }) => score.value, percent),
    by(
      'cost',
      'Most tokens',
      (each) => each.computedTokens,
      (n) => plural(n, 'token'),
    ),
    by('time', 'Slowest', ({ latencyMs }) => latencyMs, seconds),
    by('cache', 'Most cached', cacheShare, (share) => `${percent(share)} cached`),
    {
      id: 'doubt',
      label: 'Most doubt in the draft',
      figure: ({ result }) => result.gateScore ?? 0,
      format: (bits) => `${bits.toFixed(1)} bits`,
    },
    ...Object.keys(metrics).map((name) =>
      by(metricOrder(name), `Highest ${name}`, ({ score }) => score.metrics?.[name] ?? 0, percent),
    ),
  ];
}

export function sortAttempts(attempts: Attempt[], order: Order | undefined): Attempt[] {
  return order ? attempts.toSorted((a, b) => order.figure(b) - order.figure(a)) : attempts;
}
