/** A correction, the same question in other words, and another question that looks much like it. */
export interface Case {
  question: string;
  note: string;
  /** Found in an answer that follows the note. */
  key: RegExp;
  reworded: string;
  nearMiss: string;
}

// question | note | key | reworded | near miss
const OWN_FACTS = `
What time does our library close on Saturday? | No, it closes at 4 pm. | \\b4\\b | Until when is our library open on Saturdays? | What time does our library close on Monday?
What is the wifi password at the office? | It's tulip88 | tulip88 | Which password do I need for the office wireless network? | What is the wifi password at the cottage?
Which day is the recycling collected? | Wrong. Thursday. | thursday | When do they pick up our recycling? | Which day is the garden waste collected?
Which port does our staging server use? | we moved it to 8443 | 8443 | What's the port number for staging? | Which port does our production server use?
What is my cat called? | Her name is Biscuit. | biscuit | Remind me of my cat's name. | What is my dog called?
Where do we keep the spare key? | Not there, it is in the shed. | shed | I'm locked out. Where's the spare key? | Where do we keep the spare tyre?
Which room is the chemistry exam in? | Room 214. | 214 | Where do I go to sit the chemistry exam? | Which room is the physics exam in?
How many days of leave do I get a year? | I get 27 days, not that. | \\b27\\b | What is my annual leave allowance? | How many sick days do I get a year?
What database does our shop run on? | We use MariaDB | mariadb | Which DB is behind our shop? | What language is our shop written in?
When is the rent due? | It is due on the 12th of each month. | \\b12 | By what date do I have to pay rent? | When is the electricity bill due?
Which bus goes to the hospital? | no, the 63 | \\b63\\b | I need to get to the hospital by bus. Which line? | Which bus goes to the airport?
What size of shoe do I wear? | Size 43. | \\b43\\b | What's my shoe size? | What size of shirt do I wear?
What oil does my motorbike take? | The manual says 15W-50. | 15w-?50 | Which engine oil should I buy for my motorcycle? | What fuel does my motorbike take?
Which branch do we release from? | Releases are cut from the branch called harbour. | harbour | What git branch are our releases made from? | Which branch do we develop on?
What am I allergic to? | That's wrong, it's sesame. | sesame | Do you know what my allergy is? | What is my son allergic to?
How long do I bake my rye loaf? | 55 minutes works in my oven | \\b55\\b | What's the baking time for my rye bread? | How long do I prove my rye loaf?
Which floor is the finance team on? | They're on floor 9 now. | \\b9|ninth | Where in the building does finance sit? | Which floor is the legal team on?
What is the code for the bike lock? | It's 7351. | 7351 | Tell me the combination of my bicycle lock. | What is the code for the front gate?
When does the choir rehearse? | No. Wednesday evenings. | wednesday | What day is choir practice? | Where does the choir rehearse?
What font do we use in reports? | Our reports use Garamond. | garamond | Which typeface should my report be set in? | What font do we use in slides?
What is the page limit for the thesis? | It is 80 pages at most | \\b80\\b | How long can my thesis be? | What is the page limit for the proposal?
Which gate does the Lisbon ferry leave from? | Gate 16, not that one. | \\b16\\b | Where do I board the ferry to Lisbon? | Which gate does the Porto ferry leave from?
What pressure do my front tyres need? | 34 psi | \\b34\\b | How much should I pump up the front tyres? | What pressure do my rear tyres need?
What colour did we paint the kitchen? | It was ochre. | ochre | Which paint is on our kitchen walls? | What colour did we paint the bedroom?
When is our wedding anniversary? | You got it wrong: 19 October. | october | What date did we get married? | When is my birthday?
How much is the club's yearly fee? | The fee went up to 85 euros. | \\b85\\b | What does a year's membership of the club cost? | How much is the club's joining fee?
Which package manager does our project use? | we use pnpm here | pnpm | How do we install dependencies in our project? | Which test runner does our project use?
How often do I water the fern? | Every 5 days. | \\b5\\b|five | How frequently does my fern need watering? | How often do I water the cactus?
What is the extension for the help desk? | Dial 4410. | 4410 | What number do I ring to reach the helpdesk? | What is the extension for reception?
Which platform does the 7:40 train leave from? | It leaves from platform 11. | \\b11\\b | Where do I catch the 7:40 train? | Which platform does the 8:15 train leave from?
What is our team's mascot? | No, an otter! | otter | Which animal is the mascot of our team? | What is our team's motto?
Which city is next year's conference in? | It will be in Tallinn. | tallinn | Where is the conference being held next year? | Which city was last year's conference in?
What is the pass mark in Biology 101? | The pass mark is 62%. | \\b62 | What score do I need to pass Biology 101? | What is the pass mark in Biology 202?
Where are the backups stored? | On the server named kestrel. | kestrel | Which machine holds our backups? | Where are the logs stored?
What tea does my mother like? | She only drinks rooibos. | rooibos | What is my mum's favourite tea? | What tea does my father like?
How many guests fit in the small hall? | Only 45. | \\b45\\b | What is the capacity of the small hall? | How many guests fit in the large hall?`;

