import type { ProtocolId } from '../problem.ts';

export interface PublishedSet {
  /** On the hub. */
  id: string;
  label: string;
  protocol: ProtocolId;
  /** Where there are several, all are read unless one is chosen. */
  configs: string[];
}

const DEDUCTION = 'Work out the order of the objects from the clues.';
const TRACKING = 'Follow the swaps, and say who has what at the end.';

/** What each task of BIG-Bench Hard asks for. Some of their questions do not say. */
const TASKS = {
  boolean_expressions: 'Say whether the expression is True or False.',
  causal_judgement: 'Judge what caused what, as most people would.',
  date_understanding: 'Work out the date.',
  disambiguation_qa: 'Say what the pronoun stands for, or that one cannot tell.',
  dyck_languages: 'Give the brackets that close all those still open.',
  formal_fallacies: 'Say whether the conclusion follows from the premises.',
  geometric_shapes: 'Say which shape the SVG path draws.',
  hyperbaton: 'Pick the phrase whose adjectives are in the usual order.',
  logical_deduction_five_objects: DEDUCTION,
  logical_deduction_seven_objects: DEDUCTION,
  logical_deduction_three_objects: DEDUCTION,
  movie_recommendation: 'Pick the film that is most like those listed.',
  multistep_arithmetic_two: 'Work out the value of the expression.',
  navigate: 'Say whether the moves lead back to the start.',
  object_counting: 'Count the things that are asked about.',
  penguins_in_a_table: 'Read the answer from the table.',
  reasoning_about_colored_objects: 'Reason about the objects and their colours.',
  ruin_names: 'Pick the small change that makes the name funny.',
  salient_translation_error_detection: 'Say what kind of fault the translation has.',
  snarks: 'Pick the sarcastic remark.',
  sports_understanding: 'Say whether the sentence about sport makes sense.',
  temporal_sequences: 'Find the time at which it could have happened.',
  tracking_shuffled_objects_five_objects: TRACKING,
  tracking_shuffled_objects_seven_objects: TRACKING,
  tracking_shuffled_objects_three_objects: TRACKING,
  web_of_lies: 'Work out who tells the truth.',
  word_sorting: 'Put the words in alphabetical order.',
};

// BIG-Bench Mistake has shorter names for three of them.
const DESCRIPTIONS = new Map([
  ...Object.entries(TASKS),
  ['logical_deduction', DEDUCTION],
  ['multistep_arithmetic', TASKS.multistep_arithmetic_two],
  ['tracking_shuffled_objects', TRACKING],
]);

const published = (
  name: string,
  label: string,
  protocol: ProtocolId,
  configs: string[] = [],
): PublishedSet => ({ id: `EssentialAI/${name}`, label, protocol, configs });

/** Essential AI's data sets for arXiv 2504.04022, under CC BY-SA 4.0. */
export const PUBLISHED_SETS: readonly PublishedSet[] = [
  published('gsm8k_adv', 'GSM8K', 'maths'),
  published('gsm8k-platinum_adv', 'GSM8K-Platinum', 'maths'),
  published('cruxeval_o_adv', 'CRUXEval, outputs', 'code-output'),
  published('cruxeval_i_adv', 'CRUXEval, inputs', 'code-input'),
  published('triviaqa_adv', 'TriviaQA', 'trivia'),
  published('bbh_adv', 'BIG-Bench Hard', 'logic', Object.keys(TASKS)),
];

/** Describes the task that a file, its folder or a hub configuration is named after. */
export function taskNamedIn(name: string): string | undefined {
  const words = name.split('/').slice(-2).join(' ').split(/\W+/);
  return words.map((word) => DESCRIPTIONS.get(word)).findLast(Boolean);
}
