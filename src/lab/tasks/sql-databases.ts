// The six seeded databases of the SQL task.
import type { Random } from '../../engine/random.ts';
import type { SqlCell, SqlDatabase } from '../../reflection/tools/sql.ts';
import { distinct } from './maths.ts';

/**
 * Every domain has the same three tables, so that each query pattern fits all of them: owners
 * (studios) have things (films), and things have events (screenings). Table names are plain plurals.
 */
interface Domain {
  name: string;
  owner: {
    noun: string;
    names: string[];
    place: string;
    places: string[];
    /** Joins things to their owner: films "made by" a studio. */
    link: string;
  };
  thing: {
    noun: string;
    label: string;
    /** A label is a word from each list. */
    words: [string[], string[]];
    kind: string;
    kinds: string[];
    measures: [Measure, Measure];
    /** A numeric column that is NULL in some rows. */
    optional: string;
  };
  event: { noun: string; amount: Measure };
}

interface Measure {
  column: string;
  min: number;
  max: number;
}

const list = (text: string): string[] => text.split(', ');
const measure = (column: string, min: number, max: number): Measure => ({ column, min, max });

const PEOPLE: [string[], string[]] = [
  list('Amara, Bruno, Chen, Dalia, Emil, Farah'),
  list('Okafor, Lindqvist, Tanaka, Moreau, Silva, Novak'),
];
const COUNTRIES = list('Canada, Japan, Kenya');
const CITIES = list('Leeds, Porto, Turin');

export const DOMAINS: readonly Domain[] = [
  {
    name: 'library',
    owner: {
      noun: 'publisher',
      names: list('Heron, Inkwell, Larkspur, Meridian, Quarto, Tern'),
      place: 'country',
      places: COUNTRIES,
      link: 'from',
    },
    thing: {
      noun: 'book',
      label: 'title',
      words: [
        list('Silent, Hidden, Winter, Broken, Golden, Distant'),
        list('River, Garden, Letters, Harbour, Orchard, Bridge'),
      ],
      kind: 'genre',
      kinds: list('mystery, poetry, history, fantasy'),
      measures: [measure('price', 5, 60), measure('weight', 150, 900)],
      optional: 'rating',
    },
    event: { noun: 'loan', amount: measure('duration', 1, 90) },
  },
  {
    name: 'company',
    owner: {
      noun: 'department',
      names: list('Sales, Research, Finance, Support, Legal, Logistics'),
      place: 'city',
      places: CITIES,
      link: 'in',
    },
    thing: {
      noun: 'employee',
      label: 'name',
      words: PEOPLE,
      kind: 'role',
      kinds: list('engineer, analyst, clerk, designer'),
      measures: [measure('salary', 2000, 9000), measure('age', 20, 66)],
      optional: 'bonus',
    },
    event: { noun: 'trip', amount: measure('cost', 40, 900) },
  },
  {
    name: 'shop',
    owner: {
      noun: 'supplier',
      names: list('Alder, Brightway, Corvid, Dunmore, Eastgate, Fairfield'),
      place: 'country',
      places: COUNTRIES,
      link: 'from',
    },
    thing: {
      noun: 'product',
      label: 'name',
      words: [
        list('Small, Large, Steel, Wooden, Folding, Classic'),
        list('Lamp, Stool, Basket, Shelf, Tray, Ladder'),
      ],
      kind: 'category',
      kinds: list('kitchen, garden, office, bedroom'),
      measures: [measure('price', 3, 250), measure('weight', 1, 60)],
      optional: 'discount',
    },
    event: { noun: 'order', amount: measure('quantity', 1, 80) },
  },
  {
    name: 'league',
    owner: {
      noun: 'team',
      names: list('Comets, Foxes, Mariners, Otters, Ravens, Wolves'),
      place: 'city',
      places: CITIES,
      link: 'on',
    },
    thing: {
      noun: 'player',
      label: 'name',
      words: PEOPLE,
      kind: 'position',
      kinds: list('striker, defender, winger, goalkeeper'),
      measures: [measure('height', 160, 205), measure('wage', 300, 5000)],
      optional: 'ranking',
    },
    event: { noun: 'appearance', amount: measure('duration', 5, 95) },
  },
  {
    name: 'cinema',
    owner: {
      noun: 'studio',
      names: list('Aurora, Bluebird, Cinder, Driftwood, Ember, Foxglove'),
      place: 'country',
      places: COUNTRIES,
      link: 'made by',
    },
    thing: {
      noun: 'film',
      label: 'title',
      words: [
        list('Midnight, Final, Electric, Paper, Northern, Crimson'),
        list('Train, Summer, Signal, Island, Promise, Circus'),
      ],
      kind: 'genre',
      kinds: list('comedy, drama, thriller, western'),
      measures: [measure('budget', 2, 180), measure('runtime', 75, 190)],
      optional: 'rating',
    },
    event: { noun: 'screening', amount: measure('attendance', 8, 400) },
  },
  {
    name: 'college',
    owner: {
      noun: 'school',
      names: list('Ashgrove, Birchwood, Clifton, Danefield, Elmhurst, Fernlea'),
      place: 'city',
      places: CITIES,
      link: 'at',
    },
    thing: {
      noun: 'student',
      label: 'name',
      words: PEOPLE,
      kind: 'subject',
      kinds: list('biology, music, law, physics'),
      measures: [measure('age', 17, 55), measure('fee', 500, 4000)],
      optional: 'scholarship',
    },
    event: { noun: 'exam', amount: measure('score', 20, 100) },
  },
];

