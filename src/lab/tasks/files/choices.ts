import { BadRow } from './cells.ts';
import { quote, quoteAll } from './table.ts';

export const SENTIMENTS = ['negative', 'positive'];
// A small file may show only one label of such a pair.
const PAIRS = [SENTIMENTS, ['no', 'yes'], ['false', 'true'], ['invalid', 'valid']];
const IN_FULL = new Map([
  ['neg', 'negative'],
  ['pos', 'positive'],
]);
export const MOST_LABELS = 200;

const LETTER = /^\(?([a-z])[).]?$/i;
const BRACKETED_OPTION = /^\(([A-Z])\)(?= )/gm;
const ANY_OPTION = /(?<=^|\s)\(?([a-z])[).:](?=\s)/gi;

/** 0 for "A", "a)" or "(A)", and so on. */
function positionOfLetter(text: string): number | undefined {
  const letter = LETTER.exec(text)?.[1].toUpperCase();
  return letter ? letter.charCodeAt(0) - 'A'.charCodeAt(0) : undefined;
}

export function isLetter(answer: string): boolean {
  return LETTER.test(answer);
}

/** The options that a question lists in its own text, as "(A)", "(B)" ... */
export function optionsWithin(question: string, answer: string): string[] {
  // "A)", "a." and "A:" also mark steps and speakers, so they count only if a letter is the answer.
  const marks = question.matchAll(isLetter(answer) ? ANY_OPTION : BRACKETED_OPTION);
  const options: string[] = [];
  for (const [, letter] of marks) {
    if (positionOfLetter(letter) === options.length) options.push(`(${letter.toUpperCase()})`);
  }
  return options.length > 1 ? options : [];
}

export function isCommonLabel(answer: string): boolean {
  return PAIRS.some((pair) => pair.includes(labelKey(answer)));
}

/** What all spellings of one label share. */
export function labelKey(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');
}

/** The labels that the answers use, by key and in its order, each in its commonest spelling. */
export function labelsAmong(answers: string[]): Map<string, string> {
  const uses = new Map<string, number>();
  for (const answer of answers) uses.set(answer, (uses.get(answer) ?? 0) + 1);
  // Between equals, the spelling that is nearest to its key wins.
  const oddness = (text: string): number => Number(text.toLowerCase() !== labelKey(text));
  const ranked = [...uses].sort(([a, m], [b, n]) => n - m || oddness(a) - oddness(b));
  const labels = new Map(ranked.reverse().map(([text]) => [labelKey(text), text]));
  const pair = labels.size === 1 && PAIRS.find((both) => both.some((label) => labels.has(label)));
  for (const label of pair || []) labels.set(label, labels.get(label) ?? label);
  return new Map([...labels].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function labelInFull(label: string): string {
  return IN_FULL.get(label) ?? label;
}

/** The name of a numbered class. Any other answer stays as it is. */
export function nameOfClass(answer: string, names: string[]): string {
  if (names.length === 0 || !/^-?\d+$/.test(answer)) return answer;
  const name = names[Number(answer)];
  if (name !== undefined) return name;
  throw new BadRow(`The label ${answer} has no name; those from 0 up are ${quoteAll(names)}.`);
}

/** How a file's answers point at their choices. One answer such as "2" or "A" cannot tell. */
export type Pointer = 'text' | 'letter' | 'from-0' | 'from-1';

function pointedAt(answer: string, choices: string[], pointer: Pointer): string | undefined {
  if (pointer === 'text') {
    const same = (choice: string): boolean => labelKey(choice) === labelKey(answer);
    return choices.includes(answer) ? answer : choices.find(same);
  }
  if (pointer === 'letter') {
    return choices[positionOfLetter(answer) ?? -1];
  }
  return /^\d+$/.test(answer) ? choices[Number(answer) - Number(pointer === 'from-1')] : undefined;
}

/** The way of pointing that fits the most rows. Where both countings fit, they start at `first`. */
export function findPointer(rows: { answer: string; choices: string[] }[], first: 0 | 1): Pointer {
  const pointers: Pointer[] = ['letter', 'text', `from-${first}`, first ? 'from-0' : 'from-1'];
  const fits = pointers.map(
    (pointer) =>
      rows.filter(
        ({ answer, choices }) => answer && pointedAt(answer, choices, pointer) !== undefined,
      ).length,
  );
  return pointers[fits.indexOf(Math.max(...fits))];
}

/**
 * An answer as the label scorer takes it: the text of its choice, or the letter that it was.
 * Blank `choices` keep their places here, though the scorer never sees them.
 */
export function chosenBy(answer: string, choices: string[], pointer: Pointer): string {
  const shown = choices.filter(Boolean);
  for (const way of [pointer, 'text', 'letter'] as const) {
    const choice = pointedAt(answer, choices, way);
    if (choice === '') throw new BadRow(`The answer ${quote(answer)} names a blank choice.`);
    if (choice === undefined) continue;
    const isUnmistakable =
      pointedAt(answer, shown, 'letter') === choice && !pointedAt(answer, shown, 'text');
    return way === 'letter' && isUnmistakable ? answer : choice;
  }
  throw new BadRow(`The answer ${quote(answer)} is none of the choices: ${quoteAll(shown)}.`);
}
