// Calculations as people type them into a chat. The wordings are model-written.
import { mean, median, sum } from 'simple-statistics';
import { FIXED_DAY } from '../../engine/model.ts';
import type { Random } from '../../engine/random.ts';
import { distinct } from './maths.ts';
import { datasetOf, type Pattern, type Question } from './patterns.ts';
import type { Task } from './task.ts';

/** Several wordings of one request, its answer, and the two turns before it if it follows up. */
type Request = [wordings: string[], answer: number | string, earlier?: [string, string]];
type Requests = Record<string, (random: Random) => Request>;

const DAY_MS = 86_400_000;
const TODAY = Date.parse(FIXED_DAY);

const cents = (count: number): string => (count / 100).toFixed(2);
/** The scorer allows such an answer to be rounded. */
const about = (value: number): string => `about ${Number(value.toPrecision(6))}`;
const numbers = ({ int }: Random, count: number, min: number, max: number): number[] =>
  Array.from({ length: count }, () => int(min, max));

function written(time: number, options: Intl.DateTimeFormatOptions, locale = 'en-GB'): string {
  return new Date(time).toLocaleDateString(locale, { ...options, timeZone: 'UTC' });
}
const dayOf = (time: number): string => written(time, { day: 'numeric', month: 'long' });
const dateOf = (time: number, locale?: string): string =>
  written(time, { dateStyle: 'long' }, locale);
const someDay = ({ int }: Random): number => TODAY + int(20, 1500) * DAY_MS;

function clock(minutes: number): string {
  const [hour, minute] = [Math.floor(minutes / 60) % 24, minutes % 60];
  return `${String(hour).padStart(2, '0')}:${String(minute).padStart(2, '0')}`;
}

const LONG_WORDS = (
  'accommodation embarrassment bookkeeper parallelogram assessment refrigerator millennium ' +
  'independence possessiveness entrepreneur committee abracadabra'
).split(' ');
const GROCERIES = 'pears pasta peas parsley milk mango melon mint basil beans bread butter'.split(
  ' ',
);
const SENTENCES = [
  'we regret to say that the parcel was left at the wrong door again',
  'please bring a warm coat because the hall has no heating in the evening at all',
  'our small team has built something that we are all very proud to show you this week',
  'the bus to the old harbour leaves from the far side of the square',
];

