import type { Random } from '../../../engine/random.ts';
import type { SqlCell, SqlDatabase } from '../../../reflection/tools/sql.ts';
import type { Domain, Measure } from './domains.ts';

export interface Thing {
  label: string;
  kind: string;
  owner: string;
  /** One value for each of the domain's measures. */
  values: number[];
}

/** A domain filled with rows, and what a question may take from them. */
export interface World {
  domain: Domain;
  things: Thing[];
  /** The things that have at least one event. */
  busyThings: Thing[];
  database: SqlDatabase;
}

// Unequal sizes leave no tie for "the most", and one owner has nothing, for outer joins to find.
const THINGS_OF_EACH_OWNER = [8, 6, 5, 3, 2, 0];
const THINGS_OF_EACH_KIND = [9, 7, 5, 3];
const EVENTS_OF_EACH_THING = [6, 5, 4, 3, 3, 3, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1];
const LACKS_OPTIONAL_EVERY = 5;
export const YEARS = [2022, 2023, 2024];

export function buildWorld(domain: Domain, random: Random): World {
  const { owner, thing, event } = domain;
  const things = buildThings(domain, random);
  const busyThings = random.shuffled(things).slice(0, EVENTS_OF_EACH_THING.length);
  const events = random.shuffled(repeatEach(busyThings, EVENTS_OF_EACH_THING));
  const amounts = distinctValues(event.amount, events.length, random);
  const schema = schemaOf(domain);
  const script = [
    schema,
    insert(
      owner.noun,
      owner.names.map((name, index) => [name, owner.places[index % owner.places.length]]),
    ),
    insert(
      thing.noun,
      things.map((row, index) => [
        row.label,
        row.kind,
        ...row.values,
        index % LACKS_OPTIONAL_EVERY === 1 ? null : random.int(1, 100),
        owner.names.indexOf(row.owner) + 1,
      ]),
    ),
    insert(
      event.noun,
      events.map((row, index) => [
        things.indexOf(row) + 1,
        dateIn(YEARS[index % YEARS.length], index, random),
        amounts[index],
      ]),
    ),
  ].join('\n');
  const database = { name: domain.name, schema, source: { script } };
  return { domain, things, busyThings, database };
}

function buildThings({ owner, thing }: Domain, random: Random): Thing[] {
  const [firsts, seconds] = thing.words;
  const labels = random.shuffled(firsts.flatMap((a) => seconds.map((b) => `${a} ${b}`)));
  const owners = random.shuffled(repeatEach(random.shuffled(owner.names), THINGS_OF_EACH_OWNER));
  const kinds = random.shuffled(repeatEach(random.shuffled(thing.kinds), THINGS_OF_EACH_KIND));
  const columns = thing.measures.map((measure) => distinctValues(measure, owners.length, random));
  return owners.map((name, index) => ({
    label: labels[index],
    kind: kinds[index],
    owner: name,
    values: columns.map((column) => column[index]),
  }));
}

function schemaOf({ owner, thing, event }: Domain): string {
  const table = (noun: string, columns: string[]): string =>
    `CREATE TABLE ${noun}s (id INTEGER PRIMARY KEY, ${columns.join(', ')});`;
  const key = (noun: string): string => `${noun}_id INTEGER REFERENCES ${noun}s(id)`;
  return [
    table(owner.noun, ['name TEXT', `${owner.place} TEXT`]),
    table(thing.noun, [
      `${thing.label} TEXT`,
      `${thing.kind} TEXT`,
      ...thing.measures.map(({ column }) => `${column} INTEGER`),
      `${thing.optional} INTEGER`,
      key(owner.noun),
    ]),
    table(event.noun, [key(thing.noun), 'date DATE', `${event.amount.column} INTEGER`]),
  ].join('\n');
}

function insert(noun: string, rows: SqlCell[][]): string {
  const literal = (cell: SqlCell): string => (typeof cell === 'string' ? `'${cell}'` : `${cell}`);
  const tuples = rows.map((row, index) => `(${[index + 1, ...row].map(literal).join(', ')})`);
  return `INSERT INTO ${noun}s VALUES ${tuples.join(', ')};`;
}

function repeatEach<T>(values: T[], times: number[]): T[] {
  return values.flatMap((value, index) => Array<T>(times[index]).fill(value));
}

/** No two rows share a value, so every sort has one right order. */
function distinctValues({ least, most }: Measure, count: number, random: Random): number[] {
  const values = new Set<number>();
  while (values.size < count) values.add(random.int(least, most));
  return [...values];
}

/** Each event has a week of its own, so no two dates tie. */
function dateIn(year: number, week: number, random: Random): string {
  return new Date(Date.UTC(year, 0, week * 7 + random.int(1, 7))).toISOString().slice(0, 10);
}
