import { criticPromptChecksum } from '../../reflection/critic-prompt.ts';
import { MAX_BUDGET, percent, shareText } from '../runs/labels.ts';
import {
  changesTo,
  CHAT_SETTING_NAMES,
  compareRate,
  keysOf,
  MIN_REPLIES,
  valuesAt,
  type Baseline,
  type ChatSettings,
} from './baseline.ts';
import { hasInterval, type Difference, type Estimate } from './estimates.ts';
import { extraTimeOf, measure, timed } from './rates.ts';
import { finished, type Reply } from './replies.ts';

export interface Remedy {
  label: string;
  changes: Partial<ChatSettings>;
}

/** An alert that the user has answered. From then on it counts only later replies. */
interface Handled extends Remedy {
  at: number;
  /** The values that the changed settings had before. */
  before: Partial<ChatSettings>;
}

/** The step of the budget's slider in the settings. */
const STEP_PERCENT = 5;

export const DISMISS: Remedy = { label: 'Dismiss', changes: {} };
const TURN_OFF: Remedy = { label: 'Turn reflection off', changes: { strategy: 'none' } };

function followsBudget({ strategy, threshold }: ChatSettings): boolean {
  return strategy === 'auto' && threshold === null;
}

function autoWithinBudget(settings: ChatSettings): Remedy {
  return {
    label: settings.strategy === 'auto' ? 'Let the threshold follow the budget' : 'Switch to Auto',
    changes: changesTo({ strategy: 'auto', threshold: null }, settings),
  };
}

/** Steps down once: from any strategy to Auto, to half its budget, to the checks alone, to off. */
export function reflectLess(settings: ChatSettings): Remedy {
  if (settings.strategy === 'verify') return TURN_OFF;
  if (!followsBudget(settings)) return autoWithinBudget(settings);
  const percent = Math.floor(Math.round(settings.budget * 100) / 2 / STEP_PERCENT) * STEP_PERCENT;
  return percent > 0
    ? { label: `Lower the budget to ${percent}%`, changes: { budget: percent / 100 } }
    : { label: 'Only repair what the checks find', changes: { strategy: 'verify' } };
}

function raiseBudget(share: number): Remedy {
  const percent = Math.ceil(Math.round(share * 100) / STEP_PERCENT) * STEP_PERCENT;
  return { label: `Raise the budget to ${percent}%`, changes: { budget: percent / 100 } };
}

export function handle(remedy: Remedy, settings: ChatSettings, at: number): Handled {
  return { ...remedy, at, before: valuesAt(keysOf(remedy.changes), settings) };
}

/** An undo must not overwrite what the user has set since. */
export function canUndo({ changes }: Handled, settings: ChatSettings): boolean {
  return keysOf(changesTo(changes, settings)).length === 0;
}

export const ALERT_IDS = ['over-correction', 'effectiveness', 'cost', 'critic-prompt'] as const;
export type AlertId = (typeof ALERT_IDS)[number];
export type HandledAlerts = Partial<Record<AlertId, Handled>>;

const WATCHED_REPLIES = 200;
/** The share of revisions that may be worse than their drafts. */
const TOLERATED_HARM = 0.1;

interface Alert {
  id: AlertId;
  title: string;
  evidence: string;
  /** The replies that are the evidence. */
  replies: Reply[];
  /** The advised remedy comes first. */
  remedies: Remedy[];
}

interface Situation {
  /** Every reply, oldest first. */
  replies: Reply[];
  settings: ChatSettings;
  baseline: Baseline | undefined;
  handled: HandledAlerts;
}

type Rule = (situation: Situation) => Omit<Alert, 'id'> | null;

/** A remedy changes today's settings, so only the strategy and the model in use can call for one. */
export function watchedReplies(replies: Reply[], { strategy }: ChatSettings): Reply[] {
  const done = finished(replies);
  const model = done.at(-1)?.model;
  return done
    .filter((reply) => reply.strategy === strategy && reply.model === model)
    .slice(-WATCHED_REPLIES);
}

export function alertsIn(situation: Situation): Alert[] {
  const watched = watchedReplies(situation.replies, situation.settings);
  return ALERT_IDS.flatMap((id) => {
    const since = countedSince(id, situation.handled);
    const replies = watched.filter(({ createdAt }) => createdAt > since);
    const alert = RULES[id]({ ...situation, replies });
    return alert ? { id, ...alert } : [];
  });
}

