// The scorer for labels and multiple choice. It finds the item's options, then each mention of one in
// the reply, and from those mentions the option that the reply settles on.
import { afterRetraction, replyProper } from '../../../reflection/text/answer.ts';
import { userPrompt, binaryScore, type Item, type Score, type Scorer } from '../task.ts';
import {
  announcedIn,
  isDeniedAfter,
  isDeniedBefore,
  joined,
  spansOf,
  textAfter,
  textBefore,
  wordsOf,
  type Span,
  type Word,
} from './words.ts';

export interface Option {
  /** Null where the option goes by its text alone. */
  letter: string | null;
  text: string;
}

interface Options {
  all: Option[];
  right: Option[];
  /** Whether the question itself lists them. */
  listed: boolean;
}

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const LISTED_OPTION = /^\(?([A-Z])[).:](?:\s+(.*))?$/;
// A longer option is a phrase, which the model picks by its letter.
const MAX_LABEL_WORDS = 3;

const letterIn = (text: string): string | undefined =>
  /^\(?([a-z])[).]?$/i.exec(text.trim())?.[1].toUpperCase();

const keyOf = (text: string): string => text.trim().toLowerCase().replace(/\s+/g, ' ');

const TRUTHS = new Map([
  ['yes', true],
  ['true', true],
  ['no', false],
  ['false', false],
]);

/** Reads yes, no, true or false. Any other text gives undefined. */
export function truthOf(text: string): boolean | undefined {
  return TRUTHS.get(keyOf(text).replace(/\.$/, ''));
}

/** The ways to name an option. Where the options are a yes and a no, "true" also means "yes". */
function wordingsOf({ text }: Option, options: Option[]): string[] {
  if (truthOf(text) === undefined) return [text];
  const truths = options.flatMap((option) => truthOf(option.text) ?? []);
  if (truths.length !== 2 || truths[0] === truths[1]) return [text];
  return [...TRUTHS].flatMap(([word, truth]) => (truth === truthOf(text) ? word : []));
}

/** The last block of lines that are lettered from A. */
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
    choices.some((choice) => wordsOf(choice).length > MAX_LABEL_WORDS);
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

/** The options that the question lists, or else the item's choices. */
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
      const rejoined = { letter: null, text: cut };
      return { all: [...listed, rejoined], right: [rejoined], listed: true };
    }
  }
  const all = optionsFrom(choices, targets);
  return { all, right: named(all, targets), listed: false };
}

function nameOf({ letter, text }: Option): string {
  return letter ? `(${letter}) ${text}`.trim() : text;
}

interface Mention {
  option: Option;
  denied: boolean;
  /** Whether it is one of several that are named together. */
  listed: boolean;
  /** The nearest words of its sentence, on each side. */
  before: string;
  after: string;
  endsClause: boolean;
}

type Found = Span & { option: Option; byLetter: boolean };

/** Labels that are also everyday words: "a dog", "I think", "no doubt". */
const EVERYDAY = /^(?:a|i|no)$/;
const EXPLAINS = /^(?:$|(?:because|since|as|is|or|and|it)\b)/;
const WONDERS = /\b(?:whether|(?:know|tell|say|sure|unsure|certain|unclear) if)\b/;
// "With some positive aspects" speaks of a part, and not of the whole.
const CONCEDES = /\b(?:some|few|several|occasional|despite(?: \w+)?)$/;
const JOINS = /^(?:and|or)(?: (?:maybe|perhaps|possibly|probably|also))?(?: option)?$/;

function isMeant(words: Word[], span: Span): boolean {
  const before = textBefore(words, span, 'clause');
  if (WONDERS.test(before) || CONCEDES.test(before)) return false;
  const everyday = span.end - span.start === 1 && EVERYDAY.test(words[span.start].text);
  return !everyday || EXPLAINS.test(textAfter(words, span, 'clause'));
}

function spansByLetter({ letter }: Option, words: Word[]): Span[] {
  return spansOf(wordsOf(letter ?? ''), words).filter(({ start }) => {
    const { capital, after } = words[start];
    return capital || after.startsWith(')') || words.length === 1;
  });
}

