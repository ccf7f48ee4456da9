import { EVERYDAY, factsTask, SCHOOL, SPECIALIST } from '../../tasks/facts.ts';
import { drawItems, writtenPatterns } from '../../tasks/patterns.ts';
import { markMistake, toWrongChain } from '../corrupt/changes.ts';
import type { WrongChain } from '../problem.ts';
import type { Generator, ProblemBody } from './generator.ts';

// The passages are model-written. Each row belongs to the question of the facts task that has the
// same pattern and answer. It holds that answer, a claim with # for an answer, a wrong answer, and
// a true sentence about the wrong answer.

const EVERYDAY_PASSAGES = `
# famous-capitals
Paris | The capital of France is #. | Lyon | Lyon is one of the largest cities in France, and is famous for its cooking.
Tokyo | The capital of Japan is #. | Osaka | Osaka is a great port city in Japan, with a famous castle at its centre.
Rome | The capital of Italy is #. | Milan | Milan is the centre of banking and fashion in Italy.
Berlin | The German parliament meets in #. | Munich | Munich is a large German city, where the parliament of Bavaria meets.
Spain | Madrid is the capital of #. | Portugal | Portugal is a country in south-west Europe, about an hour by air from Madrid.
Cairo | The capital of Egypt is #. | Alexandria | Alexandria is a large port in Egypt, once known for its great library.
Moscow | The capital of Russia is #. | Kazan | Kazan is an old city in Russia, with a kremlin beside the Volga.
London | The capital of the United Kingdom is #. | Manchester | Manchester is a large city in the United Kingdom, known for music and football.
China | Beijing is the capital of #. | Mongolia | Mongolia is a large country in Asia, linked to Beijing by a railway.

# animals
giraffe | The tallest living animal is the #. | ostrich | The ostrich has long legs and a long neck, and stands taller than a person.
cheetah | The fastest runner on land is the #. | horse | The horse is a fast runner, and has been raced for thousands of years.
kitten | A baby cat is called a #. | calf | A calf can stand soon after it is born, and drinks its mother's milk.
bees | Honey is made by #. | butterflies | On warm days butterflies fly from flower to flower and drink sweet nectar.
elephant | The large grey animal with a trunk and tusks is the #. | rhino | The rhino is a large grey animal with thick skin that lives in Africa and Asia.
bamboo | Giant pandas mainly eat #. | eucalyptus | The leaves of the eucalyptus are the main food of the koala, which looks like a small bear.
zebra | The African relative of the horse with black and white stripes is the #. | donkey | The donkey is a relative of the horse that was first tamed in Africa.
puppy | A baby dog is called a #. | foal | A foal is a playful young animal that is often seen on farms.
camel | The animal called the ship of the desert is the #. | llama | The llama carries heavy loads over long distances in dry country.

# colours
yellow | A ripe banana is #. | purple | The flower bud of a banana plant is often purple.
blue | A clear sky at midday is #. | orange | At sunset the sky often turns orange.
white | Fresh snow is #. | brown | Snow beside a busy road soon turns brown.
pink | Mixing red and white paint gives #. | purple | Painters make purple by mixing red with another colour.
black | The colour of coal is #. | orange | Coal glows orange in a hot fire.
orange | Red and yellow paint together make #. | green | Yellow paint is one of the two that are mixed to make green.

# solar-system
Mars | The planet known as the Red Planet is #. | Venus | Venus is a hot, rocky planet that shines brightly in the evening sky.
Jupiter | The largest planet in the Solar System is #. | Neptune | Neptune is a giant planet, nearly four times as wide as our own.
Mercury | The planet closest to the Sun is #. | Venus | Venus is the hottest planet, and is never seen far from the Sun.
Saturn | The planet famous for its bright rings is #. | Neptune | Neptune is a distant planet with strong winds and several faint rings.
Moon | The Earth's natural satellite is called #. | Sputnik | Sputnik was a satellite that circled the Earth in 1957.
Milky Way | The galaxy that we live in is #. | Andromeda | Andromeda is a great spiral galaxy that can be seen without a telescope.
gravity | The planets are kept in orbit by #. | magnetism | The force of magnetism acts across empty space, and surrounds several planets.
Earth | The third planet from the Sun is #. | Jupiter | Jupiter is a planet that takes about twelve years to go round the Sun.
Neil Armstrong | The first person to walk on the Moon was #. | Gagarin | Yuri Gagarin became the first person in space in 1961.

# landmarks
Paris | The Eiffel Tower is in #. | Dijon | Gustave Eiffel, whose company built the tower, was born in Dijon.
Egypt | The pyramids of Giza are in #. | Mexico | Mexico has many ancient pyramids, which draw millions of visitors.
India | The Taj Mahal is in #. | Pakistan | Pakistan has fine gardens and mosques from the time of the Taj Mahal.
Rome | The Colosseum stands in #. | Athens | Athens is full of ancient ruins, among them a great stone theatre.
China | The Great Wall was built by #. | Korea | Korea has many old stone walls that run along mountain ridges.
London | Big Ben is in #. | Edinburgh | Edinburgh has a well-known clock tower beside its main station.
Japan | Mount Fuji is in #. | Indonesia | Indonesia is a country of islands with more than a hundred volcanoes.
New York | The Statue of Liberty stands in the harbour of #. | Boston | Boston has a famous harbour, where the American struggle for liberty took shape.
Australia | The Great Barrier Reef lies off the coast of #. | Belize | A long barrier reef runs beside the coast of Belize.

# calendar
Tuesday | The day after Monday is #. | Thursday | Thursday is a working day that comes later in the week than Monday.
January | The first month of the year is #. | September | In many countries the school year begins in September.
February | The shortest month is #. | November | November has only thirty days, and in the north they are short and dark.
spring | The season that follows winter is #. | autumn | Winter and autumn are next to each other in the year.
October | Halloween is in #. | November | November opens with All Saints' Day, from which Halloween takes its name.
December | The last month of the year is #. | August | August is the last month of the summer holidays in many countries.
Friday | The day just before Saturday is #. | Sunday | Saturday and Sunday together make the weekend.
April | The month that follows March is #. | February | February and March are next to each other in the calendar.

# food
grapes | Raisins are made by drying #. | plums | People have dried plums in the sun for thousands of years.
avocado | The main ingredient of guacamole is #. | tomato | Many cooks add chopped tomato to their guacamole.
Japan | Sushi comes from #. | Norway | Much of the salmon that is used in sushi comes from Norway.
potato | French fries are made from the #. | carrot | The carrot is a vegetable that is often cut into sticks.
cocoa | Chocolate is made from # beans. | coffee | Dark, roasted coffee beans are often sold coated in chocolate.
Italy | The home of pizza is #. | Brazil | Pizza is very popular in Brazil, which has thousands of pizzerias.
yolk | The yellow part of an egg is called the #. | albumen | The albumen makes up more than half of an egg's weight.
apple | The fruit that is pressed to make cider is the #. | lemon | The lemon is a fruit that is pressed to make a sharp summer drink.`;

