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
