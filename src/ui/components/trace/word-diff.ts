import { diffArrays } from 'diff';
import { counted } from './cost.ts';

/** Words that were kept, or that were replaced; one side of a replacement may be empty. */
export type Edit = { kept: string } | { removed: string[]; added: string[] };

/** A number, a word, or a lone sign or ideograph, with the white space before it. */
const WORD = /\s*(?:\d+(?:[.,]\d+)*|(?:(?![\p{sc=Han}\p{sc=Hiragana}])[\p{L}\p{M}'’])+|\S)/gu;

/** Texts further apart than this are shown as one replacement, as the search is quadratic. */
const MAX_EDITS = 1000;
const MAX_QUOTED_WORDS = 3;
const MAX_QUOTED_EDITS = 2;

export function diffWords(before: string, after: string): Edit[] {
  const [old, fresh] = [before, after].map((text): string[] => text.trim().match(WORD) ?? []);
  const bare = (words: string[]): string[] => words.map((word) => word.trim());
  const changes = diffArrays(bare(old), bare(fresh), { maxEditLength: MAX_EDITS });
  if (!changes) return [{ removed: old, added: fresh }];

  const edits: Edit[] = [];
  let [oldAt, freshAt] = [0, 0];
  for (const { added, removed, count } of changes) {
    const gone = added ? [] : old.slice(oldAt, (oldAt += count));
    const come = removed ? [] : fresh.slice(freshAt, (freshAt += count));
    const last = edits.at(-1);
    if (!added && !removed) edits.push({ kept: come.join('') });
    else if (last && 'added' in last) last[added ? 'added' : 'removed'] = added ? come : gone;
    else edits.push({ removed: gone, added: come });
  }
  return edits;
}

export function describeEdits(edits: readonly Edit[]): string {
  const changes = edits.filter((edit) => 'added' in edit);
  if (changes.length === 0) return 'No word changed.';

  const isShort = (words: string[]): boolean =>
    words.length > 0 && words.length <= MAX_QUOTED_WORDS && words.join('').length < 40;
  const quote = (words: string[]): string => `“${words.join('').trim()}”`;
  const swaps = new Set(
    changes.map((edit) => `${quote(edit.removed)} became ${quote(edit.added)}`),
  );
  const allShort = changes.every(({ removed, added }) => isShort(removed) && isShort(added));
  if (allShort && swaps.size <= MAX_QUOTED_EDITS) return `${[...swaps].join(' and ')}.`;

  const count = (side: 'added' | 'removed'): number =>
    changes.flatMap((edit) => edit[side]).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
  const sides = (['added', 'removed'] as const).filter((side) => count(side) > 0);
  const tally = sides.map((side) => `${counted(count(side), 'word')} ${side}`).join(', ');
  return tally ? `${tally}.` : 'Only signs and punctuation changed.';
}
