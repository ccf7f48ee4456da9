/** A budget of time may be many times the drafts' own. */
export const MOST_BUDGET = 100;

/** The share in "0.1" or "10%", or null if it is no budget. */
export function parseShare(text: string): number | null {
  const isPercent = text.endsWith('%');
  const digits = isPercent ? text.slice(0, -1) : text;
  // Dividing would turn 0.7% into 0.006999...
  const share = Number(isPercent ? `${digits.trim()}e-2` : digits);
  return digits.trim() !== '' && share >= 0 && share <= MOST_BUDGET ? share : null;
}

export function shareText(share: number): string {
  return `${Number((share * 100).toPrecision(12))}%`;
}
