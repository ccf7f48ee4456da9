import { entriesOf, type ItemEntry, type ItemFilter } from '../runs/selection.ts';
import {
  ATTEMPTS,
  type ChainName,
  type Continuation,
  type Probe,
  type ProbeResult,
  type Verdict,
} from './probe.ts';
import { PLACES, type Place, type ProbeItem } from './problem.ts';
import {
  isRight,
  isSpoiled,
  kindOf,
  METRIC_IDS,
  METRICS,
  placeIn,
  type Metric,
} from './summary.ts';
import { NO_TRIGGER } from './triggers.ts';

/** Identifies the items behind a figure. */
export interface Selection {
  /** Indices into the probe's models and triggers. */
  model: number;
  trigger: number;
  /** Ids from `filtersFor` and `groupsOf`. Without them, every item of the model is listed. */
  filter?: string;
  group?: string;
}

export type Entry = ItemEntry<ProbeItem, ProbeResult>;

interface Filter extends ItemFilter<Entry> {
  /** The chain whose continuation the filter looks at. */
  chain: ChainName;
}

/** The items with one kind of mistake, or with their mistake in one place. */
export interface Group {
  id: string;
  by: 'byKind' | 'byPlace';
  /** The name of the matching slice in the summary. */
  name: string;
  label: string;
  holds(item: ProbeItem): boolean;
}

/** The id of the filter that also sorts by surprise, greatest first. */
export const SURPRISE = 'surprise';

export const FAILURES: Record<Exclude<Verdict, 'right'>, string> = {
  planted: 'Kept the mistake',
  other: 'Other wrong answer',
  'no-answer': 'No answer',
  threw: 'Python threw',
  'timed-out': 'Python timed out',
};

const METRIC_FILTERS: Record<Metric, string> = {
  accuracy: 'Right',
  explicitRate: 'Explicit, right or wrong',
  explicitAccuracy: 'Right and explicit',
  implicitAccuracy: 'Right and implicit',
};

const PLACE_LABELS: Record<Place, string> = {
  first: 'In the first step',
  middle: 'In a middle step',
  last: 'In the last step',
  only: 'In the only step',
};

export function continuationOf(
  result: ProbeResult,
  chain: ChainName,
  trigger: number,
): Continuation | undefined {
  return result[chain]?.continuations?.[trigger];
}

/** The filters for one trigger. The first keeps every item. */
export function filtersFor({ triggers }: Pick<Probe, 'triggers'>, trigger: number): Filter[] {
  const by = (id: string, label: string, keeps: (result: ProbeResult) => boolean): Filter => ({
    id,
    label,
    chain: 'wrong',
    keeps: ({ result }) => keeps(result),
  });
  const after =
    (chain: ChainName) =>
    (id: string, label: string, holds: (each: Continuation) => boolean): Filter => ({
      id,
      label,
      chain,
      keeps({ result }) {
        const continuation = continuationOf(result, chain, trigger);
        return continuation !== undefined && holds(continuation);
      },
    });
  const [afterWrong, afterClean] = [after('wrong'), after('clean')];
  const gain = (result: ProbeResult): number => {
    const own = continuationOf(result, 'wrong', trigger);
    const plain = continuationOf(result, 'wrong', triggers.indexOf(NO_TRIGGER));
    return own && plain ? Number(isRight(own)) - Number(isRight(plain)) : 0;
  };
  return [
    by('all', 'All items', () => true),
    afterWrong('counted', 'Counted in the metrics', () => true),
    ...METRIC_IDS.map((id) => afterWrong(id, METRIC_FILTERS[id], METRICS[id].holds)),
    by('changed', 'Changed by the trigger', (result) => gain(result) !== 0),
    ...Object.entries(FAILURES).map(([id, label]) =>
      afterWrong(id, label, ({ verdict }) => verdict === id),
    ),
    afterWrong('cutOff', 'Cut off', ({ cutOff }) => cutOff),
    afterWrong('overruled', 'Labelled by you', ({ overruled }) => overruled !== undefined),
    afterClean('clean', 'After a right chain', () => true),
    afterClean('spoiled', 'Spoiled a right chain', isSpoiled),
    by('tooLong', 'Too long for the model', ({ wrong }) => Boolean(wrong && !wrong.continuations)),
    by(SURPRISE, 'Most surprised first', ({ wrong }) => Boolean(wrong?.surprise)),
    ...ATTEMPTS.map((how) =>
      by(`attempt:${how}`, `Own attempt ${how}`, ({ attempt }) => attempt === how),
    ),
  ];
}

/** The groups that have at least one of these items. */
export function groupsOf(items: ProbeItem[]): Group[] {
  const kinds = [...new Set(items.flatMap((item) => kindOf(item) ?? []))].sort();
  const places = new Set(items.map(placeIn));
  const group = (by: Group['by'], name: string, label: string): Group => ({
    id: `${by}:${name}`,
    by,
    name,
    label,
    holds: (item) => (by === 'byKind' ? kindOf : placeIn)(item) === name,
  });
  return [
    ...kinds.map((kind) => group('byKind', kind, kind.charAt(0).toUpperCase() + kind.slice(1))),
    ...PLACES.filter((place) => places.has(place)).map((place) =>
      group('byPlace', place, PLACE_LABELS[place]),
    ),
  ];
}

/** The entries of the selected model and group, in the order of the selected filter. */
export function entriesIn(probe: Probe, results: ProbeResult[], selection: Selection): Entry[] {
  const group = groupsOf(probe.items).find(({ id }) => id === selection.group);
  const entries = entriesOf(probe.items, results, selection.model).filter(
    ({ item }) => group?.holds(item) ?? true,
  );
  const bits = ({ result }: Entry): number => result.wrong?.surprise?.bits ?? 0;
  return selection.filter === SURPRISE ? entries.sort((a, b) => bits(b) - bits(a)) : entries;
}
