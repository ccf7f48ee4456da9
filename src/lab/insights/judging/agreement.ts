import { wilsonInterval, type Interval } from '../../statistics.ts';
import { verdictOf, type Comparison, type Judgement, type Side } from './judgement.ts';

export interface Thumb {
  traceId: string;
  stageId: string;
  thumb: 'up' | 'down';
}

export interface Agreement extends Interval {
  /** The ids of the pairs on which the two agreed, and of all that could be compared. */
  agreed: string[];
  compared: string[];
  /** The share that guessing would give. */
  chance: number;
  standing: 'too-few' | 'below' | 'at' | 'above';
}

/** Fewer than this cannot show even a good judge to be better than chance. */
const LEAST_PAIRS = 10;

type Row = Comparison & Pick<Judgement, 'traceId'>;

/** How often the same answer wins in both orders. A coin manages half, and a fixed letter none. */
export function selfAgreement(rows: Row[]): Agreement {
  const read = rows.filter(({ readings }) => readings.length > 0);
  return agreementOf(read.filter(verdictOf), read, 0.5);
}

/**
 * How often a verdict is the side that someone else preferred. Two who both lean to revisions agree
 * often by that alone, so chance is what their leanings would give, as in Cohen's kappa.
 */
export function agreementWith<R extends Row>(
  rows: R[],
  preferred: (row: R) => Side | null,
): Agreement {
  const both = rows.filter((row) => verdictOf(row) && preferred(row));
  const [judge, other] = [verdictOf, preferred].map(
    (sideOf) => both.filter((row) => sideOf(row) === 'revision').length / both.length,
  );
  const chance = both.length > 0 ? judge * other + (1 - judge) * (1 - other) : 0.5;
  const agreed = both.filter((row) => verdictOf(row) === preferred(row));
  return agreementOf(agreed, both, chance);
}

/** The side with the better thumb, where no thumb lies between up and down. */
export function preferenceBy(thumbs: Thumb[]): (judgement: Judgement) => Side | null {
  const worth = new Map(
    thumbs.map(({ traceId, stageId, thumb }) => [`${traceId} ${stageId}`, thumb === 'up' ? 1 : -1]),
  );
  return ({ traceId, draftId, revisionId }) => {
    const [draft, revision] = [draftId, revisionId].map((id) => worth.get(`${traceId} ${id}`) ?? 0);
    if (draft === revision) return null;
    return draft > revision ? 'draft' : 'revision';
  };
}

/** The share of all readings in which the answer that came first won. */
export function firstPlaceShare(rows: Comparison[]): number {
  const readings = rows.flatMap((row) => row.readings);
  return readings.filter(({ first, winner }) => first === winner).length / readings.length;
}

/** In plain words, whether the verdicts are worth anything. */
export function describeTrust(itself: Agreement, thumbs: Agreement, firstShare: number): string {
  switch (itself.standing) {
    case 'too-few':
      return `Too few replies are judged to tell this judge from chance. It takes ${LEAST_PAIRS} at least.`;
    case 'below': {
      const place = firstShare >= 0.5 ? 'first' : 'second';
      return `Do not trust this judge. It goes by the order and not by the answers: it leans to the one that comes ${place}.`;
    }
    case 'at':
      return 'Do not trust this judge yet. It is at chance: when the answers swap places, a coin would keep its pick about as often.';
  }
  const steady = 'This judge keeps its pick when the answers swap places';
  return {
    'too-few': `${steady}, but it may be steadily wrong. Give thumbs to ${LEAST_PAIRS} or more of these replies to find out.`,
    below: `${steady}, but it agrees with your thumbs less than guessing would. Do not trust it.`,
    at: `${steady}, but against your thumbs it is at chance. Do not trust it yet.`,
    above: `${steady}, and agrees with your thumbs more often than chance.`,
  }[thumbs.standing];
}

function agreementOf(agreed: Row[], compared: Row[], chance: number): Agreement {
  const { length } = compared;
  const { low, high } = length > 0 ? wilsonInterval(agreed.length, length) : { low: 0, high: 1 };
  const place = low > chance ? 'above' : high < chance ? 'below' : 'at';
  return {
    agreed: agreed.map(({ traceId }) => traceId),
    compared: compared.map(({ traceId }) => traceId),
    low,
    high,
    chance,
    standing: length < LEAST_PAIRS ? 'too-few' : place,
  };
}
