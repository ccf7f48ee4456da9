import { formatCount } from '../../ui/format.ts';
import { percent, seconds, targetText } from '../runs/labels.ts';
import { creditOf, type ArmResult } from './experiment.ts';
import {
  isRightAfter,
  transitionIn,
  type ArmSummary,
  type Attempt,
  type Transition,
} from './summary.ts';

/** The items behind a number. */
export interface Selection {
  /** An index into the summary's arms. */
  arm: number;
  /** Ids from `filtersFor` and `ordersFor`. Without them, all items come as they were asked. */
  filter?: string;
  order?: string;
}

interface Filter {
  id: string;
  label: string;
  keeps(attempt: Attempt): boolean;
}

/** Largest first. */
interface Order {
  id: string;
  label: string;
  figure(attempt: Attempt): number;
  format(figure: number): string;
}

const MOVES: Record<Transition, string> = {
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

/** Those that make sense for this arm; the first keeps everything. */
export function filtersFor(arm: ArmSummary, graded: boolean): Filter[] {
  const gain = ({ outcome, result }: Attempt): number =>
    creditOf(outcome.score) - creditOf(result.arms[0].score);
  const by = (id: string, label: string, keeps: Filter['keeps']): Filter => ({ id, label, keeps });
  const marks = [
    by('right', 'Right', ({ outcome }) => outcome.score.correct === true),
    by('wrong', 'Wrong', ({ outcome }) => outcome.score.correct === false),
  ];
  const changes = [
    by('changed', graded ? 'Better or worse' : 'Fixes and breaks', (each) => gain(each) !== 0),
    by('fixes', graded ? 'Better than the draft' : 'Fixes', (each) => gain(each) > 0),
    by('breaks', graded ? 'Worse than the draft' : 'Breaks', (each) => gain(each) < 0),
  ];
  const causes = [
    by('check', 'Failed a check', ({ outcome }) => outcome.gate?.cause === 'check'),
    by('doubt', 'Above the threshold', ({ outcome }) => outcome.gate?.cause === 'doubt'),
  ];
  const moves = arm.flows.flatMap((_, index) =>
    Object.entries(MOVES).map(([move, words]) =>
      by(
        moveFilter(index + 1, move),
        `Round ${index + 1}: ${words}`,
        ({ outcome }) => transitionIn(index + 1, outcome) === move,
      ),
    ),
  );
  const rounds = arm.flows.length > 0 ? [...Array(arm.flows.length + 1).keys()] : [];
  const standings = rounds.flatMap((round) =>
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
    ...(graded ? [] : marks),
    ...(arm.comparison ? changes : []),
    by('reflected', 'Reflected', ({ outcome }) => outcome.reflected),
    ...(arm.byCause ? causes : []),
    by('consulted', 'The critic ran', ({ outcome }) => outcome.consulted === true),
    by('cutOff', 'Cut off', ({ outcome }) => outcome.cutOff),
    by('faults', 'Too long for the model', ({ outcome }) => outcome.fault !== null),
    ...moves,
    ...standings,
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
      (n) => `${formatCount(n)} tokens`,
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

export function select(
  attempts: Attempt[],
  filter: Filter,
  order: Order | undefined,
  search: string,
): Attempt[] {
  const sought = search.trim().toLowerCase();
  const mentions = ({ item, outcome }: Attempt): boolean =>
    [item.input, targetText(item), outcome.answer].some((text) =>
      text.toLowerCase().includes(sought),
    );
  const kept = attempts.filter((each) => filter.keeps(each) && (!sought || mentions(each)));
  return order ? kept.sort((a, b) => order.figure(b) - order.figure(a)) : kept;
}
