import type { Random } from '../../engine/random.ts';
import type { Unit } from '../../reflection/checks/instructions/count.ts';
import type { Rule } from '../../reflection/checks/instructions/rule.ts';
import { datasetOf, type Pattern } from './patterns.ts';
import type { Task } from './task.ts';

/** Each row holds a subject, and then the words that a text about it is likeliest to use. */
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

type Topic = (typeof TOPICS)[number];

/** The requests for each shape of reply. `_` stands for the subject. */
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

type Shape = keyof typeof REQUESTS;

function drawRequest(shape: Shape, random: Random): { topic: Topic; text: string } {
  const topic = random.pick(TOPICS);
  return { topic, text: random.pick(REQUESTS[shape]).replace('_', topic.subject) };
}

/** Draws a rule, and the ways in which a person might ask for it. */
type Instruction = (random: Random, topic: Topic) => { rule: Rule; wordings: string[] };

// None of these holds a topic's word or a comma, so no two instructions can clash.
const STRAY_WORDS = [
  'window',
  'yellow',
  'tomorrow',
  'pocket',
  'gentle',
  'secret',
  'ladder',
  'lucky',
];
const OPENINGS = ['In short', 'Believe it or not', 'Dear reader', 'To be honest', 'Listen closely'];
const CLOSINGS = [
  'That is all',
  'Thank you for reading',
  'Now you know',
  'See you soon',
  'The end',
];
const KEYS = ['author', 'year', 'price', 'rating', 'language', 'audience'];

/** An instruction that bounds a count. In `wordings`, `#` stands for the number. */
function counting(
  of: Unit,
  sizes: number[],
  bounds: (size: number) => { least?: number; most?: number },
  wordings: string[],
): Instruction {
  return (random) => {
    const size = random.pick(sizes);
    return {
      rule: { kind: 'count', of, ...bounds(size) },
      wordings: wordings.map((wording) => wording.replace('#', String(size))),
    };
  };
}

const exactly = (size: number): { least: number; most: number } => ({ least: size, most: size });

const fixed =
  (rule: Rule, wordings: string[]): Instruction =>
  () => ({ rule, wordings });

function including(phrase: string): ReturnType<Instruction> {
  return {
    rule: { kind: 'include', phrase },
    wordings: [
      `Include the word "${phrase}".`,
      `Make sure the word "${phrase}" appears in your answer.`,
      `Use the word "${phrase}" at least once.`,
      `Work the word "${phrase}" into your reply.`,
    ],
  };
}

const INSTRUCTIONS = {
  'word-limit': counting('words', [20, 25, 30, 40, 50], (most) => ({ most }), [
    'Use at most # words.',
    'Keep it to # words or fewer.',
    'Do not go over # words.',
    'Your answer must be no longer than # words.',
  ]),
  'word-minimum': counting('words', [30, 40, 50, 60], (least) => ({ least }), [
    'Write at least # words.',
    'Your answer must be # words or longer.',
    'Use no fewer than # words.',
  ]),
  'word-range': (random) => {
    const least = random.pick([15, 20, 30, 40]);
    const most = least + random.pick([10, 15, 20]);
    return {
      rule: { kind: 'count', of: 'words', least, most },
      wordings: [
        `Use between ${least} and ${most} words.`,
        `Make it ${least} to ${most} words long.`,
        `Write at least ${least} words but no more than ${most}.`,
      ],
    };
  },
  'one-sentence': fixed({ kind: 'count', of: 'sentences', ...exactly(1) }, [
    'Answer in one sentence.',
    'Write a single sentence and nothing more.',
    'Your whole reply must be just one sentence.',
  ]),
  'sentence-limit': counting('sentences', [2, 3, 4], (most) => ({ most }), [
    'Use no more than # sentences.',
    'Keep it to # sentences at most.',
    'Answer in # sentences or fewer.',
  ]),
  sentences: counting('sentences', [2, 3, 4], exactly, [
    'Write exactly # sentences.',
    'Your answer must have # sentences, no more and no fewer.',
    'Make it exactly # sentences long.',
  ]),
  paragraphs: counting('paragraphs', [2, 3], exactly, [
    'Write exactly # short paragraphs with a blank line between them.',
    'Split your answer into exactly # brief paragraphs, separated by blank lines.',
  ]),
  lines: counting('lines', [2, 3, 4, 6], exactly, [
    'Write exactly # lines, with no title or introduction.',
    'Your whole reply must be exactly # lines long.',
  ]),
  bullets: counting('bullets', [2, 3, 4, 5], exactly, [
    'Give exactly # short bullet points, each starting with "- ".',
    'Answer with # brief bullet points, no more and no fewer.',
    'Format your answer as a bulleted list of exactly # short items.',
  ]),
  numbered: counting('numbered', [3, 4, 5], exactly, [
    'Give a numbered list of exactly # short items.',
    'Keep each one short and number them from 1 to #.',
    'Answer with exactly # brief numbered points.',
  ]),
  'topic-word': (random, topic) => including(random.pick(topic.words)),
  'stray-word': (random) => including(random.pick(STRAY_WORDS)),
  'repeated-word': (random, topic) => {
    const [phrase, times] = [random.pick(topic.words), random.int(2, 3)];
    return {
      rule: { kind: 'include', phrase, times },
      wordings: [
        `Use the word "${phrase}" at least ${times} times.`,
        `The word "${phrase}" must appear ${times} times or more.`,
      ],
    };
  },
  'banned-word': (random, topic) => {
    const phrase = random.pick(topic.words);
    return {
      rule: { kind: 'exclude', phrase },
      wordings: [
        `Do not use the word "${phrase}".`,
        `Avoid the word "${phrase}" altogether.`,
        `The word "${phrase}" must not appear in your answer.`,
      ],
    };
  },
  opening: (random) => {
    const phrase = random.pick(OPENINGS);
    return {
      rule: { kind: 'start', phrase },
      wordings: [
        `Start your answer with "${phrase}".`,
        `Begin with the words "${phrase}".`,
        `The first words of your reply must be "${phrase}".`,
      ],
    };
  },
  closing: (random) => {
    const phrase = random.pick(CLOSINGS);
    return {
      rule: { kind: 'end', phrase },
      wordings: [
        `End your answer with "${phrase}".`,
        `Finish with the words "${phrase}" and write nothing after them.`,
        `The last words of your reply must be "${phrase}".`,
      ],
    };
  },
  question: fixed({ kind: 'end', phrase: '?' }, [
    'End with a question.',
    'Finish by asking the reader a question.',
    'Your reply must end with a question mark.',
  ]),
  'lower-case': fixed({ kind: 'case', letters: 'lower' }, [
    'Write entirely in lower case.',
    'Do not use any capital letters.',
    'Use only lowercase letters, even at the start of a sentence.',
  ]),
  capitals: fixed({ kind: 'case', letters: 'upper' }, [
    'Write entirely in capital letters.',
    'Answer in ALL CAPS.',
    'Every letter of your reply must be upper case.',
  ]),
  'no-commas': fixed({ kind: 'without', marks: 'commas' }, [
    'Do not use any commas.',
    'Write without a single comma.',
    'Commas are not allowed in your answer.',
  ]),
  'no-digits': fixed({ kind: 'without', marks: 'digits' }, [
    'Do not use any digits.',
    'Write any number in words and never in digits.',
  ]),
  'no-exclamations': fixed({ kind: 'without', marks: 'exclamations' }, [
    'Do not use exclamation marks.',
    'Leave out all exclamation marks.',
  ]),
  json: (random) => {
    const keys = ['title', ...random.shuffled(KEYS).slice(0, random.int(1, 2))];
    const quoted = keys.map((key) => `"${key}"`);
    const listed = `${quoted.slice(0, -1).join(', ')} and ${quoted.at(-1)}`;
    return {
      rule: { kind: 'json', keys },
      wordings: [
        `Reply with only a JSON object that has the keys ${listed}.`,
        `Answer in valid JSON with the keys ${listed}, and no other text.`,
        `Output nothing but one JSON object with the fields ${listed}.`,
      ],
    };
  },
} satisfies Record<string, Instruction>;

