import { diffArrays } from 'diff';
import { textOf, type Token } from '../../engine/model.ts';
import { fullTokens, type Stage, type Trace } from '../trace.ts';

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** Texts that differ by more edits count as unrelated, because the diff takes quadratic time. */
const MAX_EDITS = 1000;

/** A word, with the first and the last token that spell it. */
interface Word {
  text: string;
  first: number;
  last: number;
}

/**
 * A version's tokens, in which each copied word has the entropy that it had when first written. A
 * model is sure of whatever it copies from a draft, which says nothing about whether that is right.
 */
export function withCopiedDoubt({ stages }: Pick<Trace, 'stages'>, version: Stage): Token[] {
  const own = fullTokens(version);
  if (version.stage !== 'revise') return own;
  const earlier = stages.slice(
    0,
    stages.findIndex(({ id }) => id === version.id),
  );
  // The start of a text is enough to tell that the model had it in view.
  const isInView = (stage: Stage): boolean =>
    stage.id === version.parentId ||
    version.tokens.length === 0 ||
    version.input.toLowerCase().includes(firstClauseOf(stage));
  return earlier
    .filter((stage) => (stage.stage === 'draft' || stage.stage === 'revise') && isInView(stage))
    .reduce((tokens, source) => inherit(tokens, fullTokens(source)), own);
}

function firstClauseOf(stage: Stage): string {
  return /[^,.!\n]*/.exec(textOf(fullTokens(stage)).trim().toLowerCase())![0];
}

function inherit(tokens: Token[], source: Token[]): Token[] {
  const [old, fresh] = [wordsOf(source), wordsOf(tokens)];
  const texts = (words: Word[]): string[] => words.map(({ text }) => text);
  const changes = diffArrays(texts(old), texts(fresh), { maxEditLength: MAX_EDITS }) ?? [];
  const result = [...tokens];
  let [oldAt, freshAt] = [0, 0];
  for (const { added, removed, count } of changes) {
    for (let step = 0; step < count && !added && !removed; step++) {
      const [from, to] = [old[oldAt + step], fresh[freshAt + step]];
      for (let offset = 0; offset <= from.last - from.first; offset++) {
        const at = Math.min(to.first + offset, to.last);
        const first = source[from.first + offset];
        if (first.entropyBits > result[at].entropyBits) result[at] = withDoubtOf(first, result[at]);
      }
    }
    if (!added) oldAt += count;
    if (!removed) freshAt += count;
  }
  return result;
}

/** An identical token also gets its original alternatives. */
function withDoubtOf(first: Token, copy: Token): Token {
  const isSame = first.id === copy.id && first.text === copy.text;
  return isSame ? first : { ...copy, entropyBits: first.entropyBits };
}

function wordsOf(tokens: Token[]): Word[] {
  const tokenAt = tokens.flatMap(({ text }, index) => Array<number>(text.length).fill(index));
  return Array.from(textOf(tokens).matchAll(WORD), ({ 0: text, index }) => ({
    text: text.toLowerCase(),
    first: tokenAt[index],
    last: tokenAt[index + text.length - 1],
  }));
}
