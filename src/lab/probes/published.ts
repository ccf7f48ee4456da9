// The data sets and the results of "Rethinking Reflection in Pre-Training" (Essential AI, arXiv
// 2504.04022).
import type { Probe, Reflection } from './probe.ts';
import type { ProtocolId } from './problem.ts';
import { METRIC_IDS, type Metric } from './summary.ts';
import { logComputeOf } from './training.ts';

interface PublishedSet {
  /** The data set's id on the hub. */
  id: string;
  label: string;
  protocol: ProtocolId;
  /** All the configurations are read, unless the user chooses one. */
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

/** Essential AI publishes these under CC BY-SA 4.0. */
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

// Cited from "Rethinking Reflection in Pre-Training" (Essential AI, arXiv 2504.04022): the column
// Average of results/*.csv in github.com/Essential-AI/reflection at 4505268 (MIT), in percent.

type PublishedSetName = keyof typeof QWEN_ACCURACY;

/** Sizes and tokens are the round figures that the paper computes with. */
interface PublishedModel {
  name: string;
  billions: number;
  trainingTokens: number;
  /** For a checkpoint, the percentage of those tokens that it has seen. */
  percent?: number;
}

const QWEN_MODELS: PublishedModel[] = [0.5, 3, 7, 14, 32, 72].map((billions) => ({
  name: 'Qwen2.5',
  billions,
  trainingTokens: 18e12,
}));

/** Each list follows `QWEN_MODELS`. Only situational accuracy was published for them. */
const QWEN_ACCURACY = {
  gsm8k_adv: [6.9, 27.7, 43.9, 61.1, 61.6, 62.6],
  'gsm8k-platinum_adv': [7.3, 28.1, 45, 62, 63, 64],
  cruxeval_o_adv: [0.8, 6, 34, 40.2, 70.2, 68.6],
  cruxeval_i_adv: [0, 1.2, 24.7, 32.3, 51, 25.7],
  triviaqa_adv: [0.9, 5.6, 10.5, 12.5, 16.8, 16.4],
  bbh_adv: [5.3, 20.9, 33, 44.4, 46.4, 42.6],
};

/** 11 of the 40 checkpoints: the first and last of each size, and a few between. */
const OLMO_MODELS: PublishedModel[] = [
  { billions: 7, trainingTokens: 4e12, percents: [1, 3, 10, 30, 100] },
  { billions: 13, trainingTokens: 5e12, percents: [17, 50, 100] },
  { billions: 32, trainingTokens: 6e12, percents: [9, 29, 100] },
].flatMap(({ percents, ...model }) =>
  percents.map((percent) => ({ name: 'OLMo-2', ...model, percent })),
);

const OLMO_FIGURES: Record<Reflection, Record<PublishedSetName, Record<Metric, number[]>>> = {
  situational: {
    gsm8k_adv: {
      accuracy: [2, 1.7, 3.3, 2.5, 5, 5.5, 4.7, 6.3, 4.2, 6.3, 15.3],
      explicitRate: [6.1, 25.2, 32.6, 48.8, 54.8, 50.7, 56.3, 64.4, 74, 47.8, 72],
      explicitAccuracy: [0.3, 0.5, 2.4, 1.5, 3.5, 4.3, 3.5, 5.7, 3.6, 5, 13.9],
      implicitAccuracy: [1.7, 1.2, 0.9, 1, 1.6, 1.2, 1.2, 0.7, 0.7, 1.2, 1.4],
    },
    'gsm8k-platinum_adv': {
      accuracy: [1.9, 1.8, 3.2, 2.6, 5.4, 5.3, 4.9, 6.5, 4.6, 6.3, 15.4],
      explicitRate: [5.8, 24, 32.7, 48.3, 54.2, 51.5, 57.4, 64.6, 74.2, 47.6, 72.7],
      explicitAccuracy: [0.2, 0.6, 2.2, 1.7, 3.9, 4.1, 3.6, 5.6, 3.8, 5.1, 14.4],
      implicitAccuracy: [1.7, 1.2, 1, 1, 1.5, 1.2, 1.3, 0.8, 0.8, 1.2, 1.1],
    },
    cruxeval_o_adv: {
      accuracy: [0.4, 0.4, 4.4, 1.7, 8.7, 6, 2, 18.2, 6.5, 10, 19],
      explicitRate: [1.6, 0.7, 4.1, 1.1, 42.6, 21.4, 12.9, 58.7, 19.3, 33.8, 63.2],
      explicitAccuracy: [0.1, 0.1, 1.3, 0.3, 7.2, 5, 1, 17.5, 5.5, 9.8, 18.3],
      implicitAccuracy: [0.3, 0.3, 3.1, 1.4, 1.4, 1, 1, 0.7, 1, 0.3, 0.4],
    },
    cruxeval_i_adv: {
      accuracy: [0, 0, 0, 0, 0.5, 0.3, 2.3, 4.4, 1.8, 4.4, 6],
      explicitRate: [3.1, 1, 1.8, 0.3, 1.5, 12.4, 21.2, 31.4, 26.9, 53.9, 44.1],
      explicitAccuracy: [0, 0, 0, 0, 0, 0.2, 1.5, 3.3, 1.3, 4, 5.8],
      implicitAccuracy: [0, 0, 0, 0, 0.5, 0.2, 0.8, 1, 0.5, 0.3, 0.2],
    },
    triviaqa_adv: {
      accuracy: [0.8, 0.5, 2.1, 2.3, 3.9, 4.8, 3.2, 3.5, 6.6, 8.4, 11.1],
      explicitRate: [2.9, 1.7, 13.6, 5.4, 8.2, 11.8, 7.2, 5.5, 24, 18, 23],
      explicitAccuracy: [0.1, 0.1, 1.4, 1, 2, 2.3, 1.9, 2.2, 5.3, 6.5, 8.8],
      implicitAccuracy: [0.7, 0.4, 0.7, 1.2, 1.9, 2.5, 1.4, 1.4, 1.3, 1.9, 2.3],
    },
    bbh_adv: {
      accuracy: [1.9, 4, 2.2, 2.4, 2.9, 1.9, 6.8, 8.4, 4.4, 5.8, 15.7],
      explicitRate: [6.9, 16.6, 15.2, 22.7, 18.1, 18.2, 37.1, 41.7, 24.1, 26.5, 43.2],
      explicitAccuracy: [0.8, 2.7, 1.4, 2.1, 1.9, 1.6, 4.9, 7.3, 3.4, 4.6, 13.8],
      implicitAccuracy: [1.1, 1.3, 0.7, 0.4, 1, 0.4, 1.9, 1, 1, 1.1, 1.9],
    },
  },
  self: {
    gsm8k_adv: {
      accuracy: [1.4, 0, 0, 0.7, 0.7, 1, 0.8, 1.6, 0.5, 0, 0],
      explicitRate: [7.9, 18.6, 32.9, 44.3, 31.4, 38, 50.4, 49.6, 55.9, 47.1, 51.5],
      explicitAccuracy: [1.4, 0, 0, 0.7, 0, 1.6, 0, 0.8, 0, 0, 0],
      implicitAccuracy: [0, 0, 0, 0, 0.7, 0, 0.8, 0.8, 0, 0, 0],
    },
    'gsm8k-platinum_adv': {
      accuracy: [1.8, 0, 0, 0.9, 0.9, 1.6, 0.9, 0.9, 1.3, 0, 2],
      explicitRate: [8.8, 17.7, 31, 45.1, 29.2, 37.7, 45.3, 50, 60, 46, 54],
      explicitAccuracy: [0.9, 0, 0, 0.9, 0, 1.9, 0, 0, 0, 0, 2],
      implicitAccuracy: [0.9, 0, 0, 0, 0.9, 0, 0.9, 0.9, 0, 0, 0],
    },
    cruxeval_o_adv: {
      accuracy: [0, 0, 0, 0, 0.3, 0.3, 0, 0.6, 0, 0.8, 0.4],
      explicitRate: [0, 0.3, 25.5, 1.9, 45.8, 35.1, 9.3, 16.3, 4.5, 14.4, 18.9],
      explicitAccuracy: [0, 0, 0, 0, 0.3, 0, 0, 0.3, 0, 0.8, 0.4],
      implicitAccuracy: [0, 0, 0, 0, 0, 0.3, 0, 0.3, 0, 0, 0],
    },
    cruxeval_i_adv: {
      accuracy: [0, 0, 0, 0, 0.4, 0, 0.4, 1.5, 1.1, 1.1, 1.7],
      explicitRate: [0, 0, 2.9, 0, 1.4, 10.8, 3.8, 15, 26, 18.8, 5],
      explicitAccuracy: [0, 0, 0, 0, 0, 0, 0, 1.2, 0.6, 1.1, 0],
      implicitAccuracy: [0, 0, 0, 0, 0.4, 0, 0.4, 0.4, 0.6, 0, 1.7],
    },
    triviaqa_adv: {
      accuracy: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
      explicitRate: [0, 4.9, 12.2, 24.4, 24.4, 19.3, 8.4, 24.1, 27.5, 41.2, 39.2],
      explicitAccuracy: [0, 0, 0, 0, 2.4, 1.2, 0, 0, 2, 0, 0],
      implicitAccuracy: [0, 0, 2.4, 0, 0, 0, 1.2, 1.2, 0, 0, 0],
    },
    bbh_adv: {
      accuracy: [0.3, 0.9, 0, 0.1, 0.1, 0.3, 0.3, 0.3, 0.5, 0.6, 2],
      explicitRate: [0.4, 8.7, 15.2, 20.9, 24.7, 13.9, 27.8, 43.6, 31.1, 31.1, 44.6],
      explicitAccuracy: [0, 0.8, 0, 0.1, 0, 0.2, 0.3, 0.3, 0.5, 0.2, 2],
      implicitAccuracy: [0.3, 0.1, 0, 0, 0.1, 0.1, 0, 0, 0, 0.5, 0],
    },
  },
};

export interface ReferencePoint {
  /** A name such as Qwen2.5-7B. */
  model: string;
  /** How far through its training, for a checkpoint. */
  percent?: number;
  /** A chart joins the points of one family. */
  family: string;
  logCompute: number;
  /** The published metrics, from 0 to 1. */
  shares: Partial<Record<Metric, number>>;
}

/** The paper's figures on one of its data sets. */
export interface References {
  set: PublishedSetName;
  reflection: Reflection;
  /** The caption cites the figures, and says whether they cover the probe's own items. */
  caption: string;
  points: ReferencePoint[];
}

type Subject = Pick<Probe, 'protocol' | 'reflection' | 'source'>;

/** The first set of each protocol is the nearest to our generated items. */
const SETS: Record<ProtocolId, PublishedSetName[]> = {
  maths: ['gsm8k_adv', 'gsm8k-platinum_adv'],
  'code-output': ['cruxeval_o_adv'],
  'code-input': ['cruxeval_i_adv'],
  logic: ['bbh_adv'],
  trivia: ['triviaqa_adv'],
};

export function referencesFor({ protocol, reflection, source }: Subject): References {
  const plain = (name: string): string => name.toLowerCase().replaceAll('-', '_');
  const named = SETS[protocol].find(
    (set) => source.kind === 'file' && plain(source.name).includes(plain(set)),
  );
  const set = named ?? SETS[protocol][0];
  const items =
    reflection === 'self'
      ? `for self-reflection on each model's own wrong answers to the questions of ${set}: other items than this probe's`
      : named
        ? `on all of ${set}, the set that this probe's file is named after`
        : source.kind === 'task'
          ? `on ${set}: other items than this probe's`
          : `on all of ${set}, not on this probe's file`;
  const caption = `Published in arXiv 2504.04022, ${items}.`;
  return { set, reflection, caption, points: pointsOn(set, reflection) };
}

function pointsOn(set: PublishedSetName, reflection: Reflection): ReferencePoint[] {
  const figures = OLMO_FIGURES[reflection][set];
  const olmo = OLMO_MODELS.map((model, at) =>
    pointOf(model, Object.fromEntries(METRIC_IDS.map((id) => [id, figures[id][at] / 100]))),
  );
  if (reflection === 'self') return olmo;
  const qwen = QWEN_MODELS.map((model, at) =>
    pointOf(model, { accuracy: QWEN_ACCURACY[set][at] / 100 }),
  );
  return [...qwen, ...olmo];
}

function pointOf(
  { name, billions, trainingTokens, percent }: PublishedModel,
  shares: ReferencePoint['shares'],
): ReferencePoint {
  const model = `${name}-${billions}B`;
  const logCompute = logComputeOf(billions * 1e9, (trainingTokens * (percent ?? 100)) / 100);
  return { model, percent, family: percent ? model : name, logCompute, shares };
}