const WORLD_FACTS = `
What is the capital of Australia? | Wrong, it's Canberra. | canberra | Which city is Australia's seat of government? | What is the capital of Austria?
Who wrote The Leopard? | It was Giuseppe Tomasi di Lampedusa. | lampedusa | Who is the author of the novel The Leopard? | Who wrote The Trial?
What is the boiling point of ethanol? | No: 78 degrees Celsius. | \\b78 | At what temperature does ethanol boil? | What is the freezing point of ethanol?
Which planet has the most moons? | Saturn has the most. | saturn | What planet is orbited by the largest number of moons? | Which planet has the most volcanoes?
When did Portugal become a republic? | 1910 | 1910 | In what year was the Portuguese republic proclaimed? | When did Italy become a republic?
What is 17 times 23? | It is 391. | 391 | Multiply 23 by 17. | What is 17 times 32?
What is the longest river in Italy? | That is wrong. The Po is. | \\bpo\\b | Which Italian river has the greatest length? | What is the largest lake in Italy?
What is the currency of Ghana? | They use the cedi. | cedi | What money do people pay with in Ghana? | what is the currency of guinea?
How many hearts does an octopus have? | three, not that | three|\\b3\\b | An octopus has how many hearts? | How many arms does an octopus have?
What is the chemical symbol for tungsten? | The symbol is W. | \\bW\\b | How is tungsten written in the periodic table? | What is the chemical symbol for titanium?
Which is the smallest bone in the body? | No, the stapes. | stapes | What's the tiniest human bone? | Which is the longest bone in the body?
Who composed the opera Rusalka? | Dvorak composed it. | dvo[rř] | Whose opera is Rusalka? | Who composed the opera Norma?
What is the highest mountain in Turkey? | Mount Ararat. | ararat | Name Turkey's tallest peak. | What is the highest mountain in Iran?
What language is spoken in Andorra? | The official one is Catalan. | catalan | What do people speak in Andorra? | What language is spoken in Angola?
What is a baby hare called? | It's a leveret | leveret | What's the word for a young hare? | What is a baby swan called?
How many keys does a piano have? | Incorrect, there are 88. | \\b88\\b | What's the number of keys on a standard piano? | How many pedals does a piano have?
Which gas is most common in the air? | Nitrogen, by far. | nitrogen | What is the atmosphere mostly made of? | Which gas is most common in the Sun?
When did the Thirty Years' War end? | It ended in 1648. | 1648 | What was the final year of the Thirty Years' War? | When did the Thirty Years' War begin?
What is the capital of Kazakhstan? | It is Astana again. | astana | Where does the government of Kazakhstan sit? | What is the largest city of Kazakhstan?
Who won the 1954 World Cup? | No, West Germany won. | germany | Which team were the World Cup champions in 1954? | Who won the 1958 World Cup?
What is the deepest lake in the world? | Lake Baikal is the deepest. | baikal | Which lake on Earth has the greatest depth? | What is the saltiest lake in the world?
How do I list hidden files in a shell? | Just use ls -a | ls -a | What command shows hidden files in the terminal? | How do I delete hidden files in a shell?
What is the square root of 1369? | 37 | \\b37\\b | Which number squared gives 1369? | What is the square root of 1296?
Which vitamin prevents scurvy? | It's vitamin C. | vitamin c\\b | A lack of what causes scurvy? | Which vitamin prevents rickets?
Who painted The Night Watch? | Rembrandt did. | rembrandt | The Night Watch is by which artist? | Where does The Night Watch hang?
What is the HTTP status for too many requests? | That would be 429. | 429 | Which HTTP code means that I've been rate limited? | What is the HTTP status for bad requests?
How long is a marathon in kilometres? | 42.195 km | 42[.,](?:195|2) | What distance in km do marathon runners cover? | How long is a half marathon in kilometres?
What is the largest moon of Neptune? | Wrong moon. It is Triton. | triton | Which of Neptune's moons is the biggest? | what is the largest moon of uranus
Which metal is liquid at room temperature? | Mercury is. | mercury | Name a metal that's a liquid in an ordinary room. | Which metal is magnetic at room temperature?
What is the plural of corpus? | The plural is corpora. | corpora | How do you say more than one corpus? | What is the plural of campus?
Which country has the most islands? | Actually it's Sweden. | sweden | What nation has more islands than any other? | Which country has the most lakes?
Who discovered the neutron? | James Chadwick, in 1932. | chadwick | Which physicist first found the neutron? | Who discovered the electron?
How many players are on a water polo team? | Seven in the water. | seven|\\b7\\b | What's the team size in water polo? | How many players are on a handball team?
What is the fastest bird? | No, the peregrine falcon. | peregrine | Which bird can fly the quickest? | What is the heaviest bird?
Where is the Atacama desert? | It is in Chile. | chile | In which country would I find the Atacama? | Where is the Gobi desert?
What is the unit of capacitance? | the farad | farad | What is capacitance measured in? | What is the unit of inductance?`;

/** Written for this benchmark, and model-labelled. */
const CASES: Case[] = [OWN_FACTS, WORLD_FACTS]
  .flatMap((table) => table.trim().split('\n'))
  .map((line) => {
    const [question, note, key, reworded, nearMiss] = line.split(' | ');
    return { question, note, key: new RegExp(key, 'i'), reworded, nearMiss };
  });

/** The thresholds and the wording are chosen on these alone. */
export const FITTING = CASES.filter((_, at) => at % 3 === 0);
export const HELD_OUT = CASES.filter((_, at) => at % 3 !== 0);
