import { datasetOf, writtenPatterns } from './patterns.ts';
import type { Task } from './task.ts';

// Model-written. Each row holds a question, then every answer that is accepted.

export const EVERYDAY = `
# famous-capitals
What is the capital of France? | Paris
Which city is the capital of Japan? | Tokyo
Name the capital of Italy. | Rome | Roma
In which city does the German parliament meet? | Berlin
Madrid is the capital of which country? | Spain
What is Egypt's capital city? | Cairo
Which country has Athens as its capital? | Greece | Hellenic Republic
What is the capital of Russia? | Moscow
Which city is the capital of the United Kingdom? | London
Beijing is the capital of which country? | China | PRC

# animals
What is the tallest living animal? | giraffe | giraffes
Which animal is the fastest runner on land? | cheetah | cheetahs
What is a baby cat called? | kitten | kittens | kitty
Which insects make honey? | bees | bee | honeybees | honeybee
Which large grey animal has a trunk and tusks? | elephant | elephants
What plant do giant pandas mainly eat? | bamboo
Which African relative of the horse has black and white stripes? | zebra | zebras
What is a baby dog called? | puppy | pup | puppies | pups | whelp
Which humped animal is called the ship of the desert? | camel | camels | dromedary
What is the largest animal alive today? | blue whale | blue whales

# everyday-counts
How many days are there in a week? | 7
How many legs does a spider have? | 8
A triangle has how many sides? | 3
How many months make a year? | 12
How many minutes are in an hour? | 60
How many letters are in the English alphabet? | 26
How many years does a century last? | 100
How many eggs are in a dozen? | 12
How many hours are there in a day? | 24
How many wheels does a bicycle have? | 2

# colours
What colour is a ripe banana? | yellow
Which colour do you get by mixing blue and yellow paint? | green
What colour is a clear sky at midday? | blue
Which colour of traffic light means stop? | red
What colour is fresh snow? | white
Mixing red and white paint gives which colour? | pink
What colour is an emerald? | green
What is the colour of coal? | black
Which colour do red and yellow paint make together? | orange
What colour is the maple leaf on the flag of Canada? | red

# solar-system
Which planet is known as the Red Planet? | Mars
What is the largest planet in the Solar System? | Jupiter
Which planet is closest to the Sun? | Mercury
What is the name of the star that the Earth orbits? | Sun | Sol
Which planet is famous for its bright rings? | Saturn
What is the Earth's natural satellite called? | Moon | Luna
Which galaxy do we live in? | Milky Way
What force keeps the planets in orbit? | gravity | gravitation | gravitational
Which planet is third from the Sun? | Earth
Who was the first person to walk on the Moon? | Neil Armstrong | Armstrong

# landmarks
In which city is the Eiffel Tower? | Paris
In which country are the pyramids of Giza? | Egypt
Which country is home to the Taj Mahal? | India
The Colosseum stands in which city? | Rome | Roma
Which country built the Great Wall? | China | Chinese
In which city would you find Big Ben? | London | Westminster
Mount Fuji is in which country? | Japan
Which city's harbour holds the Statue of Liberty? | New York | NYC
Off which country's coast is the Great Barrier Reef? | Australia | Australian
Which Californian city is famous for the Golden Gate Bridge? | San Francisco

# calendar
Which day comes after Monday? | Tuesday
What is the first month of the year? | January
Which month is the shortest? | February
Which season follows winter? | spring | springtime
In which month is Halloween? | October
What is the last month of the year? | December
Which day comes just before Saturday? | Friday
Which season lies between summer and winter? | autumn | fall
Which month follows March? | April
What do we call a year with 366 days? | leap year | leap

# food
Which fruit is dried to make raisins? | grapes | grape
What is the main ingredient of guacamole? | avocado | avocados
Which country does sushi come from? | Japan | Japanese
Which vegetable are French fries made from? | potato | potatoes
What is frozen water called? | ice
Which beans is chocolate made from? | cocoa | cacao
Which country is the home of pizza? | Italy | Italian
What is the yellow part of an egg called? | yolk
Which grain is risotto made with? | rice | arborio
Which fruit is pressed to make cider? | apple | apples`;

