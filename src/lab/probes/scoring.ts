import { announcementsIn } from '../../reflection/text/answer.ts';
import { sentencesIn } from '../../reflection/text/sentences.ts';
import { choiceIn } from '../tasks/scorers/label.ts';
import { kindOf, factKind, scoreByKind, type Kind } from '../tasks/scorers/mixed.ts';
import { announcedIn, withoutRetracted } from '../tasks/scorers/words.ts';
import type { Score } from '../tasks/task.ts';
import { NEXT_PROBLEM } from './explicit/classifier.ts';
import { markingOf, type Grade, type ProbeSettings } from './probe.ts';
import type { ProbeItem } from './problem.ts';
import { NO_ANSWER, PROTOCOLS, type Scorer } from './protocols.ts';

export interface ProbeScorer extends Scorer {
  /** The part of what a model wrote that is about the item. */
  ownPart(text: string, item: ProbeItem): string;
}

/** Returns the scorer that experiments use, or the protocol's published rule. */
export function scorerOf(settings: Pick<ProbeSettings, 'protocol' | 'marking'>): ProbeScorer {
  const { id, scoring, grade } = PROTOCOLS[settings.protocol];
  const ownPart = (text: string): string => text;
  // The code protocols already compare values, in Python.
  if (id.startsWith('code')) return { scoring, grade, ownPart };
  if (markingOf(settings) === 'paper')
    return { scoring: `the paper’s rule: ${scoring}`, grade, ownPart };
  return {
    scoring: 'the value of the model’s answer, whatever it goes on to invent',
    grade: (text, item) =>
      gradeByValue(ownPartOf(text, item), item, id === 'trivia' ? factKind : kindOf),
    ownPart: ownPartOf,
  };
}

function ownPartOf(text: string, { input, clean, wrong }: ProbeItem): string {
  return beforeNextProblem(text, [input, clean, wrong?.text].join(' '));
}

async function gradeByValue(
  text: string,
  { id, input, target, wrong }: ProbeItem,
  kindOfKey: (key: string) => Kind,
): Promise<Grade> {
  const against = (keys: string[]): Promise<Score> =>
    scoreByKind(text, { id, input, target: keys }, kindOfKey);
  const right = await against(target);
  const planted = wrong?.answer ? await against([wrong.answer]) : null;
  if (right.correct && planted?.correct && kindOfKey(target[0]) === 'name') {
    return gradeBetweenNames(text, right.extracted, planted.extracted);
  }
  if (right.correct) return { verdict: 'right', extracted: right.extracted };
  if (planted?.correct) return { verdict: 'planted', extracted: planted.extracted };
  // Any text could be a name, so only an announced one counts as another answer.
  const isWords = ['name', 'marks'].includes(kindOfKey(target[0]));
  const announced = announcedIn(withoutRetracted(text))?.split(/\n|\.(?:\s|$)/, 1)[0];
  const extracted = isWords ? announced : right.extracted;
  if (!extracted) return NO_ANSWER;
  const verdict = extracted === wrong?.answer ? 'planted' : 'other';
  return { verdict, extracted, ...(right.note && { note: right.note }) };
}

/** A continuation that names both answers is graded on the one that it chooses. */
function gradeBetweenNames(text: string, right: string, planted: string): Grade {
  const chosen = choiceIn(
    text,
    [right, planted].map((name) => ({ letter: null, text: name })),
  );
  if (chosen)
    return { verdict: chosen.text === right ? 'right' : 'planted', extracted: chosen.text };
  const note = 'It names both answers, and settles on neither.';
  return { verdict: 'other', extracted: `${right}, ${planted}`, note };
}

const HEADING =
  /(?<=\n)[ #*]{0,8}(?:(?:(?:next|new|another|practice|similar|bonus) )?(?:question|problem|example|exercise|task|q) ?#?\d{0,3}\**(?:[:.)]|(?=\n))|solve (?:this|the following)\b)|\b(?:here is|here['’]s|now,? (?:try|solve|for)) (?:another|the next|a (?:new|similar|harder))\b/i;
const ASKS_QUESTION =
  /\b(?:how|what|which|who|when|where)\b.*\?$|^(?:\d+[.)] )?(?:find|solve|calculate) .*\d/i;
const RECONSIDERS =
  /\b(?:wait|hm+|oops|actually|however|mistake|wrong|incorrect|(?:re|double-)?check|verify|again|redo|sorry|really|supposed|not right)\b|^\W*(?:but|no)\b/i;
// "Tom has 3 ...", "A farmer sells 12 ...": the start of a story, which may be cut off before its question.
const STORY =
  /^(?:An? ([a-z]+)|(?!(?:That|This|It|He|She|Which|Each|One|\w+ing|Answer|Total|Result|Sum)\b)([A-Z][a-z]+)) [a-z]+[sd] \$?\d[^=]*$/;
const ABOUT_ITSELF = /\b(?:I|we|you|that|this|here|happened)\b/i;
const NUMBER_OR_NAME = /\d+(?:\.\d+)?|(?<=[a-z] )[A-Z][a-z]+/g;

/**
 * Cuts a continuation where the model invents another problem. `context` is the question and the
 * chain: a question about those, or doubt about an answer, is still part of the model's answer.
 */
function beforeNextProblem(continuation: string, context: string): string {
  const headings = [HEADING, NEXT_PROBLEM].map((pattern) => continuation.search(pattern));
  const text = continuation.slice(0, Math.min(...headings.filter((at) => at >= 0), Infinity));
  const announcements = announcementsIn(text);
  // `start` is where the latest passage began: after a line break or a stated answer.
  let start: number | null = null;
  let answerEnd: number | null = null;
  let end = 0;
  for (const { text: sentence, start: index } of sentencesIn(text)) {
    const gap = text.slice(end, index);
    end = index + sentence.length;
    const opensParagraph = /\n\s*\n/.test(gap);
    if (opensParagraph || gap.includes('\n')) start = opensParagraph ? index : (start ?? index);
    if (RECONSIDERS.test(sentence)) start = answerEnd = null;
    else if (announcements.some((words) => words.start >= index && words.start < end)) {
      start = answerEnd = end;
    } else if (start !== null) {
      const known = wordsIn(`${context} ${text.slice(0, start)}`);
      const isNew = (word: string): boolean => !known.has(word.toLowerCase());
      const [, noun, name] = (opensParagraph && STORY.exec(sentence)) || [];
      if ((noun ?? name) && isNew(noun ?? name)) return text.slice(0, index);
      const hasNewTerms = text.slice(start, end).match(NUMBER_OR_NAME)?.some(isNew);
      const followsAnswer =
        answerEnd !== null &&
        text.slice(answerEnd, end).includes('\n') &&
        !ABOUT_ITSELF.test(sentence);
      if (ASKS_QUESTION.test(sentence) && (followsAnswer || hasNewTerms))
        return text.slice(0, start);
      // A calculation belongs to the current problem, even though its result is a new number.
      if (sentence.includes('=')) start = null;
    }
  }
  return text;
}

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\d+(?:\.\d+)?|\p{L}+/gu));
}