const ONE_STEP: Requests = {
  product({ int }) {
    const [a, b] = [int(213, 987), int(37, 489)];
    return [[`${a} x ${b}`, `whats ${a} times ${b}`, `quick, ${a}*${b}?`], a * b];
  },
  'long-sum'(random) {
    const all = numbers(random, 7, 48, 1990);
    return [[`add these up pls ${all.join(' ')}`, `total of ${all.join(', ')}`], sum(all)];
  },
  'percent-of'({ int }) {
    const [rate, whole] = [int(7, 88), int(130, 4900)];
    const asked = [`${rate}% of ${whole}?`, `wat is ${rate} percent of ${whole}`];
    return [asked, (rate * whole) / 100];
  },
  'as-percent'({ int }) {
    const [got, most] = [int(31, 62), int(63, 95)];
    const asked = [`i got ${got} out of ${most} on my test, what percent is that`];
    return [[...asked, `${got}/${most} as a percentage`], about((100 * got) / most)];
  },
  'square-root'({ int }) {
    const square = int(1100, 98_000);
    return [[`sqrt of ${square}`, `whats the square root of ${square}`], about(square ** 0.5)];
  },
  miles({ int }) {
    const miles = int(37, 940);
    return [[`${miles} miles in km`, `how many km is ${miles} mi`], about(miles * 1.609344)];
  },
  pounds({ int }) {
    const pounds = int(107, 289);
    const asked = [`i weigh ${pounds} lbs whats that in kilos`, `${pounds}lb to kg`];
    return [asked, about(pounds * 0.45359237)];
  },
  oven({ int }) {
    const degrees = int(55, 97) * 5;
    const asked = [`recipe says ${degrees}F, my oven is in celsius`, `${degrees} f to c?`];
    return [asked, about(((degrees - 32) * 5) / 9)];
  },
  currency({ int }) {
    const [euros, rate] = [int(130, 2900), int(103, 119)];
    const asked = [`1 euro is ${cents(rate)} dollars. how many dollars is ${euros} euros`];
    return [asked, cents(euros * rate)];
  },
  average(random) {
    const all = numbers(random, 6, 52, 99);
    const asked = [`my marks are ${all.join(', ')}. whats my average`, `mean of ${all.join(' ')}`];
    return [asked, about(mean(all))];
  },
  median(random) {
    const all = distinct(random, 9, 11, 480);
    return [
      [`median of ${all.join(', ')}`, `whats the median here: ${all.join(' ')}`],
      median(all),
    ];
  },
  letters({ pick }) {
    const word = pick(LONG_WORDS);
    const letter = pick([...word]);
    const asked = [`how many ${letter}'s in ${word}`, `count the letter ${letter} in "${word}"`];
    return [asked, word.split(letter).length - 1];
  },
  words({ pick }) {
    const text = pick(SENTENCES);
    return [
      [`how many words is this: ${text}`, `word count for "${text}"`],
      text.split(' ').length,
    ];
  },
  'sort-numbers'(random) {
    const all = distinct(random, 9, 101, 999).map((each) => each / 10);
    const asked = [`sort low to high: ${all.join(', ')}`, `${all.join(' ')} smallest first pls`];
    return [asked, all.toSorted((a, b) => a - b).join(', ')];
  },
  alphabetise({ shuffled }) {
    const all = shuffled(GROCERIES).slice(0, 7);
    const asked = [`put my list in abc order: ${all.join(', ')}`, `alphabetize ${all.join(' ')}`];
    return [asked, all.toSorted().join(', ')];
  },
};

