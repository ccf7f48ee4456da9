import { FIRST, type Story } from './story.ts';

export const TWO_STEPS: Record<string, Story> = {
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
