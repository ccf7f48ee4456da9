/** Paths are drawn in a box one unit wide for each token and one unit high, with 1 at the foot. */
const heightOf = (bits: number, top: number): string => (1 - bits / top).toFixed(4);

export function runningSum(values: readonly number[]): number[] {
  let sum = 0;
  return values.map((value) => (sum += value));
}

/** One path for all the bars, however many tokens there are. */
export function barsPath(bits: readonly number[], top: number): string {
  const bar = (value: number, index: number): string =>
    value > 0 ? `M${index + 0.1} 1V${heightOf(value, top)}h0.8V1z` : '';
  return bits.map(bar).join('');
}

/** A line that steps up in the middle of each token that adds to the sum. */
export function stepsPath(sums: readonly number[], top: number): string {
  const step = (sum: number, index: number): string =>
    sum > (sums[index - 1] ?? 0) ? `H${index + 0.5}V${heightOf(sum, top)}` : '';
  return `M0 1${sums.map(step).join('')}H${sums.length}`;
}

/** A round top for an axis, with some room above `bits`. */
export function axisTop(bits: number): number {
  return Math.max(10, Math.ceil((bits * 1.25) / 5) * 5);
}
