// The `mixed` and `aliases` scorers. Both choose how to score a reply by the kind of its target.
import type { Message } from '../../../engine/model.ts';
import { userPrompt, type Item, type Score, type Scorer } from '../task.ts';
import { scoreExact } from './exact.ts';
import { labelScorer, scoreLabel, optionsOf, truthOf } from './label.ts';
import { scoreName } from './names.ts';
import { isQuantity, scoreNumber, numberScorer } from './number.ts';
import { scoreSymbolic, symbolicScorer } from './symbolic.ts';
import { isTime, scoreTime } from './time.ts';

export type Kind = 'truth' | 'time' | 'number' | 'maths' | 'name' | 'marks';

const SCORE_BY_KIND: Record<Kind, (reply: string, item: Item) => Score | Promise<Score>> = {
  truth: scoreTruth,
  time: scoreTime,
  number: scoreNumber,
  maths: scoreSymbolic,
  name: scoreName,
  marks: scoreExact,
};

const MATHS = /\\[a-z]{2}|[\w)]\^|\d[a-z]\s?[-+=]|[√π]|^\d+!|\bsqrt\(|\d ?pi\b/i;
// Typed algebra has no words, and a relation, a coefficient, or a sum with a letter in it.
const WORDLESS = /^(?!.*[a-z]{3})[\da-z\s.,()+\-−*/<>=≤≥≠²³]+$/i;
const ALGEBRA = /[\w)] ?[<>=≤≥≠]|\d[abcknpqtxyz]+\b|\b[a-z](?:[²³]| ?[-+−*] ?(?:\d|[a-z]\b))/;

/** The kind of a target, judged by how it is written. */
export function kindOf(key: string): Kind {
  // Without words, as in a run of brackets, only the very same text can be right.
  if (!/[\p{L}\p{N}]/u.test(key)) return 'marks';
  if (truthOf(key) !== undefined) return 'truth';
  if (isTime(key)) return 'time';
  if (isQuantity(key)) return 'number';
  return MATHS.test(key) || (WORDLESS.test(key) && ALGEBRA.test(key)) ? 'maths' : 'name';
}

/** The kind of a fact's target. A number counts as a name, as it may be anywhere in the sentence. */
export function factKind(key: string): Kind {
  const kind = kindOf(key);
  return kind === 'truth' || kind === 'time' ? kind : 'name';
}

/** Scores a reply against each target, by that target's kind. Experiments and probes share it. */
export async function scoreByKind(
  reply: string,
  item: Item,
  classify: (key: string) => Kind = kindOf,
): Promise<Score> {
  if (isChoice(item)) return scoreLabel(reply, item);
  const keys = [item.target].flat();
  const kinds = keys.map(classify);
  const scores: Score[] = [];
  for (const kind of new Set(kinds)) {
    const target = keys.filter((_, at) => kinds[at] === kind);
    scores.push(await SCORE_BY_KIND[kind](reply, { ...item, target }));
  }
  return scores.find(({ correct }) => correct) ?? scores[0] ?? scoreName(reply, item);
}

function isChoice(item: Item): boolean {
  const { all, right } = optionsOf(item);
  return all.length > 1 && right.length > 0;
}

function scoreTruth(reply: string, item: Item): Score {
  const [key] = [item.target].flat();
  const choices = /^(?:yes|no)/i.test(key.trim()) ? ['yes', 'no'] : ['true', 'false'];
  return scoreLabel(reply, { ...item, input: '', choices, target: choices[truthOf(key) ? 0 : 1] });
}

function briefPrompt(item: Item): Message[] {
  return userPrompt(item, `${item.input}\nAnswer in one short sentence.`);
}

async function validateItem({ target }: Item): Promise<string | null> {
  if ([target].flat().some((key) => key.trim())) return null;
  return 'The answer is empty. Give at least one accepted answer.';
}

export const aliasesScorer: Scorer = {
  id: 'aliases',
  label: 'accepted aliases',
  graded: false,
  maxTokens: 128,
  prompt: briefPrompt,
  validateItem,
  score: (reply, item) => scoreByKind(reply, item, factKind),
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
    return needsWorking ? numberScorer.prompt(item, databases) : briefPrompt(item);
  },
  validateItem,
  score: (reply, item) => scoreByKind(reply, item),
};
