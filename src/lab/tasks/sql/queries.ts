import type { Terms } from './terms.ts';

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
export const QUERY_LEVELS: readonly Patterns[] = [ONE_CLAUSE, SEVERAL_CLAUSES, NESTED];
