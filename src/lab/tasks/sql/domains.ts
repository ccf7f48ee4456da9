/**
 * Every domain has the same three tables, so that each query pattern fits all of them: owners
 * (studios) have things (films), and things have events (screenings). Table names are plain plurals.
 */
export interface Domain {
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
    /** A number that some rows lack. */
    optional: string;
  };
  event: { noun: string; amount: Measure };
}

export interface Measure {
  column: string;
  least: number;
  most: number;
}

const list = (text: string): string[] => text.split(', ');
const measure = (column: string, least: number, most: number): Measure => ({ column, least, most });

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