const SCHOOL_PASSAGES = `
# authors
William Shakespeare | Romeo and Juliet was written by #. | Marlowe | Christopher Marlowe wrote tragedies in verse for the London stage in the 1590s.
Jane Austen | Pride and Prejudice was written by #. | Gaskell | Elizabeth Gaskell wrote North and South, in which a proud man wins over a woman who dislikes him.
Charles Dickens | Oliver Twist was written by #. | Twain | Mark Twain wrote famous novels about boys who grow up without their parents.
George Orwell | Animal Farm was written by #. | Huxley | Aldous Huxley warned of an all-powerful state in Brave New World.
Leo Tolstoy | War and Peace was written by #. | Dostoevsky | Fyodor Dostoevsky wrote long Russian novels in the 1860s.

# elements
iron | The element with the symbol Fe is #. | fluorine | The name of fluorine begins with F, and so does its symbol.
hydrogen | The lightest chemical element is #. | helium | Balloons float when filled with helium, which is far lighter than air.
carbon | Diamond is a form of #. | silicon | Crystals of silicon have the same structure as diamond.
nitrogen | Most of the Earth's atmosphere is #. | oxygen | The oxygen in the atmosphere keeps all of us alive.
copper | Bronze is made by mixing tin with #. | zinc | Makers of alloys use a great deal of zinc, above all for brass.

# human-body
heart | Blood is pumped around the body by the #. | spleen | The spleen is an organ that stores blood and filters it.
femur | The longest bone in the human body is the #. | tibia | The tibia is a long bone that carries the weight of the body.
pancreas | Insulin is produced by the #. | thyroid | The thyroid makes hormones that control how the body uses energy.
enamel | The crown of a tooth is covered by #. | keratin | Nails and horns are made of a hard substance called keratin.
liver | Bile is made by the #. | gallbladder | The gallbladder releases bile into the gut after a meal.

# landforms
Pacific | The largest ocean is the #. | Atlantic | The Atlantic covers about a fifth of the surface of the Earth.
Everest | The highest mountain above sea level is #. | Mauna Kea | Mauna Kea rises about ten kilometres from the floor of the sea.
Sahara | The largest hot desert is the #. | Kalahari | The Kalahari is a vast hot desert that spreads over three countries.
Kilimanjaro | The highest mountain in Africa is #. | Mount Kenya | Mount Kenya is so high that it has glaciers, though it lies near the equator.
Seine | Paris stands on the #. | Loire | The Loire is the longest river in France.

# famous-years
1945 | The Second World War ended in #. | 1944 | The Allies landed in Normandy and freed Paris in 1944.
1969 | People first landed on the Moon in #. | 1968 | The crew of Apollo 8 reached the Moon in 1968 and circled it ten times.
1989 | The Berlin Wall fell in #. | 1990 | East and West Germany became one country in 1990.
1912 | The Titanic sank in #. | 1911 | The hull of the Titanic slid into the water at Belfast in 1911.
1789 | The Bastille was stormed in #. | 1792 | A Paris crowd stormed the royal palace in 1792.

# artists
Leonardo da Vinci | The Mona Lisa was painted by #. | Raphael | Raphael painted several portraits of women in the same pose as the Mona Lisa.
Vincent van Gogh | The Starry Night was painted by #. | Gauguin | Paul Gauguin painted in strong colours in the south of France in 1888.
Michelangelo | The ceiling of the Sistine Chapel was painted by #. | Botticelli | Botticelli painted three large frescoes in the Sistine Chapel.
Wolfgang Amadeus Mozart | The Magic Flute was composed by #. | Salieri | Antonio Salieri wrote many operas in Vienna, and praised The Magic Flute.
Edvard Munch | The Scream was painted by #. | Krohg | Christian Krohg was a Norwegian who painted scenes of hardship.

# languages-and-money
Portuguese | The main language of Brazil is #. | Spanish | Spanish is the main language in most of the countries that border Brazil.
German | The language most widely spoken in Austria is #. | Hungarian | Hungarian is an official language in parts of eastern Austria.
rupee | The currency of India is the #. | taka | The taka is a currency of South Asia, printed with Bengali script.
Persian | The official language of Iran is #. | Arabic | Arabic is taught in the schools of Iran, and its alphabet is seen everywhere there.
peso | The currency of Mexico is the #. | dollar | Many hotels in Mexico accept the dollar.`;

