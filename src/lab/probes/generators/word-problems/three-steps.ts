import { FIRST, SECOND, type Story } from './story.ts';

export const THREE_STEPS: Record<string, Story> = {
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
