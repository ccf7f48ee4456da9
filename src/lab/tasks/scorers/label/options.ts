import type { Item } from '../../task.ts';
import { joined, wordsOf } from '../words.ts';

export interface Option {
  /** Null where the option goes by its text alone. */
  letter: string | null;
  text: string;
}

export interface Options {
  all: Option[];
  right: Option[];
  /** Whether the question itself lists them. */
  listed: boolean;
}

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const LISTED_OPTION = /^\(?([A-Z])[).:](?:\s+(.*))?$/;
// Anything longer is a phrase to pick by its letter, and no label to write out.
const MOST_LABEL_WORDS = 3;

const letterIn = (text: string): string | undefined =>
  /^\(?([a-z])[).]?$/i.exec(text.trim())?.[1].toUpperCase();

const keyOf = (text: string): string => text.trim().toLowerCase().replace(/\s+/g, ' ');

const TRUTHS = new Map([
  ['yes', true],
  ['true', true],
  ['no', false],
  ['false', false],
]);

/** Undefined for any text but yes, no, true and false. */
export function truthOf(text: string): boolean | undefined {
  return TRUTHS.get(keyOf(text).replace(/\.$/, ''));
}

/** An option's own words. Where the options have one yes and one no, "true" is "yes". */
export function wordingsOf({ text }: Option, options: Option[]): string[] {
  if (truthOf(text) === undefined) return [text];
  const truths = options.flatMap((option) => truthOf(option.text) ?? []);
  if (truths.length !== 2 || truths[0] === truths[1]) return [text];
  return [...TRUTHS].flatMap(([word, truth]) => (truth === truthOf(text) ? word : []));
}

/** The last run of lines that are lettered from A. */
function optionsListedIn(input: string): Option[] {
  let options: Option[] = [];
  for (const line of input.split('\n')) {
    const [, letter, text = ''] = LISTED_OPTION.exec(line.trim()) ?? [];
    if (letter === 'A') options = [];
    if (letter && letter === LETTERS[options.length]) options.push({ letter, text });
  }
  return options;
}

function optionsFrom(choices: string[], targets: string[]): Option[] {
  if (choices.every((choice) => /^\([a-z]\)$|^[a-z]$/i.test(choice.trim()))) {
    return choices.map((choice) => ({ letter: letterIn(choice) ?? null, text: '' }));
  }
  const keys = choices.map(keyOf);
  const lettered =
    targets.some((target) => letterIn(target) && !keys.includes(keyOf(target))) ||
    choices.some((choice) => wordsOf(choice).length > MOST_LABEL_WORDS);
  if (lettered && choices.length <= LETTERS.length) {
    return choices.map((text, index) => ({ letter: LETTERS[index], text }));
  }
  // "Yes" and "yes" in one file are one label.
  const distinct = new Map(choices.map((text) => [keyOf(text), { letter: null, text }]));
  return [...distinct.values()];
}

function named(options: Option[], targets: string[]): Option[] {
  return targets.flatMap((target) => {
    const letter = letterIn(target);
    const byLetter = options.filter((option) => option.letter === letter);
    return byLetter.length > 0
      ? byLetter
      : options.filter(({ text }) => keyOf(text) === keyOf(target));
  });
}

/** What there is to choose from: the options that the question lists, or else the item's choices. */
export function optionsOf({ input, target, choices = [] }: Item): Options {
  const targets = [target].flat().filter((each) => each.trim());
  const listed = optionsListedIn(input);
  if (listed.length > 1) {
    const right = named(listed, targets);
    if (right.length > 0 || targets.some(letterIn)) return { all: listed, right, listed: true };
    // A few BBH questions have their answer cut at its commas into several options.
    const whole = joined(listed.flatMap(({ text }) => wordsOf(text)));
    const cut = targets.find((each) => each.includes(',') && whole.includes(joined(wordsOf(each))));
    if (cut) {
      const mended = { letter: null, text: cut };
      return { all: [...listed, mended], right: [mended], listed: true };
    }
  }
  const all = optionsFrom(choices, targets);
  return { all, right: named(all, targets), listed: false };
}

export function nameOf({ letter, text }: Option): string {
  return letter ? `(${letter}) ${text}`.trim() : text;
}
