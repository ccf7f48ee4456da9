import { plural } from '../../reflection/text/words.ts';
import type { ModelChoice } from './experiment.ts';

/** The shortest names that tell the models of an experiment apart. */
export function modelLabels(models: ModelChoice[]): string[] {
  const short = models.map(({ id, revision }) => {
    const name = id.split(/[\\/]/).at(-1)!;
    return revision === 'main' ? name : `${name}@${revision}`;
  });
  return new Set(short).size === short.length
    ? short
    : short.map((name, index) => `${name} #${index + 1}`);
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

/** As `--model` takes it. */
export function modelName({ id, revision }: Pick<ModelChoice, 'id' | 'revision'>): string {
  return revision === 'main' ? id : `${id}@${revision}`;
}
