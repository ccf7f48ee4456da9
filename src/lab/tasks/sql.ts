import { createRandom, deriveSeed, type Random } from '../../engine/random.ts';
import { drawItems, type Pattern } from './patterns.ts';
import { populate, DOMAINS, YEARS, type PopulatedDomain } from './sql-databases.ts';
import type { Task } from './task.ts';

/** The words and values of one question. The values come from the rows, so a query finds some. */
interface Terms {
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
/** The chosen row is at least this many places from the highest and the lowest. */
const MARGIN = 4;

function drawTerms({ domain, things, thingsWithEvents }: PopulatedDomain, random: Random): Terms {
  const { owner, thing, event } = domain;
  const which = random.int(0, 1);
  const ranked = things.toSorted((a, b) => a.values[which] - b.values[which]);
  const row = random.pick(
    ranked.slice(MARGIN, -MARGIN).filter((one) => thingsWithEvents.includes(one)),
  );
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

type Patterns = Record<string, (terms: Terms) => [question: string, query: string]>;

const ONE_CLAUSE: Patterns = {
  'one-column': (t) => [
    `List the ${t.measure} of every ${t.thing}.`,
    `SELECT ${t.measure} FROM ${t.things}`,
  ],
  'two-columns': (t) => [
    `Show the ${t.label} and ${t.measure} of all ${t.things}.`,
    `SELECT ${t.label}, ${t.measure} FROM ${t.things}`,
  ],
  'count-rows': (t) => {
    const table = [t.owners, t.things, t.events][t.few % 3];
    return [`How many ${table} are there?`, `SELECT COUNT(*) FROM ${table}`];
  },
  'equal-text': (t) => [
    `List the ${t.label} of each ${t.thing} whose ${t.kind} is '${t.aKind}'.`,
    `SELECT ${t.label} FROM ${t.things} WHERE ${t.kind} = '${t.aKind}'`,
  ],
  'compare-number': (t) => [
    `Give the ${t.label} of all ${t.things} with ${t.measure} ${t.comparison.words} ${t.above}.`,
    `SELECT ${t.label} FROM ${t.things} WHERE ${t.measure} ${t.comparison.operator} ${t.above}`,
  ],
  'look-up': (t) => [
    `What is the ${t.measure} of the ${t.thing} whose ${t.label} is '${t.aLabel}'?`,
    `SELECT ${t.measure} FROM ${t.things} WHERE ${t.label} = '${t.aLabel}'`,
  ],
  'extreme-value': (t) => [
    `What is the ${t.extreme.word} ${t.measure} among all ${t.things}?`,
    `SELECT ${t.extreme.aggregate}(${t.measure}) FROM ${t.things}`,
  ],
  'sum-or-average': (t) => [
    `What is the ${t.summary.word} ${t.measure} of all ${t.things}?`,
    `SELECT ${t.summary.aggregate}(${t.measure}) FROM ${t.things}`,
  ],
  'distinct-values': (t) => {
    const [column, table] = t.few % 2 === 0 ? [t.kind, t.things] : [t.place, t.owners];
    return [
      `List the distinct ${column} values of the ${table}.`,
      `SELECT DISTINCT ${column} FROM ${table}`,
    ];
  },
  'count-matching': (t) => [
    `How many ${t.things} have the ${t.kind} '${t.aKind}'?`,
    `SELECT COUNT(*) FROM ${t.things} WHERE ${t.kind} = '${t.aKind}'`,
  ],
};

const SEVERAL_CLAUSES: Patterns = {
  'sort-rows': (t) => [
    `List the ${t.label} of every ${t.thing}, from the ${t.extreme.word} ${t.measure} to the ${t.extreme.opposite}.`,
    `SELECT ${t.label} FROM ${t.things} ORDER BY ${t.measure} ${t.extreme.order}`,
  ],
  'top-few': (t) => [
    `Which ${t.few} ${t.things} have the ${t.extreme.word} ${t.measure}? Give each ${t.label}, ${t.extreme.word} first.`,
    `SELECT ${t.label} FROM ${t.things} ORDER BY ${t.measure} ${t.extreme.order} LIMIT ${t.few}`,
  ],
  'both-conditions': (t) => [
    `Find the ${t.label} of each ${t.thing} whose ${t.kind} is '${t.aKind}' and whose ${t.measure} is above ${t.below}.`,
    `SELECT ${t.label} FROM ${t.things} WHERE ${t.kind} = '${t.aKind}' AND ${t.measure} > ${t.below}`,
  ],
  'neither-value': (t) => [
    `Give the ${t.label} of each ${t.thing} whose ${t.kind} is neither '${t.aKind}' nor '${t.otherKind}'.`,
    `SELECT ${t.label} FROM ${t.things} WHERE ${t.kind} NOT IN ('${t.aKind}', '${t.otherKind}')`,
  ],
  'within-range': (t) => [
    `Which ${t.things} have their ${t.measure} between ${t.below} and ${t.above}, inclusive? Give each ${t.label}.`,
    `SELECT ${t.label} FROM ${t.things} WHERE ${t.measure} BETWEEN ${t.below} AND ${t.above}`,
  ],
  'text-prefix': (t) => [
    `Show the ${t.label} and ${t.kind} of the ${t.things} whose ${t.label} starts with '${t.aWord}'.`,
    `SELECT ${t.label}, ${t.kind} FROM ${t.things} WHERE ${t.label} LIKE '${t.aWord}%'`,
  ],
  'missing-value': (t) => [
    `Some ${t.things} have no ${t.optional} recorded. Give the ${t.label} and ${t.measure} of each.`,
    `SELECT ${t.label}, ${t.measure} FROM ${t.things} WHERE ${t.optional} IS NULL`,
  ],
  'count-groups': (t) => {
    const [column, table] = t.few % 2 === 0 ? [t.kind, t.things] : [t.place, t.owners];
    return [
      `For each ${column}, show the ${column} and the number of ${table}.`,
      `SELECT ${column}, COUNT(*) FROM ${table} GROUP BY ${column}`,
    ];
  },
  'summarise-groups': (t) => [
    `Show each ${t.kind} with the ${t.summary.word} ${t.measure} of its ${t.things}.`,
    `SELECT ${t.kind}, ${t.summary.aggregate}(${t.measure}) FROM ${t.things} GROUP BY ${t.kind}`,
  ],
  'join-and-filter': (t) => [
    `List the ${t.label} of each ${t.thing} ${t.link} the ${t.owner} named '${t.anOwner}'.`,
    `SELECT ${t.things}.${t.label} FROM ${t.withOwners} WHERE ${t.owners}.name = '${t.anOwner}'`,
  ],
  'within-year': (t) => [
    `What is the ${t.summary.word} ${t.amount} of the ${t.events} dated in ${t.year}? Dates are written YYYY-MM-DD.`,
    `SELECT ${t.summary.aggregate}(${t.amount}) FROM ${t.events} WHERE date LIKE '${t.year}-%'`,
  ],
};

const NESTED: Patterns = {
  'against-average': (t) => [
    `Give the ${t.label} of each ${t.thing} whose ${t.measure} is ${t.comparison.words} the average over all ${t.things}.`,
    `SELECT ${t.label} FROM ${t.things} WHERE ${t.measure} ${t.comparison.operator} (SELECT AVG(${t.measure}) FROM ${t.things})`,
  ],
  'against-one-row': (t) => [
    `How many ${t.things} have their ${t.measure} ${t.comparison.words} that of '${t.aLabel}'?`,
    `SELECT COUNT(*) FROM ${t.things} WHERE ${t.measure} ${t.comparison.operator} (SELECT ${t.measure} FROM ${t.things} WHERE ${t.label} = '${t.aLabel}')`,
  ],
  'large-groups': (t) => [
    `Name the ${t.owners} that have more than ${t.few} ${t.things}.`,
    `SELECT ${t.owners}.name FROM ${t.withOwners} GROUP BY ${t.owners}.id HAVING COUNT(*) > ${t.few}`,
  ],
  'largest-group': (t) => [
    `Which ${t.thing} has the most ${t.events}? Give the ${t.label} and the ${t.measure}.`,
    `SELECT ${t.label}, ${t.measure} FROM ${t.withEvents} GROUP BY ${t.things}.id ORDER BY COUNT(*) DESC LIMIT 1`,
  ],
  'without-match': (t) => [
    `Show the ${t.label} and ${t.measure} of the ${t.things} that have no ${t.events}.`,
    `SELECT ${t.label}, ${t.measure} FROM ${t.things} WHERE id NOT IN (SELECT ${t.thing}_id FROM ${t.events})`,
  ],
  'count-with-zeros': (t) => [
    `For every ${t.owner}, give its name and its number of ${t.things} whose ${t.kind} is '${t.aKind}', even where that is 0.`,
    `SELECT o.name, COUNT(t.id) FROM ${t.owners} o LEFT JOIN ${t.things} t ON t.${t.owner}_id = o.id AND t.${t.kind} = '${t.aKind}' GROUP BY o.id`,
  ],
  'three-tables': (t) => [
    `What is the ${t.summary.word} ${t.amount} of the ${t.events} of ${t.things} whose ${t.owner} has the ${t.place} '${t.aPlace}'?`,
    `SELECT ${t.summary.aggregate}(${t.amount}) FROM ${t.withOwners} JOIN ${t.events} ON ${t.events}.${t.thing}_id = ${t.things}.id WHERE ${t.place} = '${t.aPlace}'`,
  ],
  'best-of-each-group': (t) => [
    `For each ${t.kind}, give the ${t.kind} and the ${t.label} of the ${t.thing} with the ${t.extreme.word} ${t.measure}.`,
    `SELECT ${t.kind}, ${t.label} FROM ${t.things} a WHERE ${t.measure} = (SELECT ${t.extreme.aggregate}(${t.measure}) FROM ${t.things} b WHERE b.${t.kind} = a.${t.kind})`,
  ],
  'runner-up': (t) => [
    `What is the ${t.otherMeasure} of the ${t.thing} with the second ${t.extreme.word} ${t.measure}?`,
    `SELECT ${t.otherMeasure} FROM ${t.things} ORDER BY ${t.measure} ${t.extreme.order} LIMIT 1 OFFSET 1`,
  ],
  'same-owner': (t) => [
    `Give the ${t.label} of every other ${t.thing} that has the same ${t.owner} as '${t.aLabel}'.`,
    `SELECT a.${t.label} FROM ${t.things} a JOIN ${t.things} b ON a.${t.owner}_id = b.${t.owner}_id AND a.id <> b.id WHERE b.${t.label} = '${t.aLabel}'`,
  ],
  'set-difference': (t) => [
    `Name the ${t.owners} that have no ${t.thing} whose ${t.kind} is '${t.aKind}'.`,
    `SELECT name FROM ${t.owners} EXCEPT SELECT ${t.owners}.name FROM ${t.withOwners} WHERE ${t.kind} = '${t.aKind}'`,
  ],
  'latest-event': (t) => [
    `On what date was the most recent ${t.event} of the ${t.thing} '${t.aLabel}'?`,
    `SELECT MAX(date) FROM ${t.withEvents} WHERE ${t.label} = '${t.aLabel}'`,
  ],
};

/** The patterns of each level, easiest first. */
const QUERY_LEVELS: readonly Patterns[] = [ONE_CLAUSE, SEVERAL_CLAUSES, NESTED];

export const sqlTask: Task = {
  id: 'sql',
  label: 'SQL',
  description: 'Turn a question about a small database into a SQLite query.',
  provenance: 'A seeded generator fills six databases and asks model-written question patterns.',
  levels: [
    'One table and one condition or aggregate',
    'Sorting, grouping, several conditions or one join',
    'Subqueries, outer joins, set operations and three tables',
  ],
  scorer: 'sql',
  items(request) {
    const domains = DOMAINS.map((domain) =>
      populate(domain, createRandom(deriveSeed(request.seed, 'rows', domain.name))),
    );
    const items = drawItems(patternsOver(domains), request);
    const used = new Set(items.map(({ database }) => database));
    const databases = domains.map(({ database }) => database).filter(({ name }) => used.has(name));
    return { items, databases };
  },
};

function patternsOver(domains: PopulatedDomain[]): Pattern[] {
  return QUERY_LEVELS.flatMap((patterns, index) =>
    Object.entries(patterns).map(([name, write]): Pattern => ({
      name,
      level: index + 1,
      make(random) {
        const domain = random.pick(domains);
        const [input, target] = write(drawTerms(domain, random));
        return { input, target, database: domain.database.name };
      },
    })),
  );
}
