/** One path for all the bars, in a box one unit wide for each token and one unit high. */
export function barsPath(bits: readonly number[], top: number): string {
  const bar = (value: number, index: number): string =>
    value > 0 ? `M${index + 0.1} 1V${(1 - value / top).toFixed(4)}h0.8V1z` : '';
  return bits.map(bar).join('');
}

/** A spent budget sets a threshold out of all reach, which must not flatten the score. */
const FURTHEST_MARK = 12;

/** A round end for the gauge, with some room after the score and the thresholds near it. */
export function gaugeTop(score: number, ...thresholds: number[]): number {
  const near = thresholds.filter((bits) => bits <= Math.max(FURTHEST_MARK, score * 3));
  return Math.max(4, Math.ceil(Math.max(score, ...near) * 1.25));
}
