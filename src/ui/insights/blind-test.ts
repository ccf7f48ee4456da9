import type { ArmResults, BlindResults } from '../../lab/insights/blind-results.ts';
import type { Column } from '../../lab/runs/selection.ts';
import { formatCount, formatDuration } from '../format.ts';
import { preferences } from '../preferences.svelte.ts';
import type { Opening } from './opening.ts';
import { intervalText, wholePercent } from './wording.ts';

export const ARM_COLUMNS: Column<ArmResults, 'turns' | 'finished' | 'rated'>[] = [
  {
    heading: 'Satisfaction',
    help: 'The share of those thumbs that were up, with its 95% interval.',
    figure: ({ satisfaction }) => satisfaction && wholePercent(satisfaction.value),
    interval: ({ satisfaction }) => intervalText(satisfaction!),
    opens: 'rated',
  },
  {
    heading: 'Rated blind',
    help: 'With a thumb that was given before the arm was shown. No later thumb counts.',
    figure: ({ rated }) => formatCount(rated.length),
    opens: 'rated',
  },
  {
    heading: 'Time',
    help: 'The mean for a finished reply, with its 95% interval.',
    figure: ({ meanMs }) => meanMs && formatDuration(meanMs.value),
    interval: ({ meanMs }) => intervalText(meanMs!, formatDuration),
    opens: 'finished',
  },
  {
    heading: 'Finished',
    help: 'Neither stopped nor failed. If you stop one arm’s replies more often, the comparison flatters it.',
    figure: ({ finished }) => formatCount(finished.length),
    opens: 'finished',
  },
  {
    heading: 'Turns',
    help: 'Those that chance gave this arm. Replies that are still blind are left out of both.',
    figure: ({ turns }) => formatCount(turns.length),
    opens: 'turns',
  },
];

/** With reflection off there would be nothing to compare, so that becomes Auto. */
export function startBlindTest(): void {
  const { strategy } = preferences.current;
  preferences.change({ blindTest: true, strategy: strategy === 'none' ? 'auto' : strategy });
}

export function blindOpening(
  { plain, reflected }: BlindResults,
  which: 'rated' | 'finished' = 'rated',
): Opening {
  return {
    title: `Blind test: ${which} replies`,
    groups: [
      ['Reflected arm', reflected[which]],
      ['Plain arm', plain[which]],
    ],
  };
}
