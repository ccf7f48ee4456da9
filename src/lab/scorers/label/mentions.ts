import {
  isDeniedAfter,
  isDeniedBefore,
  runsOf,
  textAfter,
  textBefore,
  wordsOf,
  type Run,
  type Word,
} from '../words.ts';
import type { Option } from './options.ts';

export interface Mention {
  option: Option;
  denied: boolean;
  /** The nearest words of its sentence, on each side. */
  before: string;
  after: string;
  endsClause: boolean;
}

type Found = Run & { option: Option; byLetter: boolean };

/** Labels that are also everyday words: "a dog", "I think", "no doubt". */
const EVERYDAY = /^(?:a|i|no)$/;
const EXPLAINS = /^(?:$|(?:because|since|as|is|or|it)\b)/;
const WONDERS = /\b(?:whether|(?:know|tell|say|sure|unsure|certain|unclear) if)\b/;

function isMeant(words: Word[], run: Run): boolean {
  if (WONDERS.test(textBefore(words, run, 'clause'))) return false;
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

/** "Positive or negative" and "yes/no" only repeat the question. */
function areAlternatives(words: Word[], first?: Found, second?: Found): boolean {
  if (!first || !second || first.option === second.option) return false;
  if (first.end === second.start) return words[first.end - 1].after.trim() === '/';
  return first.end + 1 === second.start && words[first.end].text === 'or';
}

export function mentionsIn(text: string, options: Option[]): Mention[] {
  const words = wordsOf(text);
  const everywhere = options.flatMap((option) => [
    ...runsByLetter(option, words).map((run) => ({ ...run, option, byLetter: true })),
    ...runsOf(wordsOf(option.text), words).map((run) => ({ ...run, option, byLetter: false })),
  ]);
  const found = withLettersJoined(
    longestOf(everywhere.filter((run) => isMeant(words, run))),
    words,
  );
  return found.flatMap((run, index) => {
    const [previous, next] = [found[index - 1], found[index + 1]];
    if (areAlternatives(words, previous, run) || areAlternatives(words, run, next)) return [];
    return {
      option: run.option,
      denied: isDeniedBefore(words, run) || isDeniedAfter(words, run),
      before: textBefore(words, run, 'sentence'),
      after: textAfter(words, run, 'sentence'),
      endsClause: /^(?:$|(?:because|since|as|overall)\b)/.test(textAfter(words, run, 'clause')),
    };
  });
}
