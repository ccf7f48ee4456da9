import {
  describeServerLimits,
  isServerReference,
  serverModelName,
} from '../../engine/external/openai/reference.ts';
import type { ModelInfo } from '../../engine/model.ts';
import type { Interval } from '../statistics.ts';
import type { Item, Score } from '../tasks/task.ts';
import type { ModelChoice } from './run.ts';
import { plural } from '../../reflection/text/words.ts';

/** A model's name in the form that `--model` takes. */
export function modelName({ id, revision }: Pick<ModelChoice, 'id' | 'revision'>): string {
  return revision === 'main' ? id : `${id}@${revision}`;
}

/** The shortest names that tell a run's models apart. */
export function modelLabels(models: ModelChoice[]): string[] {
  const short = models.map(({ id, revision }) => {
    if (isServerReference(id)) return serverModelName(id);
    const name = id.split(/[\\/]/).at(-1)!;
    return revision === 'main' ? name : `${name}@${revision}`;
  });
  return new Set(short).size === short.length
    ? short
    : short.map((name, index) => `${name} #${index + 1}`);
}

/** Describes each distinct set of weights on a line of its own. */
export function describeWeights(infos: ModelInfo[]): string {
  return [...new Set(infos.map(describeModel))].sort().join('\n');
}

function describeModel(info: ModelInfo): string {
  if (info.server) return `${info.id} (a server. ${describeServerLimits(info).join(' ')})`;
  const size = `${Math.round(info.parameters / 1e6).toLocaleString('en-US')}M parameters`;
  const checksum = info.weightsChecksum ? `, weights ${info.weightsChecksum}` : '';
  return `${modelName(info)} (${size}, ${info.precision} on ${info.device}${checksum})`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** A difference of shares, in percentage points. */
export function signedPoints(difference: number): string {
  const size = Math.abs(difference * 100).toFixed(1);
  return Number(size) === 0 ? size : `${difference > 0 ? '+' : '−'}${size}`;
}

export function pValueText(pValue: number): string {
  return pValue < 0.001 ? '< 0.001' : pValue.toFixed(3);
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(ms < 1000 ? 2 : 1)} s`;
}

export function itemCount(count: number): string {
  return plural(count, 'item');
}

/** A time budget is a multiple of the cost of the drafts, so it may exceed 1. */
export const MAX_BUDGET = 100;

/** Parses a budget such as "0.1" or "10%". Returns null if it is not valid. */
export function parseShare(text: string): number | null {
  const isPercent = text.endsWith('%');
  const digits = isPercent ? text.slice(0, -1) : text;
  // Dividing would turn 0.7% into 0.006999...
  const share = Number(isPercent ? `${digits.trim()}e-2` : digits);
  return digits.trim() !== '' && share >= 0 && share <= MAX_BUDGET ? share : null;
}

export function shareText(share: number): string {
  return `${Number((share * 100).toPrecision(12))}%`;
}

export function clipped(text: string, max = 240): string {
  return text.length > max ? `${text.slice(0, max)}…` : text;
}

export function targetText({ target }: Pick<Item, 'target'>): string {
  return Array.isArray(target) ? target.join(' · ') : target;
}

export function extractedText({ extracted }: Score): string {
  return clipped(extracted) || 'no answer';
}

/** "Right", "Wrong", or the credit that an answer earned. */
export function markText({ correct, value }: Score): string {
  if (correct === null) return percent(value);
  if (correct) return 'Right';
  return value > 0 ? `Wrong, ${percent(value)} credit` : 'Wrong';
}

export function range({ low, high }: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

/**
 * Lays out a table: the first column left-aligned, the rest right-aligned. Headings alone give no
 * lines.
 */
export function aligned(rows: string[][]): string[] {
  if (rows.length < 2) return [];
  const widths = rows[0].map((_, at) =>
    rows.reduce((max, row) => Math.max(max, row[at].length), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
      .join('  '),
  );
}