interface Thing {
  label: string;
  kind: string;
  owner: string;
  /** One value for each of the domain's measures. */
  values: number[];
}

/** A domain's database, with the rows from which a question takes its values. */
export interface PopulatedDomain {
  domain: Domain;
  things: Thing[];
  /** The things that have at least one event. */
  thingsWithEvents: Thing[];
  database: SqlDatabase;
}

// Unequal sizes leave no tie for "the most", and one owner has nothing, for outer joins to find.
const THINGS_OF_EACH_OWNER = [8, 6, 5, 3, 2, 0];
const THINGS_OF_EACH_KIND = [9, 7, 5, 3];
const EVENTS_OF_EACH_THING = [6, 5, 4, 3, 3, 3, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1];
const LACKS_OPTIONAL_EVERY = 5;
export const YEARS = [2022, 2023, 2024];

export function populate(domain: Domain, random: Random): PopulatedDomain {
  const { owner, thing, event } = domain;
  const things = buildThings(domain, random);
  const thingsWithEvents = random.shuffled(things).slice(0, EVENTS_OF_EACH_THING.length);
  const events = random.shuffled(repeatEach(thingsWithEvents, EVENTS_OF_EACH_THING));
  const amounts = distinct(random, events.length, event.amount.min, event.amount.max);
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
  return { domain, things, thingsWithEvents, database };
}

function buildThings({ owner, thing }: Domain, random: Random): Thing[] {
  const [firsts, seconds] = thing.words;
  const labels = random.shuffled(firsts.flatMap((a) => seconds.map((b) => `${a} ${b}`)));
  const owners = random.shuffled(repeatEach(random.shuffled(owner.names), THINGS_OF_EACH_OWNER));
  const kinds = random.shuffled(repeatEach(random.shuffled(thing.kinds), THINGS_OF_EACH_KIND));
  // No two rows share a value, so every sort has one right order.
  const columns = thing.measures.map(({ min, max }) => distinct(random, owners.length, min, max));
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

/** Each event has a week of its own, so no two dates tie. */
function dateIn(year: number, week: number, random: Random): string {
  return new Date(Date.UTC(year, 0, week * 7 + random.int(1, 7))).toISOString().slice(0, 10);
}
