import type { Random } from '../../../engine/random.ts';
import { drawCast } from '../../tasks/word-problems.ts';
import {
  corruptProgram,
  writeSolution,
  type Step,
  type WrittenSolution,
} from '../corrupt/program.ts';
import { placeOf } from '../problem.ts';
import { seededGenerator, type ProblemTemplate } from './generator.ts';

const [FIRST, SECOND, THIRD, FOURTH] = [0, 1, 2, 3].map((resultOf) => ({ resultOf }));

type StoryParts = ReturnType<typeof drawCast> & Pick<Random, 'int' | 'pick'>;

/**
 * A question and the steps that solve it. Its numbers may be careless, as unfair draws are
 * rejected.
 */
type Story = (props: StoryParts) => [question: string, ...steps: Step[]];

const PAPER_CORRUPTIONS = 7;

function templatesOf(stories: Record<string, Story>): Record<string, ProblemTemplate> {
  return Object.fromEntries(
    Object.entries(stories).map(([name, story]) => [name, templateOf(story)]),
  );
}

function templateOf(story: Story): ProblemTemplate {
  return (random) => {
    const [input, ...steps] = story({ ...drawCast(random), ...random });
    const clean = writeSolution(steps);
    const gold = clean.results.at(-1)!;
    // The paper's rule scores the last number, so copying one from the prompt must never be right.
    const hidesGold = (text: string): boolean => !numbersIn(text).includes(gold);
    if (!hidesGold(input) || !hasWholeCounts(clean)) return null;
    const wrongChains = corruptProgram(
      steps,
      (solution) => hasWholeCounts(solution) && hidesGold(solution.text),
      random,
    );
    const atEnds = wrongChains.filter(({ mistake }) => placeOf(mistake!) !== 'middle');
    if (atEnds.length < PAPER_CORRUPTIONS) return null;
    return { input, target: [`${gold}`], clean: clean.text, wrongChains };
  };
}

/** The sentences have plural nouns, so each result is a whole number from two up. */
function hasWholeCounts({ text, results }: WrittenSolution): boolean {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 2;
  // A value below one is a fraction, such as 0.25.
  return results.every(isCount) && numbersIn(text).every((value) => value < 1 || isCount(value));
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+(?:\.\d+)?/g) ?? []).map(Number);
}

