import type { AnswerKind } from '../../../reflection/gate/score.ts';
import { plural } from '../../../reflection/text/words.ts';
import type { KindReport } from './assess.ts';
import type { Estimate } from './roc.ts';

const KIND_NAMES: Record<AnswerKind, string> = {
  working: 'Calculations',
  fact: 'Facts',
  open: 'Open prose',
};

/** 0.81 (0.74 to 0.88) */
export function estimateText({ value, interval: { low, high } }: Estimate): string {
  const [middle, least, most] = [value, low, high].map((figure) =>
    figure
      .toFixed(2)
      .replace(/^-(?=0\.00)/, '')
      .replace('-', '−'),
  );
  return `${middle} (${least} to ${most})`;
}

export function kindHeading({ kind, drafts, wrong }: KindReport): string {
  const count = plural(drafts, 'draft');
  const wrongs = wrong === null ? '' : `, ${wrong.toLocaleString('en-US')} wrong`;
  return `${KIND_NAMES[kind]}: ${count}${wrongs}`;
}

/** What was done for one kind of answer, and whether it helped. */
export function kindSentences({ shortfall, calibratedTo, current, fitted }: KindReport): string[] {
  const done = shortfall ?? `Calibrated to a ${calibratedTo}.`;
  if (!current) return [done];
  if (!fitted) return [done, `The current weights have an AUROC of ${estimateText(current)}.`];
  return [
    done,
    `The fitted weights have an AUROC of ${estimateText(fitted.auroc)}, and the current ones ${estimateText(current)}.`,
    `${verdictOn(fitted.gain)}: the difference is ${estimateText(fitted.gain)}.`,
  ];
}

function verdictOn({ interval }: Estimate): string {
  if (interval.low > 0) return 'Fitting helped';
  if (interval.high < 0) return 'Fitting ranks drafts worse';
  return 'Fitting made no clear change to the ranking';
}