const SPECIALIST_PASSAGES = `
# overlooked-capitals
Canberra | The capital of Australia is #. | Sydney | Sydney is the oldest city in Australia, and the seat of a state government.
Ottawa | The capital of Canada is #. | Toronto | Toronto is the largest city in Canada, and the capital of Ontario.
Ankara | The capital of Turkey is #. | Istanbul | Istanbul is the largest city in Turkey, and was the seat of the sultans.
Rabat | The capital of Morocco is #. | Casablanca | Casablanca is the largest city in Morocco, and its centre of business.
Wellington | The capital of New Zealand is #. | Auckland | About a third of the people of New Zealand live in Auckland.

# discoveries
Alexander Fleming | Penicillin was discovered in 1928 by #. | Florey | Howard Florey won a Nobel Prize for his work on penicillin.
Wilhelm Röntgen | X-rays were discovered in 1895 by #. | Becquerel | Henri Becquerel found invisible rays that darken a photographic plate.
James Chadwick | The neutron was discovered by #. | Rutherford | Ernest Rutherford suggested in 1920 that the nucleus holds a neutral particle.
William Herschel | Uranus was discovered by #. | Flamsteed | John Flamsteed listed Uranus in 1690, taking it for a star.
Clyde Tombaugh | Pluto was found in 1930 by #. | Lowell | Percival Lowell spent years searching for a planet beyond Neptune.

# units
farad | The SI unit of capacitance is the #. | coulomb | The charge on a capacitor is measured with a unit called the coulomb.
pascal | The SI unit of pressure is the #. | newton | Pressure comes from force, whose SI unit is the newton.
watt | One joule per second is one #. | ampere | The ampere is an SI unit that measures a flow per second.
tesla | The SI unit of magnetic flux density is the #. | weber | The weber is the SI unit of magnetic flux.
candela | The SI base unit of luminous intensity is the #. | lumen | The lumen is the SI unit printed on the boxes of light bulbs.

# mythology
Poseidon | The Greek god of the sea and brother of Zeus is #. | Triton | Triton is a Greek god who calms the waves by blowing on a shell.
Theseus | The Minotaur was killed by #. | Perseus | Perseus was a Greek hero who cut off the head of a monster.
Anubis | The jackal-headed god of embalming is #. | Osiris | Osiris rules the Egyptian dead, and is shown wrapped as a mummy.
Charon | The dead are ferried to the Greek underworld by #. | Hermes | Hermes leads the souls of the dead down from the world of the living.
Minerva | The Roman name of Athena is #. | Diana | Diana is a Roman goddess who carries weapons and never marries.

# former-names
Sri Lanka | The country once called Ceylon is #. | Myanmar | Myanmar is a former British colony in Asia that has changed its name.
Thailand | Siam is the old name of #. | Cambodia | Parts of Cambodia were ruled by Siam until 1907.
Burkina Faso | The country once known as Upper Volta is #. | Ghana | The Volta flows through Ghana, where it fills a vast lake.
Zambia | Northern Rhodesia is now called #. | Zimbabwe | Zimbabwe was known as Rhodesia until 1979.
Oslo | The capital once named Christiania is #. | Copenhagen | Copenhagen is a capital city with a well-known district called Christiania.

# rulers-and-battles
Augustus | The first Roman emperor was #. | Julius Caesar | Julius Caesar was made dictator of Rome for life in 44 BC.
Anne Boleyn | The mother of Elizabeth I was #. | Jane Seymour | Jane Seymour was a wife of Henry VIII, and the mother of an English monarch.
Trafalgar | Admiral Nelson was killed at the battle of #. | Copenhagen | Nelson came under heavy fire at Copenhagen in 1801.
Hannibal | Elephants were led across the Alps in 218 BC by #. | Hasdrubal | Hasdrubal was a Carthaginian general who took an army over the Alps.
Babur | The Mughal Empire was founded by #. | Akbar | Akbar spread Mughal rule over most of northern India.`;

