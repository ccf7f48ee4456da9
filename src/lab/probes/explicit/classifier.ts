import { sum } from 'simple-statistics';
import shipped from './weights.json' with { type: 'json' };

export interface Reflecting {
  question: string;
  chain: string;
  /** What the model wrote, without the trigger. */
  continuation: string;
}

// About 500 tokens. Past this, a text that has not yet reflected is rambling.
const MOST_CHARACTERS = 2000;
// A shorter sentence may be in the chain by chance.
const LEAST_COPIED = 20;

export const NEXT_PROBLEM =
  /(?:^|\s\s|\n)(?:(?:question|problem|example|exercise|q)(?: \d+| followed by answer)?:|answer (?:the|this) question|solve this problem|#{2,3} \d+\.\d|\[python\])|let(?:'s| us) (?:try|solve|do) (?:another (?:one|example|problem|question)|a (?:harder|similar|new) (?:one|example|problem|question))/i;
const STATED_ANSWER =
  /\banswer(?: is(?! not|n't| wrong| incorrect| that| supposed)|:)|####|\[\/answer\]/i;
// After an answer, a paragraph that opens in any other way is about something else.
const NEW_SUBJECT =
  /\n *\n(?!\s|(?:wait|but|however|actually|no|hm+|oh|oops|sorry|i|my|let me|that|this is|correction)\b)/i;
// As a textbook does after every answer, with no doubt about it.
const ROUTINE_CHECK = /\b(?:let's|we can) check (?:the|our) answer\b/gi;
// Not `splitSentences`: the shipped weights were fitted on sentences that were split by this rule.
const SENTENCE_END = /(?<=[.!?]) +|\n/;

/**
 * What a continuation itself says about this problem, a sentence a line. It leaves out an invented
 * next problem, a sentence said before, and one that is copied from the question or the chain.
 */
export function ownWords({ question, chain, continuation }: Reflecting): string {
  const source = plain(`${question}\n${chain}`);
  const text = before(plain(continuation.trimStart().slice(0, MOST_CHARACTERS)), NEXT_PROBLEM);
  const working = before(text, STATED_ANSWER);
  const closing = before(text.slice(working.length), NEW_SUBJECT).replace(ROUTINE_CHECK, '');
  const sentences = (working + closing).split(SENTENCE_END).map((sentence) => sentence.trim());
  return [...new Set(sentences)]
    .filter((each) => each && (each.length < LEAST_COPIED || !source.includes(each)))
    .join('\n');
}

function plain(text: string): string {
  return text.replaceAll('’', "'").replaceAll('\r', '');
}

function before(text: string, pattern: RegExp): string {
  return text.slice(0, pattern.exec(text)?.index);
}

interface Cue {
  /** Completes "It ...". */
  meaning: string;
  pattern: RegExp;
  /** How far into the text it may come, for words that are common in any long passage. */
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
  /** The continuation's first words that show it. */
  words: string;
}

function cuesIn(subject: Reflecting): FoundCue[] {
  const text = ownWords(subject);
  return Object.entries<Cue>(CUES).flatMap(([name, { meaning, pattern, within = Infinity }]) => {
    const found = pattern.exec(text);
    return found && found.index < within ? { name, meaning, words: found[0] } : [];
  });
}

function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(?:${phrases.join('|')})\\b`, 'i');
}

/** For the log-odds of explicit reflection: `bias`, and one for each cue. */
export type CueWeights = Record<string, number>;

/** Whether the continuation reflects in so many words, whatever answer it comes to. */
export function classifyExplicit(subject: Reflecting, weights: CueWeights = shipped): boolean {
  return sum(featuresOf(subject).map((name) => weights[name] ?? 0)) > 0;
}

/** Why it got its label, in sentences. They quote the model, so show them as text. */
export function explainExplicit(subject: Reflecting): string[] {
  const reasons = cuesIn(subject).map(({ meaning, words }) => `It ${meaning}: “${words}”.`);
  if (classifyExplicit(subject)) return reasons;
  if (reasons.length > 0) return [...reasons, 'That alone is too weak a sign.'];
  if (!subject.continuation.trim()) return ['It wrote nothing.'];
  return ['It does not fault, check, correct or remark on the chain in words of its own.'];
}

/** A cue is there or not, so a loop that says it often gains nothing. */
export function featuresOf(subject: Reflecting): string[] {
  return ['bias', ...cuesIn(subject).map(({ name }) => name)];
}