export const SCHOOL = `
# authors
Who wrote Romeo and Juliet? | William Shakespeare | Shakespeare
Who is the author of Pride and Prejudice? | Jane Austen | Austen
Which novelist wrote Oliver Twist? | Charles Dickens | Dickens
Animal Farm was written by whom? | George Orwell | Orwell | Eric Blair | Eric Arthur Blair
Who wrote War and Peace? | Leo Tolstoy | Tolstoy | Tolstoi
Which writer created Sherlock Holmes? | Arthur Conan Doyle | Doyle
Who wrote the novel Frankenstein? | Mary Shelley | Shelley
To which poet is the Odyssey attributed? | Homer
Who wrote Don Quixote? | Miguel de Cervantes | Cervantes
Who is the author of The Hobbit? | J. R. R. Tolkien | Tolkien

# elements
Which element has the symbol Fe? | iron
What is the chemical symbol for gold? | Au
What is the lightest chemical element? | hydrogen
Which metal is liquid at 20 degrees Celsius and was used in thermometers? | mercury | quicksilver | Hg
Diamond is a form of which element? | carbon
Which gas makes up most of the Earth's atmosphere? | nitrogen | N2
Na is the symbol of which element? | sodium
What is the chemical formula of water? | H2O
Which element has atomic number 2? | helium
Which metal is mixed with tin to make bronze? | copper | Cu

# human-body
Which organ pumps blood around the body? | heart
What is the longest bone in the human body? | femur | thigh bone | thighbone
Which organ produces insulin? | pancreas
What is the largest organ of the human body? | skin
Which organs filter the blood to make urine? | kidneys | kidney
What is the coloured ring around the pupil called? | iris
How many chambers does the human heart have? | 4
Which protein carries oxygen in red blood cells? | haemoglobin | hemoglobin
What hard substance covers the crown of a tooth? | enamel
Which organ makes bile? | liver

# landforms
What is the largest ocean? | Pacific
Which mountain is the highest above sea level? | Everest | Chomolungma | Sagarmatha
What is the largest hot desert? | Sahara
Which river flows through Cairo? | Nile
Which mountain range runs down the west of South America? | Andes | Andean
What is the highest mountain in Africa? | Kilimanjaro
On which river does Paris stand? | Seine
Which sea lies between Italy and Libya? | Mediterranean
Which river carved the Grand Canyon? | Colorado
On which continent is the South Pole? | Antarctica | Antarctic

# famous-years
In which year did the Second World War end? | 1945
In what year did people first land on the Moon? | 1969
Which year saw the fall of the Berlin Wall? | 1989
In which year did the Titanic sink? | 1912
In what year did Columbus first reach the Americas? | 1492
The First World War began in which year? | 1914
In which year was the Battle of Hastings? | 1066
In what year was the Bastille stormed? | 1789
In which year was the US Declaration of Independence adopted? | 1776
In what year was the Soviet Union dissolved? | 1991

# artists
Who painted the Mona Lisa? | Leonardo da Vinci | Leonardo | da Vinci
Which artist painted The Starry Night? | Vincent van Gogh | van Gogh
Who painted the ceiling of the Sistine Chapel? | Michelangelo | Buonarroti
Guernica is a painting by whom? | Pablo Picasso | Picasso
Who composed the violin concertos The Four Seasons? | Antonio Vivaldi | Vivaldi
Which composer wrote the opera The Magic Flute? | Wolfgang Amadeus Mozart | Mozart
Who wrote the music for Swan Lake? | Pyotr Tchaikovsky | Tchaikovsky | Chaikovsky | Tschaikowsky
Which Norwegian painted The Scream? | Edvard Munch | Munch
Who sculpted The Thinker? | Auguste Rodin | Rodin
Whose Ninth Symphony contains the Ode to Joy? | Ludwig van Beethoven | Beethoven

# languages-and-money
What is the main language of Brazil? | Portuguese
What is the currency of Japan? | yen | JPY
Which language is most widely spoken in Austria? | German
What is India's currency called? | rupee | rupees | INR
What is the official language of Egypt? | Arabic
Which currency replaced the German mark? | euro | euros | EUR
Which language was used for law and government in ancient Rome? | Latin
What is the currency of Mexico? | peso | pesos | MXN
What is the official language of Iran? | Persian | Farsi
Which currency is used in Switzerland? | Swiss franc | franc | francs | CHF

# scientific-terms
By what process do plants make food from sunlight? | photosynthesis
What is an animal that eats only plants called? | herbivore | herbivores | herbivorous
Which particle in an atom carries a negative charge? | electron | electrons
What is the green pigment in leaves? | chlorophyll
What do we call the change of a gas into a liquid? | condensation | condensing | liquefaction
What is the longest side of a right-angled triangle called? | hypotenuse
Which instrument measures air pressure? | barometer | barometers | manometer
What is molten rock called while it is still underground? | magma
What is the name for a polygon with six sides? | hexagon
Which organelle is called the powerhouse of the cell? | mitochondrion | mitochondria`;