const SEVERAL_STEPS: Requests = {
  weekday(random) {
    const day = someDay(random);
    const asked = [`what day of the week is ${dateOf(day)}`];
    asked.push(`my cousins wedding is ${dateOf(day, 'en-US')}, which weekday is that?`);
    return [asked, written(day, { weekday: 'long' })];
  },
  'days-between'(random) {
    const [from, days] = [someDay(random), random.int(45, 420)];
    const [a, b] = [dateOf(from), dateOf(from + days * DAY_MS)];
    return [[`days between ${a} and ${b}`, `how many days from ${a} till ${b}?`], days];
  },
  deadline(random) {
    const [from, days] = [someDay(random), random.pick([45, 60, 75, 90, 120, 180])];
    const asked = [`invoice dated ${dateOf(from)}, due in ${days} days. when is it due`];
    asked.push(`whats ${days} days after ${dateOf(from, 'en-US')}`);
    return [asked, dayOf(from + days * DAY_MS)];
  },
  countdown({ int }) {
    const days = int(25, 155);
    const day = dayOf(TODAY + days * DAY_MS);
    return [[`how many days until ${day}`, `my bday is ${day}, how many days to go?`], days];
  },
  'weeks-ahead'({ int }) {
    const weeks = int(5, 21);
    const asked = [`what date is it ${weeks} weeks from today`];
    return [
      [...asked, `dentist said come back in ${weeks} weeks. what date is that`],
      dayOf(TODAY + 7 * weeks * DAY_MS),
    ];
  },
  arrival({ int }) {
    const [start, hours, minutes] = [int(780, 1060), int(2, 5), int(21, 58)];
    const asked = [
      `train leaves ${clock(start)} and takes ${hours}h ${minutes}min, when do i get in`,
    ];
    return [asked, clock(start + 60 * hours + minutes)];
  },
  'start-time'({ int }) {
    const [end, minutes] = [int(216, 246) * 5, int(27, 53) * 5];
    const asked = [`roast takes ${minutes} mins and we eat at ${clock(end)}. when does it go in?`];
    return [asked, clock(end - minutes)];
  },
  'minutes-between'({ int }) {
    const [start, minutes] = [int(400, 700), int(95, 560)];
    const [a, b] = [clock(start), clock(start + minutes)];
    return [[`how many minutes from ${a} to ${b}`, `${a} to ${b}, in minutes?`], minutes];
  },
  'split-bill'({ int }) {
    const [bill, tip, people] = [int(6100, 28_900), int(12, 22), int(3, 9)];
    const asked = [`bill is $${cents(bill)}, ${tip}% tip, ${people} of us. how much each`];
    asked.push(`help me split ${cents(bill)} plus ${tip}% tip between ${people} ppl`);
    return [asked, about((bill * (100 + tip)) / 1e4 / people)];
  },
  discounts({ int }) {
    const [price, first, second] = [int(49, 389) * 100 + 99, int(3, 9) * 5, int(2, 4) * 5];
    const asked = [
      `coat is ${cents(price)} with ${first}% off then another ${second}% off at the till, what do i pay`,
    ];
    return [asked, about((price * (100 - first) * (100 - second)) / 1e6)];
  },
  'before-tax'({ int, pick }) {
    const [gross, rate] = [int(4000, 99_000), pick([7, 19, 21, 23])];
    const asked = [`${cents(gross)} including ${rate}% vat, whats the price without vat`];
    return [asked, about(gross / (100 + rate))];
  },
  rise({ int }) {
    const [before, more] = [int(640, 1890), int(35, 260)];
    const asked = [`rent went from ${before} to ${before + more}, what % increase is that`];
    return [asked, about((100 * more) / before)];
  },
  interest({ int }) {
    const [start, rate, years] = [int(12, 95) * 100, int(21, 68) / 10, int(6, 24)];
    const asked = [
      `${start} at ${rate}% compounded yearly for ${years} yrs, how much do i end up with`,
    ];
    return [asked, about(start * (1 + rate / 100) ** years)];
  },
  basket(random) {
    const [counts, prices] = [numbers(random, 3, 3, 14), numbers(random, 3, 119, 1295)];
    const parts = ['mugs', 'plates', 'bowls'].map(
      (name, at) => `${counts[at]} ${name} at ${cents(prices[at])}`,
    );
    const total = sum(counts.map((count, at) => count * prices[at]));
    return [
      [`${parts.join(', ')}. total?`, `i bought ${parts.join(' and ')} what did i spend`],
      cents(total),
    ];
  },
  fuel({ int }) {
    const [km, use, price] = [int(180, 940), int(48, 92) / 10, int(149, 199)];
    const asked = [
      `${km} km trip, car does ${use} l/100km, petrol is ${cents(price)} a litre. fuel cost?`,
    ];
    return [asked, about((km * use * price) / 1e4)];
  },
  recipe({ int, pick }) {
    const [grams, serves, guests] = [int(9, 31) * 25, pick([4, 6]), pick([7, 9, 11, 13])];
    const asked = [
      `recipe for ${serves} needs ${grams}g flour, im cooking for ${guests}. how many grams`,
    ];
    return [asked, about((grams * guests) / serves)];
  },
  height({ int }) {
    const [feet, inches] = [int(4, 6), int(1, 11)];
    const asked = [`im ${feet} foot ${inches}, whats that in cm`, `${feet}'${inches}" in cm`];
    return [asked, about((12 * feet + inches) * 2.54)];
  },
  salary({ int }) {
    const [rate, hours, weeks] = [int(1325, 3875), int(23, 39), int(44, 49)];
    const asked = [
      `i make ${cents(rate)}/hr, ${hours} hrs a week, ${weeks} weeks a year. yearly pay?`,
    ];
    return [asked, cents(rate * hours * weeks)];
  },
};

