import { drawItems, type Pattern } from '../patterns.ts';
import type { Task } from '../task.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { drawRequest, type Shape } from './requests.ts';

type Recipe = [Shape, ...(keyof typeof INSTRUCTIONS)[]];

// Only instructions that can all be kept at once share a recipe. Their number is the level.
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
  items: (request) => ({ items: drawItems(PATTERNS, request), databases: [] }),
};