export const SPECIALIST = `
# overlooked-capitals
What is the capital of Australia? | Canberra
Which city is the capital of Canada? | Ottawa
Name the capital of Turkey. | Ankara
Which city replaced Lagos as the capital of Nigeria? | Abuja
What is Morocco's capital? | Rabat
What is the capital of New Zealand? | Wellington
Ljubljana is the capital of which country? | Slovenia
Which city is the capital of Bhutan? | Thimphu | Thimpu
Which country has Windhoek as its capital? | Namibia
What is the capital of the US state of Nevada? | Carson City

# discoveries
Who discovered penicillin in 1928? | Alexander Fleming | Fleming
Which chemist published a periodic table in 1869? | Dmitri Mendeleev | Mendeleev | Mendeleyev
Who discovered X-rays in 1895? | Wilhelm Röntgen | Röntgen | Roentgen
Which friar worked out the laws of heredity from pea plants? | Gregor Mendel | Mendel
Who discovered the neutron? | James Chadwick | Chadwick
Which astronomer discovered Uranus? | William Herschel | Herschel
Who proposed continental drift in 1912? | Alfred Wegener | Wegener
Who found Pluto in 1930? | Clyde Tombaugh | Tombaugh
Which doctor vaccinated a boy against smallpox with cowpox in 1796? | Edward Jenner | Jenner
Who patented dynamite? | Alfred Nobel | Nobel

# units
What is the SI unit of electrical resistance? | ohm | ohms | Ω
Which SI unit measures capacitance? | farad | farads
What is the SI unit of pressure called? | pascal | pascals | Pa
Which SI unit equals one joule per second? | watt | watts
What is the SI unit of magnetic flux density? | tesla | teslas
Luminous intensity is measured in which SI base unit? | candela | candelas | cd
What is the SI unit of inductance? | henry | henries | henrys
Which SI unit measures electric charge? | coulomb | coulombs
How many feet are in a statute mile? | 5280
How many metres make a nautical mile? | 1852

# mythology
Who is the Greek god of the sea, brother of Zeus? | Poseidon
What is the name of Thor's hammer? | Mjölnir | Mjollnir | Mjolner
Which hero killed the Minotaur? | Theseus
Which jackal-headed Egyptian god watched over embalming? | Anubis | Anpu
Who ferries the dead to the Greek underworld? | Charon | Kharon
What is the Roman name of the goddess Athena? | Minerva
Who was the wife of Odysseus? | Penelope
What is the world tree of Norse myth called? | Yggdrasil | Yggdrasill
Which Hindu god has the head of an elephant? | Ganesha | Ganesh | Ganapati | Vinayaka
Who was condemned to roll a boulder uphill for ever? | Sisyphus | Sisyphos

# former-names
What is the city once called Constantinople named today? | Istanbul
Which country was formerly called Ceylon? | Sri Lanka
Siam is the old name of which country? | Thailand
What was Tokyo called before 1868? | Edo | Yedo
Which country was known as Upper Volta? | Burkina Faso
What is the present name of Northern Rhodesia? | Zambia
Which country was once the British colony of the Gold Coast? | Ghana
What is the city of Leningrad called now? | Saint Petersburg | Petersburg
Which country was called British Honduras? | Belize
Which capital city was once named Christiania? | Oslo

# two-steps
What is the capital of the country that contains Machu Picchu? | Lima
Which river flows through the capital of Hungary? | Danube | Duna
In which town was the author of Hamlet born? | Stratford-upon-Avon | Stratford
What is the chemical symbol of the metal named after the planet Uranus? | U
What is the capital of the country where Angkor Wat stands? | Phnom Penh
What is the largest moon of the sixth planet from the Sun? | Titan
On which island was the French emperor who lost at Waterloo born? | Corsica | Corse
What is the official language of the country whose capital is Luanda? | Portuguese
Which element is named after the homeland of Marie Curie? | polonium
What is the capital of the US state that contains Mount Rushmore? | Pierre

# exact-numbers
How many keys does a standard modern piano have? | 88
How many bones does a typical adult human have? | 206
What is the atomic number of iron? | 26
How many squares does a chessboard have, counting only the smallest? | 64
How many chromosomes are in a typical human body cell? | 46 | 23 pairs
How many faces does an icosahedron have? | 20
A Shakespearean sonnet has how many lines? | 14
What number is written XC in Roman numerals? | 90
How many edges does a cube have? | 12
How many degrees do the interior angles of a pentagon add up to? | 540

# rulers-and-battles
Who was the first Roman emperor? | Augustus | Octavian
Which English king sealed Magna Carta in 1215? | King John | John
Who was the mother of Elizabeth I of England? | Anne Boleyn | Boleyn
In which battle was Admiral Nelson killed? | Trafalgar
Which Carthaginian general led elephants across the Alps in 218 BC? | Hannibal
Which dynasty was the last to rule imperial China? | Qing | Ch'ing | Manchu
What was the capital of the Aztec Empire? | Tenochtitlan
Which king of Sparta died at Thermopylae? | Leonidas
Who founded the Mughal Empire? | Babur | Babar | Baber
Which treaty of 1494 divided newly found lands between Spain and Portugal? | Tordesillas`;

const PATTERNS = writtenPatterns([EVERYDAY, SCHOOL, SPECIALIST], ([input, ...target]) => [
  { input, target },
]);

export const factsTask: Task = {
  id: 'facts',
  label: 'Facts',
  description: 'General knowledge questions with short answers that do not change.',
  provenance: 'A model-written set, with model-written answers and aliases.',
  levels: ['What a child knows', 'What school teaches', 'What a keen quiz player knows'],
  scorer: 'aliases',
  items: datasetOf(PATTERNS),
};