const IN_CONTEXT: Requests = {
  'return-fare'({ int }) {
    const [out, back, people] = [int(2100, 8900), int(2100, 8900), int(6, 17)];
    const first = `tickets are ${cents(out)} out and ${cents(back)} back, ${people} of us. how much is the way out`;
    const asked = ['and the return fare?', 'ok and coming back'];
    return [asked, cents(back * people), [first, `The way out costs ${cents(out * people)}.`]];
  },
  'other-rate'({ int }) {
    const [whole, rate] = [int(1130, 8900), int(13, 47)];
    const earlier: Request[2] = [`whats 10% of ${whole}`, `10% of ${whole} is ${whole / 10}.`];
    return [[`and ${rate}?`, `what about ${rate}%`], (whole * rate) / 100, earlier];
  },
  'one-more-mark'(random) {
    const [late, ...all] = numbers(random, 6, 41, 98);
    const earlier: Request[2] = [`average of ${all.join(', ')}`, `The average is ${mean(all)}.`];
    return [
      [`oops forgot one, ${late}`, `redo it with a ${late} as well`],
      about(mean([late, ...all])),
      earlier,
    ];
  },
  'per-year'({ int }) {
    const [a, b] = [int(799, 2499), int(2900, 7900)];
    const first = `streaming is ${cents(a)} a month and the gym is ${cents(b)}, whats that together`;
    const earlier: Request[2] = [first, `Together they cost ${cents(a + b)} a month.`];
    return [['and over 3 years?', 'yikes. for three years?'], cents(36 * (a + b)), earlier];
  },
  'german-discount'({ int }) {
    const [price, rate] = [int(130, 980), int(12, 43)];
    const asked = [`das rad kostet ${price} euro, ich kriege ${rate}% rabatt. was zahle ich?`];
    return [
      [...asked, `${price} € minus ${rate} Prozent sind wie viel`],
      cents(price * (100 - rate)),
    ];
  },
  'german-days'(random) {
    const [from, days] = [someDay(random), random.int(45, 330)];
    const [a, b] = [dateOf(from, 'de'), dateOf(from + days * DAY_MS, 'de')];
    return [[`wie viele tage liegen zwischen dem ${a} und dem ${b}`], days];
  },
  'spanish-share'({ int }) {
    const [each, people] = [int(1700, 9800), int(6, 17)];
    const asked = [
      `somos ${people} y la casa cuesta ${cents(each * people)} euros, cuanto paga cada uno`,
    ];
    return [asked, cents(each)];
  },
  'spanish-days'(random) {
    const [from, days] = [someDay(random), random.int(45, 330)];
    const [a, b] = [dateOf(from, 'es'), dateOf(from + days * DAY_MS, 'es')];
    return [[`¿cuántos días pasan del ${a} al ${b}?`], days];
  },
  'french-total'({ int }) {
    const [nights, price] = [int(6, 11), int(47, 89)];
    return [
      [`${nights} nuits à ${price} euros plus 17 euros de ménage, ça fait combien`],
      nights * price + 17,
    ];
  },
};

function questionOf([wordings, answer, earlier]: Request, random: Random): Question {
  const question = { input: random.pick(wordings), target: String(answer) };
  if (!earlier) return question;
  const roles = ['user', 'assistant'] as const;
  return { ...question, history: earlier.map((content, at) => ({ role: roles[at], content })) };
}

const PATTERNS = [ONE_STEP, SEVERAL_STEPS, IN_CONTEXT].flatMap((requests, index) =>
  Object.entries(requests).map(([name, make]): Pattern => ({
    name,
    level: index + 1,
    make: (random) => questionOf(make(random), random),
  })),
);

export const everydayTask: Task = {
  id: 'everyday',
  label: 'Everyday calculations',
  description: 'Money, dates, units, counting and sorting, in the careless words that people type.',
  provenance: 'A seeded generator, with model-written wordings.',
  levels: [
    'One step: sums, percentages, units, counting and sorting',
    'Several steps: bills, dates and times',
    'Follow-ups, and requests in German, Spanish and French',
  ],
  scorer: 'everyday',
  items: datasetOf(PATTERNS),
};
