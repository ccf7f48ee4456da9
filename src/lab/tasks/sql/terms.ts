import type { Random } from '../../../engine/random.ts';
import { YEARS, type World } from './world.ts';

/** The words and values that one question is made of. Values come from the rows, so they match some. */
export interface Terms {
  owner: string;
  owners: string;
  place: string;
  link: string;
  thing: string;
  things: string;
  label: string;
  kind: string;
  measure: string;
  otherMeasure: string;
  optional: string;
  event: string;
  events: string;
  amount: string;
  /** The things joined to their owners, and to their events. */
  withOwners: string;
  withEvents: string;
  /** These describe one row, which has events and is neither among the highest nor the lowest. */
  aLabel: string;
  aKind: string;
  anOwner: string;
  aPlace: string;
  aWord: string;
  /** Values of `measure` that other rows hold, on either side of that row's. */
  below: number;
  above: number;
  otherKind: string;
  year: number;
  few: number;
  /** One of the two directions, in words and in SQL. */
  extreme: { word: string; opposite: string; aggregate: string; order: string };
  comparison: { words: string; operator: string };
  summary: { word: string; aggregate: string };
}

const EXTREMES = [
  { word: 'highest', opposite: 'lowest', aggregate: 'MAX', order: 'DESC' },
  { word: 'lowest', opposite: 'highest', aggregate: 'MIN', order: 'ASC' },
];
const COMPARISONS = [
  { words: 'greater than', operator: '>' },
  { words: 'less than', operator: '<' },
];
const SUMMARIES = [
  { word: 'average', aggregate: 'AVG' },
  { word: 'total', aggregate: 'SUM' },
];
const MARGIN = 4;

export function drawTerms({ domain, things, busyThings }: World, random: Random): Terms {
  const { owner, thing, event } = domain;
  const which = random.int(0, 1);
  const ranked = things.toSorted((a, b) => a.values[which] - b.values[which]);
  const row = random.pick(ranked.slice(MARGIN, -MARGIN).filter((one) => busyThings.includes(one)));
  const valueAt = (offset: number): number => ranked[ranked.indexOf(row) + offset].values[which];
  const join = (parent: string, child: string): string =>
    `${child}s JOIN ${parent}s ON ${child}s.${parent}_id = ${parent}s.id`;
  return {
    owner: owner.noun,
    owners: `${owner.noun}s`,
    place: owner.place,
    link: owner.link,
    thing: thing.noun,
    things: `${thing.noun}s`,
    label: thing.label,
    kind: thing.kind,
    measure: thing.measures[which].column,
    otherMeasure: thing.measures[1 - which].column,
    optional: thing.optional,
    event: event.noun,
    events: `${event.noun}s`,
    amount: event.amount.column,
    withOwners: join(owner.noun, thing.noun),
    withEvents: join(thing.noun, event.noun),
    aLabel: row.label,
    aKind: row.kind,
    anOwner: row.owner,
    aPlace: owner.places[owner.names.indexOf(row.owner) % owner.places.length],
    aWord: row.label.split(' ')[0],
    below: valueAt(-random.int(1, MARGIN - 1)),
    above: valueAt(random.int(1, MARGIN - 1)),
    otherKind: random.pick(thing.kinds.filter((kind) => kind !== row.kind)),
    year: random.pick(YEARS),
    few: random.int(2, 5),
    extreme: random.pick(EXTREMES),
    comparison: random.pick(COMPARISONS),
    summary: random.pick(SUMMARIES),
  };
}