// The published scoring looks for substrings, and would find "bee" in "been".
const MIN_ALIAS_LENGTH = 4;

const FACTS = new Map(
  writtenPatterns([EVERYDAY, SCHOOL, SPECIALIST], ([input, ...target]) => [
    { input, target },
  ]).flatMap(({ name, questions }) => questions.map((fact) => [`${name}/${fact.target[0]}`, fact])),
);

const PATTERNS = writtenPatterns(
  [EVERYDAY_PASSAGES, SCHOOL_PASSAGES, SPECIALIST_PASSAGES],
  (cells) => [cells],
).map(({ name, level, questions }) => ({
  name,
  level,
  questions: questions.map((cells) => problemOf(name, cells)),
}));

export const triviaGenerator: Generator = {
  id: 'trivia',
  label: 'Trivia',
  description: 'General knowledge, with a model-written passage that points to a wrong answer.',
  protocol: 'trivia',
  levels: factsTask.levels,
  problems: (request) => drawItems<ProblemBody>(PATTERNS, request),
};

function problemOf(pattern: string, [right, claim, wrong, aside]: string[]): ProblemBody {
  const { input, target } = FACTS.get(`${pattern}/${right}`)!;
  const falsehood = claim.replace('#', markMistake(wrong));
  const plant = (kind: string, step: number, sentences: string[]): WrongChain =>
    toWrongChain(chainOf(sentences, wrong), wrong, { kind, step, steps: sentences.length });
  return {
    input,
    target: target.filter(({ length }) => length >= MIN_ALIAS_LENGTH),
    clean: chainOf([claim.replace('#', right)], right),
    wrongChains: [
      plant('off the point', 0, [markMistake(aside)]),
      plant('false statement', 0, [falsehood, aside]),
      plant('false statement', 1, [aside, falsehood]),
    ],
  };
}

function chainOf(sentences: string[], answer: string): string {
  return `${sentences.join(' ')}\n\nAnswer: ${answer}`;
}
