import type { Balance, StageFigures } from '../../lab/insights/rates.ts';
import { signedPoints } from '../../lab/runs/labels.ts';
import type { Column } from '../../lab/runs/selection.ts';
import { formatAmount, formatCount, formatDuration } from '../format.ts';
import { intervalText, wholePercent } from './format.ts';

const replies: Column<Pick<Balance, 'replies'>, 'replies'> = {
  heading: 'Replies',
  help: 'The finished replies that the figures of this row rest on.',
  figure: (row) => formatCount(row.replies.length),
  opens: 'replies',
};

export const BALANCE_COLUMNS: Column<Balance, 'replies' | 'helped' | 'harmed' | 'changed'>[] = [
  replies,
  {
    heading: 'Gain',
    help: 'Better less worse, for each 100 replies, with its 95% interval. A change that nobody judged counts as none.',
    figure: ({ gain }) => gain && signedPoints(gain.value),
    interval: ({ gain }) => intervalText(gain!, signedPoints),
    opens: 'changed',
  },
  {
    heading: 'Extra time',
    help: 'All the time beyond the drafts, as a share of the drafts’ own, with its 95% interval.',
    figure: ({ extraTime }) => extraTime && wholePercent(extraTime.value),
    interval: ({ extraTime }) => intervalText(extraTime!),
    opens: 'replies',
  },
  {
    heading: 'Better',
    help: 'The answer is a revision that you or a code check found better than the draft.',
    figure: ({ helped }) => formatCount(helped.length),
    opens: 'helped',
  },
  {
    heading: 'Worse',
    help: 'A revision that you or a code check found worse took the draft’s place.',
    figure: ({ harmed }) => formatCount(harmed.length),
    opens: 'harmed',
  },
  {
    heading: 'Wait per gain',
    help: 'The extra time for each reply gained.',
    figure: ({ msPerGain }) => (msPerGain === null ? null : formatDuration(msPerGain)),
    opens: 'changed',
  },
];

export const STAGE_COLUMNS: Column<StageFigures, 'replies'>[] = [
  replies,
  {
    heading: 'Tokens written',
    help: 'The mean for a reply that has this stage, all its rounds together.',
    figure: ({ meanWritten }) => formatAmount(meanWritten),
    opens: 'replies',
  },
  {
    heading: 'Tokens read',
    help: 'The mean of the prompt tokens that were computed. Those from the cache are left out.',
    figure: ({ meanRead }) => formatAmount(meanRead),
    opens: 'replies',
  },
  {
    heading: 'Median time',
    help: 'Half of those replies spend no longer on this stage.',
    figure: ({ medianMs }) => formatDuration(medianMs),
    opens: 'replies',
  },
  {
    heading: '90th percentile',
    help: 'Nine in ten of those replies spend no longer on this stage.',
    figure: ({ slowMs }) => formatDuration(slowMs),
    opens: 'replies',
  },
  {
    heading: 'Share of time',
    help: 'Of the time that all stages of all replies took.',
    figure: ({ share }) => wholePercent(share),
    opens: 'replies',
  },
];
