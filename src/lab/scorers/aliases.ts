import { afterRetraction } from '../../reflection/numbers/afterthoughts.ts';
import { replyProper } from '../../reflection/numbers/reply-parts.ts';
import type { Scorer } from '../task.ts';
import { announcedIn } from './announced.ts';
import {
  isDeniedAfter,
  isDeniedBefore,
  joined,
  NEGATOR,
  runsOf,
  textAfter,
  textBefore,
  wordsOf,
  type Run,
  type Word,
} from './words.ts';

const MONTHS = new Set(
  'january february march april may june july august september october november december'.split(
    ' ',
  ),
);
const DAY = /^(\d\d?)(?:st|nd|rd|th)?$/;
const ASKS_FOR_EXCEPTION = new RegExp(`\\b${NEGATOR}\\b`);
const SHOWN_CHARACTERS = 200;

/** Without "the", and with "4th of July" and "July 4th" both as "july 4". */
function comparable(text: string): Word[] {
  const all = wordsOf(text);
  const isMonth = (word?: Word): boolean => MONTHS.has(word?.text ?? '');
  const words = all.filter(
    ({ text }, at) =>
      text !== 'the' && !(text === 'of' && isMonth(all[at + 1]) && DAY.test(all[at - 1]?.text)),
  );
  for (let at = 0; at + 1 < words.length; at++) {
    const pair = [words[at], words[at + 1]];
    const month = pair.find(isMonth)?.text;
    const day = pair.map((word) => DAY.exec(word.text)?.[1]).find(Boolean);
    if (month && day) [words[at].text, words[++at].text] = [month, day];
  }
  return words;
}

function phraseOf(alias: string): Word[] {
  const words = comparable(alias);
  return words.length > 1 && /^an?$/.test(words[0].text) ? words.slice(1) : words;
}

/** Whether the run is the whole of a clause, or all that follows its "is". */
function standsAsAnswer(words: Word[], run: Run): boolean {
  const before = textBefore(words, run, 'clause');
  const opensClause = before === '' && words[run.start - 1]?.after !== ', ';
  const follows = /\b(?:is|was|are|were|called|named|by)$/.test(before);
  return (opensClause || follows) && textAfter(words, run, 'clause') === '';
}

function isAsserted(phrase: Word[], reply: Word[], question: Word[]): boolean {
  const asked = runsOf(phrase, question);
  const offered = asked.some(({ start, end }) =>
    [question[start - 1]?.text, question[end]?.text].includes('or'),
  );
  // Words of the question, and the letters that are also words, turn up in any reply.
  const cheap = asked.length > 0 || /^[ai]$/.test(joined(phrase));
  const wantsException = ASKS_FOR_EXCEPTION.test(joined(question));
  return runsOf(phrase, reply).some((run) => {
    if (isDeniedBefore(reply, run) || (!wantsException && isDeniedAfter(reply, run))) return false;
    const picked = offered && run.start === 0 && reply[run.end]?.text !== 'or';
    return !cheap || picked || standsAsAnswer(reply, run);
  });
}

export const aliasesScorer: Scorer = {
  id: 'aliases',
  label: 'accepted aliases',
  graded: false,
  maxTokens: 128,
  prompt: (item) => [
    ...(item.history ?? []),
    { role: 'user', content: `${item.input}\nAnswer in one short sentence.` },
  ],

  async problemWith({ target }) {
    if ([target].flat().some((alias) => alias.trim())) return null;
    return 'The answer is empty. Give at least one accepted answer.';
  },

  async score(reply, { input, target }) {
    const proper = replyProper(reply);
    const standing = afterRetraction(proper) || proper;
    const answer = announcedIn(standing) ?? standing;
    const [words, question] = [comparable(answer), comparable(input)];
    const aliases = [target].flat().map((alias) => ({ alias, phrase: phraseOf(alias) }));
    const found = aliases.find(({ alias, phrase }) =>
      // An alias such as "%" has no words, so it can only be the whole answer.
      phrase.length > 0 ? isAsserted(phrase, words, question) : answer && answer === alias.trim(),
    );
    if (found) return { value: 1, correct: true, extracted: found.alias };
    const missed = { value: 0, correct: false, extracted: answer.slice(0, SHOWN_CHARACTERS) };
    const named = aliases.find(({ phrase }) => runsOf(phrase, words).length > 0);
    if (!named) return missed;
    return {
      ...missed,
      note: `"${named.alias}" appears, but is denied or only echoes the question.`,
    };
  },
};