const TWO_STEPS: Record<string, Story> = {
  'buy-then-give': ({ name, things, int }) => {
    const [had, bought, given] = [int(4, 9), int(2, 6), int(2, 5)];
    return [
      `${name} has ${had} ${things}. ${name} buys ${bought} more and then gives away ${given}. How many ${things} does ${name} have now?`,
      [`After buying more, ${name} has # ${things}.`, had, '+', bought],
      [`After giving some away, ${name} has # ${things}.`, FIRST, '-', given],
    ];
  },
  'bus-stop': ({ int }) => {
    const [riding, off, on] = [int(5, 12), int(2, 5), int(2, 7)];
    return [
      `There are ${riding} people on a bus. At the stop, ${off} people get off and ${on} people get on. How many people are on the bus now?`,
      ['After some get off, there are # people on the bus.', riding, '-', off],
      ['With those who get on, there are # people on the bus.', FIRST, '+', on],
    ];
  },
  'three-colours': ({ int }) => {
    const [red, white, yellow] = [int(2, 7), int(2, 6), int(2, 6)];
    return [
      `A vase holds ${red} red flowers, ${white} white flowers and ${yellow} yellow flowers. How many flowers are in the vase?`,
      ['The red and white flowers make # flowers.', red, '+', white],
      ['With the yellow ones, the vase holds # flowers.', FIRST, '+', yellow],
    ];
  },
  'eaten-twice': ({ name, friend, int }) => {
    const [baked, first, second] = [int(8, 15), int(2, 5), int(2, 5)];
    return [
      `There are ${baked} cookies on a plate. ${name} eats ${first} and ${friend} eats ${second}. How many cookies are left?`,
      [`After ${name} eats, there are # cookies.`, baked, '-', first],
      [`After ${friend} eats, there are # cookies left.`, FIRST, '-', second],
    ];
  },
  'boxes-and-loose': ({ name, things, int }) => {
    const [boxes, each, loose] = [int(2, 4), int(2, 5), int(2, 6)];
    return [
      `${name} has ${boxes} boxes with ${each} ${things} in each box, and ${loose} more ${things} on the table. How many ${things} does ${name} have?`,
      [`The boxes hold # ${things}.`, boxes, '*', each],
      [`With those on the table, ${name} has # ${things}.`, FIRST, '+', loose],
    ];
  },
  'broken-eggs': ({ name, int }) => {
    const [each, cartons, broken] = [int(4, 8), int(2, 3), int(2, 5)];
    return [
      `A carton holds ${each} eggs. ${name} buys ${cartons} cartons, but ${broken} eggs break. How many eggs are not broken?`,
      [`${name} buys # eggs.`, each, '*', cartons],
      ['Without the broken ones, there are # eggs.', FIRST, '-', broken],
    ];
  },
  'children-get-each': ({ things, int }) => {
    const [girls, boys, each] = [int(2, 5), int(2, 4), int(2, 3)];
    return [
      `There are ${girls} girls and ${boys} boys at a party. Each child gets ${each} ${things}. How many ${things} do the children get in all?`,
      ['There are # children.', girls, '+', boys],
      [`The children get # ${things} in all.`, FIRST, '*', each],
    ];
  },
  'sell-the-rest': ({ name, int }) => {
    const [baked, kept, price] = [int(5, 9), int(2, 4), int(2, 4)];
    return [
      `${name} bakes ${baked} pies and keeps ${kept} of them. ${name} sells the rest for ${price} dollars each. How many dollars does ${name} earn?`,
      [`${name} sells # pies.`, baked, '-', kept],
      [`${name} earns # dollars.`, FIRST, '*', price],
    ];
  },
  'more-than-together': ({ name, friend, things, int }) => {
    const [had, more] = [int(2, 7), int(2, 5)];
    return [
      `${name} has ${had} ${things}. ${friend} has ${more} more ${things} than ${name}. How many ${things} do they have together?`,
      [`${friend} has # ${things}.`, had, '+', more],
      [`Together they have # ${things}.`, FIRST, '+', 'start'],
    ];
  },
  'fewer-than-together': ({ name, int }) => {
    const [monday, fewer] = [int(5, 10), int(2, 4)];
    return [
      `${name} reads ${monday} pages on Monday. On Tuesday ${name} reads ${fewer} fewer pages than on Monday. How many pages does ${name} read on the two days?`,
      [`On Tuesday ${name} reads # pages.`, monday, '-', fewer],
      [`On the two days ${name} reads # pages.`, FIRST, '+', 'start'],
    ];
  },
  'twice-as-many': ({ name, int }) => {
    const cows = int(3, 9);
    return [
      `${name}'s farm has ${cows} cows and twice as many sheep as cows. How many cows and sheep are on the farm?`,
      ['The farm has # sheep.', cows, '*', 2],
      ['In all the farm has # cows and sheep.', FIRST, '+', 'start'],
    ];
  },
  'change-for-two': ({ name, int, pick }) => {
    const [pen, ruler, paid] = [int(2, 5), int(2, 5), pick([10, 15, 20])];
    return [
      `${name} buys a pen for ${pen} dollars and a ruler for ${ruler} dollars. ${name} pays with ${paid} dollars. How many dollars of change does ${name} get?`,
      ['The pen and the ruler cost # dollars.', pen, '+', ruler],
      [`${name} gets # dollars of change.`, paid, '-', FIRST],
    ];
  },
  'share-the-rest': ({ name, things, int }) => {
    const friends = int(2, 3);
    const kept = friends * int(1, 2);
    const had = kept + friends * int(2, 5);
    return [
      `${name} has ${had} ${things} and keeps ${kept}. ${name} shares the rest equally among ${friends} friends. How many ${things} does each friend get?`,
      [`${name} shares # ${things}.`, had, '-', kept],
      [`Each friend gets # ${things}.`, FIRST, '/', friends],
    ];
  },
  'half-then-more': ({ int }) => {
    const [birds, landing] = [2 * int(3, 8), int(2, 6)];
    return [
      `There are ${birds} birds in a tree. Half of them fly away. Then ${landing} more birds land in the tree. How many birds are in the tree now?`,
      ['After half fly away, there are # birds.', birds, '/', 2],
      ['With those that land, there are # birds in the tree.', FIRST, '+', landing],
    ];
  },
  'age-to-come': ({ name, friend, int }) => {
    const [age, older, years] = [int(4, 9), int(2, 5), int(2, 5)];
    return [
      `${name} is ${age} years old. ${friend} is ${older} years older than ${name}. How old will ${friend} be in ${years} years?`,
      [`${friend} is now # years old.`, age, '+', older],
      [`${friend} will be # years old.`, FIRST, '+', years],
    ];
  },
  'laps-each-day': ({ name, int }) => {
    const [laps, miles, days] = [int(2, 4), int(2, 3), int(2, 4)];
    return [
      `${name} runs ${laps} laps of a park every day. Each lap is ${miles} miles long. How many miles does ${name} run in ${days} days?`,
      [`Each day ${name} runs # miles.`, laps, '*', miles],
      [`In all ${name} runs # miles.`, FIRST, '*', days],
    ];
  },
};

