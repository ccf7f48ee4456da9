import type { Use } from '../../reflection/gate/budget.ts';
import { counted } from '../components/trace/cost.ts';

type CalibrationSource = 'yours' | 'shipped' | null;

export function describeCalibration(name: string, source: CalibrationSource, uses: number): string {
  if (source === 'yours') return `${name} uses your own calibration.`;
  if (source === 'shipped') return `${name} uses the calibration that is shipped with the app.`;
  return `${name} is not calibrated: it is learning from your replies, ${uses} so far.`;
}

/** How the budget has been spent lately; empty before the first reply. */
export function describeUses(uses: readonly Use[]): string {
  if (uses.length === 0) return '';
  const sum = (of: (use: Use) => number): number => uses.reduce((all, use) => all + of(use), 0);
  const fired = sum((use) => Number(use.fired));
  const drafting = sum(({ draftCost }) => draftCost);
  const percent = (part: number, whole: number): number => Math.round((100 * part) / whole);
  const time =
    drafting > 0
      ? percent(
          sum(({ extraCost }) => extraCost),
          drafting,
        )
      : 0;
  const share = `${fired} of ${counted(uses.length, 'draft')} (${percent(fired, uses.length)}%)`;
  return `Lately it reflected on ${share}, which took ${time}% extra time.`;
}