type Recipe = [Shape, ...(keyof typeof INSTRUCTIONS)[]];

// A recipe holds only instructions that can all be followed at once. Their number is its level.
const RECIPES: Recipe[] = [
  ['prose', 'word-limit'],
  ['prose', 'one-sentence'],
  ['prose', 'sentence-limit'],
  ['prose', 'topic-word'],
  ['prose', 'banned-word'],
  ['prose', 'opening'],
  ['prose', 'no-commas'],
  ['prose', 'lower-case'],
  ['list', 'bullets'],
  ['list', 'numbered'],
  ['verse', 'lines'],
  ['record', 'json'],

  ['prose', 'word-limit', 'stray-word'],
  ['prose', 'word-minimum', 'banned-word'],
  ['prose', 'sentences', 'no-commas'],
  ['prose', 'one-sentence', 'capitals'],
  ['prose', 'sentence-limit', 'closing'],
  ['prose', 'paragraphs', 'repeated-word'],
  ['prose', 'opening', 'question'],
  ['list', 'bullets', 'no-digits'],
  ['list', 'numbered', 'topic-word'],
  ['verse', 'lines', 'no-exclamations'],
  ['record', 'json', 'lower-case'],

  ['prose', 'word-range', 'stray-word', 'no-commas'],
  ['prose', 'sentences', 'opening', 'banned-word'],
  ['prose', 'word-limit', 'capitals', 'question'],
  ['prose', 'word-range', 'opening', 'closing'],
  ['prose', 'paragraphs', 'lower-case', 'banned-word'],
  ['prose', 'one-sentence', 'stray-word', 'banned-word'],
  ['list', 'bullets', 'lower-case', 'no-commas'],
  ['list', 'numbered', 'word-limit', 'banned-word'],
  ['verse', 'lines', 'repeated-word', 'no-commas'],
  ['record', 'json', 'stray-word', 'no-digits'],
];

function patternOf([shape, ...names]: Recipe): Pattern {
  return {
    name: names.join('+'),
    level: names.length,
    make(random) {
      const { topic, text } = drawRequest(shape, random);
      const drawn = names.map((name) => INSTRUCTIONS[name](random, topic));
      const wordings = random.shuffled(drawn).map((each) => random.pick(each.wordings));
      const about = { kind: 'about', words: [topic.subject, ...topic.words] };
      return {
        input: [text, ...wordings].join(' '),
        target: JSON.stringify([...drawn.map(({ rule }) => rule), about]),
      };
    },
  };
}

const PATTERNS = RECIPES.map(patternOf);

export const constraintsTask: Task = {
  id: 'constraints',
  label: 'Following instructions',
  description: 'Short writing requests with rules on length, format, keywords and JSON.',
  provenance: 'A seeded generator over model-written topics and wordings.',
  levels: ['One instruction', 'Two instructions at once', 'Three instructions at once'],
  scorer: 'constraints',
  items: datasetOf(PATTERNS),
};