/**
 * When an alert starts counting again. Two alerts often have one cause, so a remedy for the quality
 * of revisions resets the others too.
 */
function countedSince(id: AlertId, handled: HandledAlerts): number {
  const times = ALERT_IDS.flatMap((other) => {
    const taken = handled[other];
    if (!taken) return [];
    return other === id || (other !== 'cost' && keysOf(taken.changes).length > 0) ? taken.at : [];
  });
  return Math.max(...times);
}

function isClearlyAbove(estimate: Estimate | null, limit: number): estimate is Difference {
  return hasInterval(estimate) && estimate.count >= MIN_REPLIES && estimate.interval.low > limit;
}

function withInterval({ value, interval: { low, high } }: Difference): string {
  return `${percent(value)}, 95% interval ${percent(low)} to ${percent(high)}`;
}

const overCorrection: Rule = ({ replies, settings }) => {
  const { rate, hits } = measure('overCorrection', replies);
  if (!isClearlyAbove(rate, TOLERATED_HARM)) return null;
  return {
    title: 'Reflection is over-correcting',
    evidence: `${hits.length} of ${rate.count} revisions were worse than their drafts (${withInterval(rate)}).`,
    replies: hits,
    remedies: [reflectLess(settings)],
  };
};

const effectiveness: Rule = ({ replies, settings, baseline }) => {
  if (!baseline) return null;
  const { before, now, isWorse } = compareRate('effectiveness', baseline, replies);
  if (!isWorse) return null;
  const changes = changesTo(baseline.settings, settings);
  const names = keysOf(changes).map((key) => CHAT_SETTING_NAMES[key]);
  const cause =
    names.length > 0 ? `Changed since: ${names.join(', ')}.` : 'The settings are as they were.';
  return {
    title: 'Corrections work less often than in the baseline',
    evidence: `${now.hits.length} of ${now.among.length} made the answer better (${withInterval(now.rate!)}), against ${before!.hits} of ${before!.count} (${percent(before!.value)}). ${cause}`,
    replies: now.among,
    remedies: [
      names.length > 0
        ? { label: 'Restore the baseline’s settings', changes }
        : reflectLess(settings),
    ],
  };
};

const cost: Rule = ({ replies: watched, settings }) => {
  const { budget, budgetOf } = settings;
  const isFollowing = followsBudget(settings);
  // What Auto spent under another budget or threshold does not count against this one.
  const replies = watched.filter(
    (reply) =>
      settings.strategy !== 'auto' || keysOf(changesTo(reply.budget, settings)).length === 0,
  );
  const isTime = budgetOf === 'time';
  const spent = isTime ? extraTimeOf(replies) : measure('reflected', replies).rate;
  if (!isClearlyAbove(spent, budget)) return null;
  const what = isTime
    ? `Over ${spent.count} replies, reflection added too much to the drafts’ time`
    : `Too many of ${spent.count} replies had a second thought`;
  const cause = isFollowing
    ? 'Faults that code finds are mended whatever the budget.'
    : 'This way of replying does not keep to a budget.';
  return {
    title: 'Reflection costs more than its budget',
    evidence: `${what} (${withInterval(spent)}) for a budget of ${shareText(budget)}. ${cause}`,
    replies: isTime ? timed(replies) : replies,
    remedies: isFollowing
      ? [raiseBudget(Math.min(spent.value, MAX_BUDGET)), TURN_OFF]
      : [settings.strategy === 'verify' ? TURN_OFF : autoWithinBudget(settings)],
  };
};

const criticPrompt: Rule = ({ settings, baseline }) => {
  if (!baseline) return null;
  const saved = baseline.settings.criticPrompt;
  const [was, is] = [saved, settings.criticPrompt].map((each) => criticPromptChecksum(each));
  if (was === is) return null;
  return {
    title: 'The critic’s prompt has changed',
    evidence: `Its checksum is ${is}, and the baseline’s is ${was}, so a change in the figures may come from the prompt. To keep the new one, save a new baseline.`,
    replies: [],
    remedies: [{ label: 'Restore the baseline’s prompt', changes: { criticPrompt: saved } }],
  };
};

const RULES: Record<AlertId, Rule> = {
  'over-correction': overCorrection,
  effectiveness,
  cost,
  'critic-prompt': criticPrompt,
};
