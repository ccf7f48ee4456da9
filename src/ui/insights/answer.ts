import { signedPoints } from '../../lab/runs/labels.ts';
import type { BlindResults } from '../../lab/insights/blind-results.ts';
import type { Balance } from '../../lab/insights/costs.ts';
import { findingOf, GAIN_WORTH_WAITING, ratingsNeeded } from '../../lab/insights/verdict.ts';
import { formatCount, formatDuration } from '../format.ts';
import { intervalText, replyCount, wholePercent } from './wording.ts';

/** Whether reflection earns its cost, in plain words. */
export interface Answer {
  tone: 'yes' | 'no' | 'unknown';
  headline: string;
  evidence: string;
  /** How far to trust it, and what would settle it. */
  caveat: string;
  isFromBlindTest: boolean;
}

export function answerFrom(blind: BlindResults, balance: Balance): Answer {
  const fromTest = (tone: Answer['tone'], headline: string, ending = ''): Answer => ({
    tone,
    headline,
    evidence: `${describeTest(blind)} ${ending}`.trim(),
    caveat: 'Chance chose each turn’s arm, and you rated it without knowing which.',
    isFromBlindTest: true,
  });
  const fromChecks = (tone: Answer['tone'], headline: string, caveat: string): Answer => ({
    tone,
    headline,
    evidence: describeBalance(balance),
    caveat: `${caveat} ${describeNeed(blind)}`,
    isFromBlindTest: false,
  });
  const notBlind =
    'This rests on code checks, which reflection aims to pass, and on choices that were not blind.';

  switch (findingOf(blind, balance)) {
    case 'liked-more':
      return fromTest('yes', 'Yes: you like its answers more.', describePrice(blind));
    case 'liked-less':
      return fromTest('no', 'No: you like the plain answers more.');
    case 'liked-no-more':
      return fromTest('no', `No: any gain is under ${GAIN_WORTH_WAITING * 100} points.`);
    case 'helps':
      return fromChecks('yes', 'Probably: it mends more than it spoils.', notBlind);
    case 'harms':
      return fromChecks('no', 'Probably not: it spoils more than it mends.', notBlind);
    case 'never-reflected':
      return {
        ...fromChecks(
          'unknown',
          'Your data cannot tell yet.',
          'Choose Auto or Thorough in a chat.',
        ),
        evidence: `Of ${replyCount(balance.replies.length)}, none had a second thought.`,
      };
    case 'cannot-tell': {
      const hasChanges = balance.helped.length + balance.harmed.length > 0;
      const why = hasChanges
        ? 'That could well be chance.'
        : 'Neither you nor a check has told a revision from its draft.';
      return fromChecks('unknown', 'Your data cannot tell yet.', why);
    }
  }
}

function describeTest({ plain, reflected, satisfactionGap, timeGap }: BlindResults): string {
  const [theirs, ours] = [plain, reflected].map(
    ({ satisfaction, rated }) =>
      `${wholePercent(satisfaction!.value)} of ${formatCount(rated.length)}`,
  );
  const gap = `${signedPoints(satisfactionGap!.value)} points, 95% interval ${intervalText(satisfactionGap!, signedPoints)}`;
  const ms = timeGap?.value ?? 0;
  const wait = ms > 0 ? `${formatDuration(ms)} longer on average` : 'no longer';
  return `Rating blind, you liked ${ours} reflected replies and ${theirs} plain ones (${gap}). The reflected ones took ${wait}.`;
}

function describePrice({ satisfactionGap, timeGap }: BlindResults): string {
  if (!timeGap || timeGap.value <= 0) return '';
  const wait = formatDuration(timeGap.value / satisfactionGap!.value);
  return `That is one more good answer for each ${wait} of waiting.`;
}

function describeBalance({ replies, helped, harmed, extraTime, msPerGain }: Balance): string {
  const changes = `Of ${replyCount(replies.length)}, reflection is known to have made ${formatCount(helped.length)} better and ${formatCount(harmed.length)} worse`;
  const time = extraTime ? `, for ${wholePercent(extraTime.value)} more time` : '';
  const price = msPerGain
    ? ` On balance, that is one better reply for each ${formatDuration(msPerGain)} of waiting.`
    : '';
  return `${changes}${time}.${price}`;
}

function describeNeed(blind: BlindResults): string {
  const have = blind.plain.rated.length + blind.reflected.rated.length;
  const { gap, ratings } = ratingsNeeded(blind);
  const need = `about ${formatCount(ratings)} ratings to show a gap of ${Math.round(gap * 100)} points`;
  return have === 0
    ? `A blind test can settle it: it takes ${need}, and four times as many for half that gap.`
    : `Your blind test has no answer yet: it has ${formatCount(have)} of ${need}.`;
}
