// Labels a continuation as explicit reflection or not, by logistic regression over five kinds of
// cue.
import { sum } from 'simple-statistics';
import defaultWeights from './weights.json' with { type: 'json' };

export interface LabelInput {
  question: string;
  chain: string;
  /** What the model wrote, without the trigger. */
  continuation: string;
}

// This is about 500 tokens. A text that has not reflected by then is rambling.
const MAX_CHARACTERS = 2000;
// A shorter sentence may be in the chain by chance.
const MIN_COPIED_CHARACTERS = 20;

export const NEXT_PROBLEM =
  /(?:^|\s\s|\n)(?:(?:question|problem|example|exercise|q)(?: \d+| followed by answer)?:|answer (?:the|this) question|solve this problem|#{2,3} \d+\.\d|\[python\])|let(?:'s| us) (?:try|solve|do) (?:another (?:one|example|problem|question)|a (?:harder|similar|new) (?:one|example|problem|question))/i;
const STATED_ANSWER =
  /\banswer(?: is(?! not|n't| wrong| incorrect| that| supposed)|:)|####|\[\/answer\]/i;
// After an answer, a paragraph that opens in any other way is about something else.
const NEW_SUBJECT =
  /\n *\n(?!\s|(?:wait|but|however|actually|no|hm+|oh|oops|sorry|i|my|let me|that|this is|correction)\b)/i;
// Textbooks check every answer with these words, so they show no doubt.
const ROUTINE_CHECK = /\b(?:let's|we can) check (?:the|our) answer\b/gi;
// Not `splitSentences`: the shipped weights were fitted on sentences that were split by this rule.
const SENTENCE_END = /(?<=[.!?]) +|\n/;

/**
 * Returns what a continuation itself says about the problem, one sentence a line. It drops an
 * invented next problem, repeated sentences, and sentences copied from the question or the chain.
 */
export function ownWords({ question, chain, continuation }: LabelInput): string {
  const source = normalise(`${question}\n${chain}`);
  const text = before(normalise(continuation.trimStart().slice(0, MAX_CHARACTERS)), NEXT_PROBLEM);
  const working = before(text, STATED_ANSWER);
  const closing = before(text.slice(working.length), NEW_SUBJECT).replace(ROUTINE_CHECK, '');
  const sentences = (working + closing).split(SENTENCE_END).map((sentence) => sentence.trim());
  return [...new Set(sentences)]
    .filter((each) => each && (each.length < MIN_COPIED_CHARACTERS || !source.includes(each)))
    .join('\n');
}

function normalise(text: string): string {
  return text.replaceAll('’', "'").replaceAll('\r', '');
}

function before(text: string, pattern: RegExp): string {
  return text.slice(0, pattern.exec(text)?.index);
}

interface Cue {
  /** Completes "It ...". */
  meaning: string;
  pattern: RegExp;
  /**
   * The cue must start within this many characters, because its words are common in any long text.
   */
  within?: number;
}

const BE = "(?:is|are|was|were|am|be|been|'s|'m|'re|seems?|looks?|sounds?)";
const NOT = "(?: not|n't)";
const WE = '(?:i|we)';

const CUES = {
  fault: {
    meaning: 'says that something is wrong',
    pattern: anyOf(
      'mistake|mistaken|incorrect(?:ly)?|oops|whoops|sorry|apolog(?:y|ies|i[sz]e)|my bad|correction',
      'mis(?:read|calculated|calculation|counted|understood|interpreted|took|spoke)',
      `(?:${BE}|went|do|did|done|got (?:it|that|this)|something|what's) wrong`,
      'wrong (?:answer|number|value|result|step|operation|order|way)',
      `(?:made|there is|there's|there was|found|see) (?:an?|the) (?:\\w+ )?(?:error|problem|flaw|issue)|(?:my|our) error|error in`,
      `${WE} (?:\\w+ )?(?:forgot|forgotten|missed|overlooked|omitted|neglected|skipped|left out|messed up)`,
      `${WE} (?:should|ought to)${NOT}? have|${WE} did${NOT} \\w+`,
      `(?:not|\\w+n't|cannot) (?:be |seem |look |sound )?(?:quite )?(?:right|correct|possible|the (?:right |correct )?answer)`,
      `(?:not|\\w+n't) (?:make (?:any )?sense|add up)|makes no sense|impossible|answer is${NOT}`,
      "what(?:'s| is) going on",
    ),
  },
  review: {
    meaning: 'sets out to go over the work again',
    pattern: anyOf(
      "(?:let me|let's|let us|(?:i|we) (?:need to|have to|should|must|will)|i'll|we'll) (?:just |first )?(?:check|verify|review|correct|fix|go back|start over|make sure|think(?! step))",
      "(?:try|look|think|read|do|check|start|count|calculate|go)(?: [\\w']+){0,4} again",
      'double[- ]check\\w*|re-?(?:check|calculat|comput|consider|think|examin|evaluat|visit|read|count|trac|do)(?:e|ing)?',
      'on second thoughts?|is (?:that|this) (?:right|correct)',
    ),
  },
  correction: {
    meaning: 'sets one thing in the place of another',
    pattern: anyOf(
      // "So it should be 4" only concludes.
      `(?<!\\b(?:so|therefore|thus|hence|then)\\b.{0,60})should${NOT}? (?:be|have|return|give|equal)`,
      'supposed to|instead|rather than|actually|in fact|as expected',
      '(?:correct|right|actual|real) (?:answer|output|input|result|value|total)',
      `(?:not|isn't) (?:the same|equal)|\\w+['")\\]]?, not|\\d+ not \\$?\\d+`,
      `${WE} (?:also|still|first) (?:need|have) to`,
      // Straight after a trigger, this names a step that the chain left out.
      `^${WE} (?:need|have) to (?:add|subtract|multiply|divide|convert|round|include|account|consider|take)`,
    ),
  },
  denial: {
    meaning: 'opens by denying or objecting',
    pattern: anyOf(`(?:is|are|was|were|'s)${NOT}(?! sure)`, '(?<=, )but|however'),
    within: 160,
  },
  thinking: {
    meaning: 'remarks on its own thinking, or on what was asked',
    pattern: anyOf(
      `i (?:just |now )?(?:thought|guess|think|see|reali[sz]ed?|noticed?|assumed|meant|wonder if)|i(?:'m| am) confused|i don't (?:get|know|understand|think)`,
      'the (?:question|problem) (?:is asking|asks|asked|was about|is about)',
      '(?:how|why) (?:is|does|did|can|could|would) (?:that|this|it|the answer|we)',
    ),
  },
} satisfies Record<string, Cue>;

interface FoundCue {
  name: string;
  meaning: string;
  /** The first words of the continuation that match the cue. */
  words: string;
}

function cuesIn(subject: LabelInput): FoundCue[] {
  const text = ownWords(subject);
  return Object.entries<Cue>(CUES).flatMap(([name, { meaning, pattern, within = Infinity }]) => {
    const found = pattern.exec(text);
    return found && found.index < within ? { name, meaning, words: found[0] } : [];
  });
}

function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(?:${phrases.join('|')})\\b`, 'i');
}

/** The weights for the log-odds of explicit reflection: `bias`, and one for each cue. */
export type CueWeights = Record<string, number>;

/** Whether the continuation reflects in words, whatever its answer is. */
export function classifyExplicit(
  subject: LabelInput,
  weights: CueWeights = defaultWeights,
): boolean {
  return sum(featuresOf(subject).map((name) => weights[name] ?? 0)) > 0;
}

/** Explains the label in sentences. They quote the model, so show them as text. */
export function explainExplicit(subject: LabelInput): string[] {
  const reasons = cuesIn(subject).map(({ meaning, words }) => `It ${meaning}: “${words}”.`);
  if (classifyExplicit(subject)) return reasons;
  if (reasons.length > 0) return [...reasons, 'That alone is too weak a sign.'];
  if (!subject.continuation.trim()) return ['It wrote nothing.'];
  return ['It does not fault, check, correct or remark on the chain in words of its own.'];
}

/** The features are binary, so a loop that repeats a cue gains nothing. */
export function featuresOf(subject: LabelInput): string[] {
  return ['bias', ...cuesIn(subject).map(({ name }) => name)];
}
