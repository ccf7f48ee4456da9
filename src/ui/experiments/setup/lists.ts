import { parseShare, shareText } from '../../../lab/experiments/share.ts';
import { MAX_SAMPLES } from '../../../reflection/settings.ts';

/** A setting whose values to try are typed. */
interface List {
  label: string;
  help: string;
  /** Completes "Write ...". */
  advice: string;
  /** Null for a word that is no value of this setting. */
  read(word: string): number | null;
  write(value: number): string;
}

function numbers(isValid: (value: number) => boolean): Pick<List, 'read' | 'write'> {
  return { read: (word) => (isValid(Number(word)) ? Number(word) : null), write: String };
}

const tokenCounts = numbers((count) => Number.isInteger(count) && count >= 0 && count <= 100_000);

export const LISTS = {
  budget: {
    label: 'Budgets to try',
    help: 'How much to reflect, such as 10%, 30%. The gate spends it on the likeliest mistakes.',
    advice: 'the budgets as shares, such as 10%, 30%',
    read: parseShare,
    write: shareText,
  },
  threshold: {
    label: 'Fixed thresholds to try',
    help: 'In bits, such as 1, 2. Each is an arm that has no budget.',
    advice: 'the thresholds as numbers from 0 up, such as 1, 2',
    ...numbers((bits) => Number.isFinite(bits) && bits >= 0),
  },
  samples: {
    label: 'Samples to try',
    help: 'The most fresh attempts, such as 2, 4, 8.',
    advice: `the samples as whole numbers from 1 to ${MAX_SAMPLES}`,
    ...numbers((count) => Number.isInteger(count) && count >= 1 && count <= MAX_SAMPLES),
  },
  leastThinking: {
    label: 'Least thinking to try',
    help: 'The tokens that wait insists on, such as 0, 128.',
    advice: 'the least thinking as whole numbers of tokens, such as 0, 128',
    ...tokenCounts,
  },
  mostThinking: {
    label: 'Most thinking to try',
    help: 'The tokens that wait allows, such as 256, 512.',
    advice: 'the most thinking as whole numbers of tokens, such as 256, 512',
    ...tokenCounts,
  },
} satisfies Record<string, List>;

export type ListName = keyof typeof LISTS;
export const LIST_NAMES = Object.keys(LISTS) as ListName[];

/** The values in "2, 4.5 6", or null if any is not one that the setting takes. */
export function parseList(name: ListName, text: string): number[] | null {
  const values = (text.match(/[^\s,;%]+ ?%?|%/g) ?? []).map((word) =>
    LISTS[name].read(word.trim()),
  );
  return values.every((value) => value !== null) ? values : null;
}

export function listText(name: ListName, values: number[]): string {
  return values.map((value) => LISTS[name].write(value)).join(', ');
}
