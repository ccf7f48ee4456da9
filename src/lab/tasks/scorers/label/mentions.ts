import {
  isDeniedAfter,
  isDeniedBefore,
  joined,
  runsOf,
  textAfter,
  textBefore,
  wordsOf,
  type Run,
  type Word,
} from '../words.ts';
import { wordingsOf, type Option } from './options.ts';

export interface Mention {
  option: Option;
  denied: boolean;
  /** Whether it is one of several that are named together. */
  listed: boolean;
  /** The nearest words of its sentence, on each side. */
  before: string;
  after: string;
  endsClause: boolean;
}

type Found = Run & { option: Option; byLetter: boolean };

/** Labels that are also everyday words: "a dog", "I think", "no doubt". */
const EVERYDAY = /^(?:a|i|no)$/;
const EXPLAINS = /^(?:$|(?:because|since|as|is|or|and|it)\b)/;
const WONDERS = /\b(?:whether|(?:know|tell|say|sure|unsure|certain|unclear) if)\b/;
// "With some positive aspects" speaks of a part, and not of the whole.
const CONCEDES = /\b(?:some|few|several|occasional|despite(?: \w+)?)$/;
const JOINS = /^(?:and|or)(?: (?:maybe|perhaps|possibly|probably|also))?(?: option)?$/;

function isMeant(words: Word[], run: Run): boolean {
  const before = textBefore(words, run, 'clause');
  if (WONDERS.test(before) || CONCEDES.test(before)) return false;
  const everyday = run.end - run.start === 1 && EVERYDAY.test(words[run.start].text);
  return !everyday || EXPLAINS.test(textAfter(words, run, 'clause'));
}

function runsByLetter({ letter }: Option, words: Word[]): Run[] {
  return runsOf(wordsOf(letter ?? ''), words).filter(({ start }) => {
    const { capital, after } = words[start];
    return capital || after.startsWith(')') || words.length === 1;
  });
}

/** Where two overlap the longer stands, so "very good" is no mention of "good". */
function longestOf(found: Found[]): Found[] {
  const owners = new Map<number, Found>();
  const kept: Found[] = [];
  const length = ({ start, end }: Run): number => end - start;
  for (const run of found.toSorted((a, b) => length(b) - length(a))) {
    const places = Array.from({ length: length(run) }, (_, offset) => run.start + offset);
    if (places.some((place) => owners.has(place))) continue;
    for (const place of places) owners.set(place, run);
    kept.push(run);
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** "(B) Paris" is one mention, and the letter says of what. */
function withLettersJoined(found: Found[], words: Word[]): Found[] {
  const merged: Found[] = [];
  for (const run of found) {
    const last = merged.at(-1);
    const follows = last?.byLetter && !run.byLetter && last.end === run.start;
    if (follows && !words[last.end - 1].after.includes('\n')) last.end = run.end;
    else merged.push({ ...run });
  }
  return merged;
}

function isDenied(words: Word[], run: Run): boolean {
  return isDeniedBefore(words, run) || isDeniedAfter(words, run);
}

/** "B, C", "(A) and (D)", "positive or negative" and "yes/no" choose no one option. */
function areListed(words: Word[], first: Found, second?: Found): boolean {
  if (!second || first.option === second.option || second.start - first.end > 3) return false;
  const between = joined(words.slice(first.end, second.start));
  if (between.startsWith('or')) return JOINS.test(between);
  if (isDenied(words, first) || isDenied(words, second)) return false;
  if (words[first.end - 1].sentence !== words[second.start].sentence) return false;
  // In "B, and C has no fins" the second opens a remark of its own.
  const ends = /^(?:$|(?:and|or|are|both|because)\b)/.test(textAfter(words, second, 'clause'));
  return ends && (between === '' || JOINS.test(between));
}

export function mentionsIn(text: string, options: Option[]): Mention[] {
  const words = wordsOf(text);
  const everywhere = options.flatMap((option) => [
    ...runsByLetter(option, words).map((run) => ({ ...run, option, byLetter: true })),
    ...wordingsOf(option, options)
      .flatMap((wording) => runsOf(wordsOf(wording), words))
      .map((run) => ({ ...run, option, byLetter: false })),
  ]);
  const found = withLettersJoined(
    longestOf(everywhere.filter((run) => isMeant(words, run))),
    words,
  );
  const pairs = found.map((run, index) => areListed(words, run, found[index + 1]));
  return found.map((run, index) => {
    return {
      option: run.option,
      denied: isDenied(words, run),
      listed: pairs[index] || pairs[index - 1] === true,
      before: textBefore(words, run, 'sentence'),
      after: textAfter(words, run, 'sentence'),
      endsClause: /^(?:$|(?:because|since|as|overall)\b)/.test(textAfter(words, run, 'clause')),
    };
  });
}