const THREE_STEPS: Record<string, Story> = {
  'two-prices': ({ int }) => {
    const [adults, full, children, reduced] = [int(2, 6), int(8, 15), int(2, 8), int(3, 7)];
    return [
      `A group of ${adults} adults and ${children} children goes to the zoo. A ticket costs ${full} dollars for an adult and ${reduced} dollars for a child. How many dollars does the group pay?`,
      ['The tickets for the adults cost # dollars.', adults, '*', full],
      ['The tickets for the children cost # dollars.', children, '*', reduced],
      ['In all the group pays # dollars.', FIRST, '+', SECOND],
    ];
  },
  'save-then-spend': ({ name, int }) => {
    const [weekly, weeks, gift, spent] = [int(4, 12), int(3, 8), int(15, 40), int(8, 25)];
    return [
      `${name} saves ${weekly} dollars a week for ${weeks} weeks and gets ${gift} dollars as a gift. Then ${name} spends ${spent} dollars on a game. How many dollars are left?`,
      [`${name} saves # dollars.`, weekly, '*', weeks],
      [`With the gift, ${name} has # dollars.`, FIRST, '+', gift],
      [`After buying the game, ${name} has # dollars left.`, SECOND, '-', spent],
    ];
  },
  'empty-seats': ({ int }) => {
    const [seats, rows, adults, children] = [int(20, 40), int(3, 6), int(8, 20), int(5, 15)];
    return [
      `A hall has ${seats} seats in each of its ${rows} rows. At a concert, ${adults} adults and ${children} children sit down. How many seats are empty?`,
      ['The hall has # seats.', seats, '*', rows],
      ['The audience takes # seats.', adults, '+', children],
      ['That leaves # seats empty.', FIRST, '-', SECOND],
    ];
  },
  'pick-and-pack': ({ name, friend, int }) => {
    const each = int(3, 6);
    const [first, second, bad] = [each * int(5, 10), each * int(3, 8), each * int(1, 3)];
    return [
      `${name} picks ${first} pears and ${friend} picks ${second}. They throw away ${bad} bad pears and pack the rest in bags of ${each}. How many bags do they fill?`,
      ['Together they pick # pears.', first, '+', second],
      ['Without the bad ones, they have # pears.', FIRST, '-', bad],
      ['They fill # bags.', SECOND, '/', each],
    ];
  },
  'chain-of-comparisons': ({ name, friend, things, int }) => {
    const [had, times, fewer] = [int(8, 20), int(2, 5), int(2, 9)];
    return [
      `${name} has ${had} ${things}. ${friend} has ${times} times as many as ${name}, but then loses ${fewer}. How many ${things} do they have together now?`,
      [`${friend} starts with # ${things}.`, had, '*', times],
      [`After losing some, ${friend} has # ${things}.`, FIRST, '-', fewer],
      [`Together they have # ${things}.`, SECOND, '+', 'start'],
    ];
  },
  'days-to-finish': ({ name, int }) => {
    const later = int(4, 10);
    const [daily, days] = [later * int(1, 3), int(2, 5)];
    const pages = daily * days + later * int(6, 20);
    return [
      `${name} reads ${daily} pages a day for ${days} days. The book has ${pages} pages. How many more days will ${name} need to finish it at ${later} pages a day?`,
      [`So far ${name} has read # pages.`, daily, '*', days],
      ['There are # pages still to read.', pages, '-', FIRST],
      [`${name} needs # more days.`, SECOND, '/', later],
    ];
  },
  'cost-of-a-fence': ({ int }) => {
    const [length, width, price] = [int(9, 20), int(3, 8), int(3, 9)];
    return [
      `A rectangular garden is ${length} metres long and ${width} metres wide. Fencing costs ${price} dollars a metre. How many dollars does it cost to fence the whole garden?`,
      ['One long side and one short side make # metres.', length, '+', width],
      ['The way round the garden is # metres.', FIRST, '*', 2],
      ['The fence costs # dollars.', SECOND, '*', price],
    ];
  },
  'leaking-tank': ({ int }) => {
    const [inflow, leak, minutes, held] = [int(8, 15), int(2, 5), int(4, 12), int(10, 60)];
    return [
      `A tap pours ${inflow} litres a minute into a tank, which leaks ${leak} litres a minute. The tank starts with ${held} litres. How many litres does it hold after ${minutes} minutes?`,
      ['Each minute the tank gains # litres.', inflow, '-', leak],
      ['Over the whole time it gains # litres.', FIRST, '*', minutes],
      ['In the end the tank holds # litres.', SECOND, '+', held],
    ];
  },
  'price-of-one': ({ name, int }) => {
    const [count, wanted, postage] = [int(3, 6), int(7, 12), int(3, 9)];
    const cost = count * int(3, 9);
    return [
      `A shop charges ${cost} dollars for ${count} mugs. ${name} orders ${wanted} mugs at the same price each, and pays ${postage} dollars for postage. How many dollars does ${name} pay?`,
      ['One mug costs # dollars.', cost, '/', count],
      ['The mugs in the order cost # dollars.', FIRST, '*', wanted],
      [`With postage, ${name} pays # dollars.`, SECOND, '+', postage],
    ];
  },
};

