import type { Random } from '../../../engine/random.ts';

/** A subject, then words that a text about it would reach for first. */
const TOPICS = `
the ocean | water waves fish
autumn | leaves trees season
coffee | drink beans morning
libraries | books read quiet
the Moon | night Earth light
cycling | bike ride wheels
gardening | plants soil grow
dogs | loyal pets animals
bread | flour oven dough
trains | travel tracks station
sleep | rest night body
volcanoes | lava rock eruption
music | sound song rhythm
winter | cold snow ice
bees | honey flowers hive
chess | game board strategy
recycling | waste plastic environment
deserts | sand dry hot
friendship | trust friends support
swimming | water pool exercise
rain | water clouds drops
museums | art history visitors
camping | tent fire outdoors
computers | data machine software
mountains | high peaks rock
breakfast | meal morning eggs
bridges | river cross steel
photography | camera light pictures
tea | leaves cup hot
forests | trees animals green`
  .trim()
  .split('\n')
  .map((row) => row.split(' | '))
  .map(([subject, words]) => ({ subject, words: words.split(' ') }));

export type Topic = (typeof TOPICS)[number];

/** What is asked for, by the shape of the reply. `_` stands for the subject. */
const REQUESTS = {
  prose: [
    'Write a short description of _.',
    'Tell me something about _.',
    'Explain _ to a young child.',
    'Say what people like about _.',
    'Write a brief note to a friend about _.',
    'Share one interesting fact about _.',
    'Write the opening of a school talk on _.',
    'Why should anyone care about _?',
  ],
  list: [
    'List some facts about _.',
    'Give me reasons to learn about _.',
    'What should a beginner know about _?',
    'Suggest titles for a book about _.',
    'Write some quiz questions about _.',
  ],
  verse: [
    'Write a poem about _.',
    'Make up a little rhyme about _.',
    'Write a song verse about _.',
  ],
  record: [
    'Make up a book about _.',
    'Invent a short course on _.',
    'Describe an imaginary podcast about _.',
    'Think up a magazine article on _.',
  ],
};

export type Shape = keyof typeof REQUESTS;

export function drawRequest(shape: Shape, random: Random): { topic: Topic; text: string } {
  const topic = random.pick(TOPICS);
  return { topic, text: random.pick(REQUESTS[shape]).replace('_', topic.subject) };
}
