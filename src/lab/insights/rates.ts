import { rateOf, type Rate } from './estimates.ts';
import type { Reply } from './replies.ts';

interface RateDefinition {
  label: string;
  meaning: string;
  /** What it is a share of, and what counts towards it: in words, then in code. */
  amongLabel: string;
  hitLabel: string;
  among(reply: Reply): boolean;
  hit(reply: Reply): boolean;
  /** Which way is good, if either is. */
  better: 'higher' | 'lower' | null;
}

const hasRevision = ({ revision }: Reply): boolean => revision !== undefined;

/** A revision that was set aside, and that the person then chose, may never have been checked. */
const wasCheckedAgainstSources = (reply: Reply): boolean =>
  reply.hadSources &&
  [reply.versions[0]?.id, reply.answerId, reply.offeredId].includes(reply.standing?.id ?? '');

const DEFINITIONS = {
  gate: {
    label: 'Gate fired',
    meaning: 'Of the replies whose strategy asked the gate, those on which it fired.',
    amongLabel: 'gated',
    hitLabel: 'Fired',
    among: ({ gate }) => gate !== null,
    hit: ({ gate }) => gate!.fired,
    better: null,
  },
  reflected: {
    label: 'Reflected',
    meaning: 'Of all finished replies, those that had a second thought of any kind.',
    amongLabel: 'finished',
    hitLabel: 'Reflected',
    among: () => true,
    hit: ({ isReflected }) => isReflected,
    better: null,
  },
  kept: {
    label: 'Revision kept',
    meaning:
      'Of the revisions that replaced a draft or were offered beside it, those that are the answer now, after any choice of yours.',
    amongLabel: 'revised',
    hitLabel: 'The revision stands',
    among: hasRevision,
    hit: ({ standing, revision }) => standing === revision,
    better: null,
  },
  effectiveness: {
    label: 'Correction effectiveness',
    meaning:
      'Of the second thoughts that you or a code check could judge, those whose revision was better than the draft. Your choice counts first, then your thumbs on both versions, then the number of faults in what it says. Mending the form alone does not count.',
    amongLabel: 'judged',
    hitLabel: 'Better than the draft',
    among: ({ change }) => change !== null,
    hit: ({ change }) => change === 'better',
    better: 'higher',
  },
  overCorrection: {
    label: 'Over-correction',
    meaning:
      'Of all revisions, those that you or a code check found worse than the draft. One that nobody judged counts as no worse.',
    amongLabel: 'revised',
    hitLabel: 'Worse than the draft',
    among: hasRevision,
    hit: ({ change }) => change === 'worse',
    better: 'lower',
  },
  thumbs: {
    label: 'Thumbs up',
    meaning: 'Of the answers that you rated, those with a thumb up.',
    amongLabel: 'rated',
    hitLabel: 'Thumb up',
    among: ({ thumb }) => thumb !== null,
    hit: ({ thumb }) => thumb === 'up',
    better: 'higher',
  },
  unsupportedBefore: {
    label: 'Unsupported, before',
    meaning: 'Of the replies that had sources, those whose draft made a claim that they lack.',
    amongLabel: 'with sources',
    hitLabel: 'An unsupported claim in the draft',
    among: wasCheckedAgainstSources,
    hit: ({ versions }) => versions[0].unsupported > 0,
    better: 'lower',
  },
  unsupportedAfter: {
    label: 'Unsupported, after',
    meaning: 'Of the same replies, those whose answer still makes such a claim.',
    amongLabel: 'with sources',
    hitLabel: 'An unsupported claim in the answer',
    among: wasCheckedAgainstSources,
    hit: ({ standing }) => standing!.unsupported > 0,
    better: 'lower',
  },
} satisfies Record<string, RateDefinition>;

export type RateId = keyof typeof DEFINITIONS;
export const RATES: Record<RateId, RateDefinition> = DEFINITIONS;
export const RATE_IDS = Object.keys(RATES) as RateId[];

/** A rate with the replies behind it. */
export interface Measured {
  id: RateId;
  /** Null where no reply bears on it. */
  rate: Rate | null;
  among: Reply[];
  hits: Reply[];
}

/** A reply that was stopped or failed counts in no rate. */
export function measure(id: RateId, replies: Reply[]): Measured {
  const among = replies.filter((reply) => reply.isFinished && RATES[id].among(reply));
  const hits = among.filter(RATES[id].hit);
  return { id, rate: rateOf(hits.length, among.length), among, hits };
}
