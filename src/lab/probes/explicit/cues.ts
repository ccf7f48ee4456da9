import { ownWords, type Reflecting } from './own-words.ts';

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

export interface FoundCue {
  name: string;
  meaning: string;
  /** The continuation's first words that show it. */
  words: string;
}

export function cuesIn(subject: Reflecting): FoundCue[] {
  const text = ownWords(subject);
  return Object.entries<Cue>(CUES).flatMap(([name, { meaning, pattern, within = Infinity }]) => {
    const found = pattern.exec(text);
    return found && found.index < within ? { name, meaning, words: found[0] } : [];
  });
}

function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(?:${phrases.join('|')})\\b`, 'i');
}