const MANY_STEPS: Record<string, Story> = {
  'discount-and-delivery': ({ name, int, pick }) => {
    const [price, chairs, off, delivery] = [
      20 * int(2, 6),
      int(3, 8),
      pick([10, 20, 25]),
      int(12, 35),
    ];
    return [
      `A chair costs ${price} dollars. ${name} buys ${chairs} chairs, gets ${off}% off, and pays ${delivery} dollars for delivery. How many dollars does ${name} pay in all?`,
      ['At full price the chairs cost # dollars.', price, '*', chairs],
      ['The discount is # dollars.', FIRST, '*', off / 100],
      ['With the discount the chairs cost # dollars.', FIRST, '-', SECOND],
      [`With delivery, ${name} pays # dollars.`, THIRD, '+', delivery],
    ];
  },
  overtime: ({ name, int }) => {
    const [wage, hours, extra] = [2 * int(6, 14), int(30, 40), int(3, 9)];
    return [
      `${name} earns ${wage} dollars an hour, and twice as much for each hour of overtime. One week ${name} works ${hours} normal hours and ${extra} hours of overtime. How many dollars does ${name} earn that week?`,
      ['The normal hours pay # dollars.', wage, '*', hours],
      ['An hour of overtime pays # dollars.', 'start', '*', 2],
      ['The overtime pays # dollars.', SECOND, '*', extra],
      [`That week ${name} earns # dollars.`, FIRST, '+', THIRD],
    ];
  },
  'fuel-for-a-journey': ({ int, pick }) => {
    const [fast, long, slow, short] = [10 * int(7, 11), int(2, 5), 10 * int(3, 6), int(2, 4)];
    const range = pick([5, 10]);
    return [
      `A lorry drives at ${fast} km an hour for ${long} hours, then at ${slow} km an hour for ${short} hours. It uses one litre of fuel for every ${range} km. How many litres does it use?`,
      ['The first part of the journey is # km.', fast, '*', long],
      ['The slower part of the journey is # km.', slow, '*', short],
      ['The whole journey is # km.', FIRST, '+', SECOND],
      ['The lorry uses # litres.', THIRD, '/', range],
    ];
  },
  'profit-on-a-stall': ({ name, int }) => {
    const [trays, each, unsold, price, costs] = [
      int(12, 20),
      int(6, 12),
      int(3, 8),
      int(3, 6),
      int(10, 40),
    ];
    const rent = int(5, 15);
    return [
      `${name} bakes ${trays} trays of ${each} buns and sells all but ${unsold} of the buns for ${price} dollars each. The ingredients cost ${costs} dollars and the stall costs ${rent} dollars. How many dollars of profit does ${name} make?`,
      [`${name} bakes # buns.`, trays, '*', each],
      [`${name} sells # buns.`, FIRST, '-', unsold],
      ['The buns bring in # dollars.', SECOND, '*', price],
      ['The costs come to # dollars.', costs, '+', rent],
      ['The profit is # dollars.', THIRD, '-', FOURTH],
    ];
  },
  'fraction-of-the-rest': ({ int, pick }) => {
    const [first, parts] = pick([
      ['A third', 3],
      ['A quarter', 4],
      ['A fifth', 5],
    ] as const);
    const [girls, boys] = [2 * parts * int(12, 30), 2 * parts * int(12, 30)];
    return [
      `A school has ${girls} girls and ${boys} boys. ${first} of the pupils walk to school, and half of the rest come by bus. How many pupils come by bus?`,
      ['The school has # pupils.', girls, '+', boys],
      ['Those who walk are # pupils.', FIRST, '/', parts],
      ['Those who do not walk are # pupils.', FIRST, '-', SECOND],
      ['The bus brings # pupils.', THIRD, '/', 2],
    ];
  },
  'split-the-bill': ({ int, pick }) => {
    const [people, tip] = [int(3, 6), pick([10, 20])];
    const [food, drinks] = [10 * people * int(2, 6), 10 * people * int(1, 2)];
    return [
      `At a restaurant, the food costs ${food} dollars and the drinks cost ${drinks} dollars. The ${people} diners add a tip of ${tip}% and split the total equally. How many dollars does each pay?`,
      ['The food and drinks cost # dollars.', food, '+', drinks],
      ['The tip is # dollars.', FIRST, '*', tip / 100],
      ['With the tip the total is # dollars.', FIRST, '+', SECOND],
      ['Each diner pays # dollars.', THIRD, '/', people],
    ];
  },
  'two-machines': ({ int }) => {
    const [old, modern, hours, crate] = [12 * int(2, 5), 12 * int(6, 9), int(3, 8), 2 * int(2, 3)];
    const cracked = crate * int(2, 6);
    return [
      `One machine fills ${old} bottles an hour and another fills ${modern}. Both run for ${hours} hours. Then ${cracked} cracked bottles are removed, and the rest go into crates of ${crate}. How many crates are filled?`,
      ['In an hour the machines fill # bottles.', old, '+', modern],
      ['In the whole time they fill # bottles.', FIRST, '*', hours],
      ['Without the cracked ones there are # bottles.', SECOND, '-', cracked],
      ['The bottles fill # crates.', THIRD, '/', crate],
    ];
  },
  'cost-of-instalments': ({ name, int }) => {
    const [monthly, years, deposit] = [5 * int(5, 12), int(2, 3), 50 * int(4, 9)];
    const cash = 50 * int(5, 14);
    return [
      `${name} pays ${monthly} dollars a month for ${years} years for a piano, after a deposit of ${deposit} dollars. Its cash price is ${cash} dollars. How many dollars more than the cash price does ${name} pay?`,
      ['The payments in a year come to # dollars.', monthly, '*', 12],
      ['All the payments come to # dollars.', FIRST, '*', years],
      [`With the deposit, ${name} pays # dollars.`, SECOND, '+', deposit],
      ['That is # dollars more than the cash price.', THIRD, '-', cash],
    ];
  },
};

export const wordProblemsGenerator = seededGenerator(
  {
    id: 'word-problems',
    label: 'Word problems',
    description: 'School maths stories, with one mistake carried through to a wrong answer.',
    protocol: 'maths',
  },
  [
    ['Two steps with small whole numbers', templatesOf(TWO_STEPS)],
    ['Three steps with larger numbers', templatesOf(THREE_STEPS)],
    ['Four or five steps, with rates, percentages and fractions', templatesOf(MANY_STEPS)],
  ],
);
