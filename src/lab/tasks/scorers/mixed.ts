import type { Message } from '../../../engine/model.ts';
import type { Item, Score, Scorer } from '../task.ts';
import { markExact } from './exact.ts';
import { labelScorer, markLabel, optionsOf, truthOf } from './label.ts';
import { markName } from './names.ts';
import { isQuantity, markNumber, numberScorer } from './number.ts';
import { markSymbolic, symbolicScorer } from './symbolic.ts';
import { isTime, markTime } from './time.ts';

export type Kind = 'truth' | 'time' | 'number' | 'maths' | 'name' | 'marks';

const MARKERS: Record<Kind, (reply: string, item: Item) => Score | Promise<Score>> = {
  truth: markTruth,
  time: markTime,
  number: markNumber,
  maths: markSymbolic,
  name: markName,
  marks: markExact,
};

const MATHS = /\\[a-z]{2}|[\w)]\^|\d[a-z]\s?[-+=]|[√π]|^\d+!|\bsqrt\(|\d ?pi\b/i;
// Algebra as it is typed: no words, and a relation, a coefficient, or a sum with a letter in it.
const WORDLESS = /^(?!.*[a-z]{3})[\da-z\s.,()+\-−*/<>=≤≥≠²³]+$/i;
const ALGEBRA = /[\w)] ?[<>=≤≥≠]|\d[abcknpqtxyz]+\b|\b[a-z](?:[²³]| ?[-+−*] ?(?:\d|[a-z]\b))/;

/** What sort of thing a right answer is, by how it is written. */
export function kindOf(key: string): Kind {
  // Without words, as in a run of brackets, only the very same text can be right.
  if (!/[\p{L}\p{N}]/u.test(key)) return 'marks';
  if (truthOf(key) !== undefined) return 'truth';
  if (isTime(key)) return 'time';
  if (isQuantity(key)) return 'number';
  return MATHS.test(key) || (WORDLESS.test(key) && ALGEBRA.test(key)) ? 'maths' : 'name';
}

/** A short sentence gives its number anywhere, as it gives a name, and not at the end of working. */
export function kindOfFact(key: string): Kind {
  const kind = kindOf(key);
  return kind === 'truth' || kind === 'time' ? kind : 'name';
}

/** Marks a reply by value, against each right answer by its own kind. Experiments and probes share it. */
export async function markAnswer(
  reply: string,
  item: Item,
  kindOfKey: (key: string) => Kind = kindOf,
): Promise<Score> {
  if (isChoice(item)) return markLabel(reply, item);
  const keys = [item.target].flat();
  const kinds = keys.map(kindOfKey);
  const scores: Score[] = [];
  for (const kind of new Set(kinds)) {
    const target = keys.filter((_, at) => kinds[at] === kind);
    scores.push(await MARKERS[kind](reply, { ...item, target }));
  }
  return scores.find(({ correct }) => correct) ?? scores[0] ?? markName(reply, item);
}

function isChoice(item: Item): boolean {
  const { all, right } = optionsOf(item);
  return all.length > 1 && right.length > 0;
}

function markTruth(reply: string, item: Item): Score {
  const [key] = [item.target].flat();
  const choices = /^(?:yes|no)/i.test(key.trim()) ? ['yes', 'no'] : ['true', 'false'];
  return markLabel(reply, { ...item, input: '', choices, target: choices[truthOf(key) ? 0 : 1] });
}

function askBriefly({ history = [], input }: Item): Message[] {
  return [...history, { role: 'user', content: `${input}\nAnswer in one short sentence.` }];
}

async function problemWith({ target }: Item): Promise<string | null> {
  if ([target].flat().some((key) => key.trim())) return null;
  return 'The answer is empty. Give at least one accepted answer.';
}

export const aliasesScorer: Scorer = {
  id: 'aliases',
  label: 'accepted aliases',
  graded: false,
  maxTokens: 128,
  prompt: askBriefly,
  problemWith,
  score: (reply, item) => markAnswer(reply, item, kindOfFact),
};

export const mixedScorer: Scorer = {
  id: 'mixed',
  label: 'the kind of each answer',
  graded: false,
  maxTokens: symbolicScorer.maxTokens,
  prompt(item, databases) {
    if (isChoice(item)) return labelScorer.prompt(item, databases);
    const kind = kindOf([item.target].flat()[0] ?? '');
    const needsWorking = kind === 'number' || kind === 'maths' || kind === 'time';
    return needsWorking ? numberScorer.prompt(item, databases) : askBriefly(item);
  },
  problemWith,
  score: (reply, item) => markAnswer(reply, item),
};