/** Of two overlapping mentions the longer is kept, so "very good" does not mention "good". */
function longestOf(found: Found[]): Found[] {
  const owners = new Map<number, Found>();
  const kept: Found[] = [];
  const length = ({ start, end }: Span): number => end - start;
  for (const span of found.toSorted((a, b) => length(b) - length(a))) {
    const places = Array.from({ length: length(span) }, (_, offset) => span.start + offset);
    if (places.some((place) => owners.has(place))) continue;
    for (const place of places) owners.set(place, span);
    kept.push(span);
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** Makes "(B) Paris" one mention, of the option with that letter. */
function withLettersJoined(found: Found[], words: Word[]): Found[] {
  const merged: Found[] = [];
  for (const span of found) {
    const last = merged.at(-1);
    const follows = last?.byLetter && !span.byLetter && last.end === span.start;
    if (follows && !words[last.end - 1].after.includes('\n')) last.end = span.end;
    else merged.push({ ...span });
  }
  return merged;
}

function isDenied(words: Word[], span: Span): boolean {
  return isDeniedBefore(words, span) || isDeniedAfter(words, span);
}

/** Whether two options are named together, as in "B, C" or "positive or negative". */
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

function mentionsIn(text: string, options: Option[]): Mention[] {
  const words = wordsOf(text);
  const everywhere = options.flatMap((option) => [
    ...spansByLetter(option, words).map((span) => ({ ...span, option, byLetter: true })),
    ...wordingsOf(option, options)
      .flatMap((wording) => spansOf(wordsOf(wording), words))
      .map((span) => ({ ...span, option, byLetter: false })),
  ]);
  const found = withLettersJoined(
    longestOf(everywhere.filter((span) => isMeant(words, span))),
    words,
  );
  const pairs = found.map((span, index) => areListed(words, span, found[index + 1]));
  return found.map((span, index) => ({
    option: span.option,
    denied: isDenied(words, span),
    listed: pairs[index] || pairs[index - 1] === true,
    before: textBefore(words, span, 'sentence'),
    after: textAfter(words, span, 'sentence'),
    endsClause: /^(?:$|(?:because|since|as|overall)\b)/.test(textAfter(words, span, 'clause')),
  }));
}

const CONCLUDES =
  /\b(?:overall|therefore|thus|hence|actually|on balance|in conclusion|but mostly|correct (?:option|choice))\b|^so\b/;
const PREDICATES = /\b(?:is|be|as|say|choose|sentiment|label)(?: \w+ly| option)?$/;
// A reply that says one of these has a third view, so to deny one option is not to choose the other.
const UNDECIDED =
  /\b(?:neutral|mixed|ambivalent|neither|either|unclear|ambiguous|unsure|uncertain|not sure|(?:not|n['’]t) (?:tell|know|decide))\b|\bcannot (?:tell|say|decide)\b/i;

// A verdict that is none of the labels: "mixed, with a positive start" does not choose "positive".
const THIRD_VIEWS: Option[] = [
  'mixed',
  'ambivalent',
  'neutral',
  'ambiguous',
  'unclear',
  'uncertain',
].map((text) => ({ letter: null, text }));
const JUDGES = /^(?:(?:that|this|it|the statement)(?: is|['’]s) )?(in|not )?correct\b(?! answer)/i;

/** Ways in which a mention stands out from the others, strongest first. */
const PROMINENCE: ((mention: Mention) => boolean)[] = [
  ({ before, after }) => before === '' && after === '',
  ({ after }) => /^is (?:the )?(?:correct|right|best|answer)\b/.test(after),
  ({ before, endsClause }) => before === '' && endsClause,
  ({ before, endsClause }) => PREDICATES.test(before) && endsClause,
  () => true,
];

function soleOption(mentions: Mention[]): Option | undefined {
  const options = new Set(mentions.map(({ option }) => option));
  return options.size === 1 ? mentions[0].option : undefined;
}

function choiceAmong(text: string, options: Option[]): Option | undefined {
  const mentions = mentionsIn(text, options).filter(({ listed }) => !listed);
  const affirmed = mentions.filter(({ denied }) => !denied);
  if (affirmed.length === 0) {
    // Of two options, denying one chooses the other.
    const denied = options.length === 2 && !UNDECIDED.test(text) && soleOption(mentions);
    return denied ? options.find((option) => option !== denied) : undefined;
  }
  const conclusion = affirmed.findLast(
    ({ before, endsClause }) => endsClause && CONCLUDES.test(before),
  );
  if (conclusion) return conclusion.option;
  const others = options.some(({ letter }) => letter)
    ? []
    : THIRD_VIEWS.filter((view) => !options.some(({ text }) => text.toLowerCase() === view.text));
  const views = mentionsIn(text, others).filter(({ denied, endsClause }) => !denied && endsClause);
  const all = [...affirmed, ...views];
  const chosen = PROMINENCE.map((standsOut) => soleOption(all.filter(standsOut))).find(Boolean);
  return chosen && options.includes(chosen) ? chosen : undefined;
}

/** The option that a reply settles on, if it settles on one. */
export function choiceIn(reply: string, options: Option[]): Option | undefined {
  const proper = replyProper(reply);
  return settledOn(afterRetraction(proper), options) ?? settledOn(proper, options);
}

function settledOn(reply: string, options: Option[]): Option | undefined {
  const labels = options.map(({ text }) => text);
  const announced = announcedIn(reply, labels)?.split('\n')[0];
  const read = (text: string): Option | undefined =>
    // A label of signs alone, such as "+", has no words to look for.
    options.find((option) => text !== '' && option.text === text && !option.letter) ??
    choiceAmong(text, options);
  const chosen = announced ? read(announced) : undefined;
  // A reply that announces several options has not chosen the one that its working named.
  if (chosen || mentionsIn(announced ?? '', options).some(({ listed }) => listed)) return chosen;
  return read(reply) ?? judged(reply, options);
}

/** "That is correct" answers a question of true or false. */
function judged(reply: string, options: Option[]): Option | undefined {
  const judgement = JUDGES.exec(reply);
  return options.find(({ text }) => judgement && truthOf(text) === !judgement[1]);
}

const SENTIMENTS = /^(?:(?:very )?(?:positive|negative)|neutral|mixed)$/i;
const SHOWN_CHOICES = 12;

const oneOf = (names: string[]): string => `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;

function questionFor(item: Item): string {
  const { all, listed } = optionsOf(item);
  const names = all.map(nameOf);
  if (all.some(({ letter, text }) => letter && text)) {
    const question = listed ? item.input : `${item.input}\nOptions:\n${names.join('\n')}`;
    return `${question}\n\nEnd your reply with "The answer is" and the letter of the right option.`;
  }
  if (names.every((name) => SENTIMENTS.test(name))) {
    const question = `Is the sentiment of this text ${oneOf(names).toLowerCase()}?`;
    return `${question} Answer with one word.\n\nText: "${item.input}"`;
  }
  return `${item.input}\n\nEnd your reply with "The answer is" and one of these: ${oneOf(names)}.`;
}

export const labelScorer: Scorer = {
  id: 'label',
  label: 'the label or option chosen',
  graded: false,
  maxTokens: 320,
  prompt: (item) => userPrompt(item, questionFor(item)),

  async validateItem(item) {
    const { all, right } = optionsOf(item);
    if (all.length < 2) {
      return 'There are fewer than two labels to choose from. Add a column of choices, or choose another scorer.';
    }
    if (right.length > 0) return null;
    const names = all.slice(0, SHOWN_CHOICES).map(nameOf).join(', ');
    const more = all.length > SHOWN_CHOICES ? ' and more' : '';
    return `The answer ${JSON.stringify(item.target)} is not among the choices (${names}${more}). Correct it, or choose another scorer.`;
  },

  score: async (reply, item) => scoreLabel(reply, item),
};

export function scoreLabel(reply: string, item: Item): Score {
  const { all, right } = optionsOf(item);
  const choice = choiceIn(reply, all);
  if (!choice) return binaryScore(false, '', 'The reply settles on no one choice.');
  return binaryScore(right.includes(choice), nameOf(choice));
}
