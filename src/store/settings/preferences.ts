import type { Sampling } from '../../engine/model.ts';
import type { ModelSpec } from '../../engine/spec.ts';
import type { HandledAlerts } from '../../lab/insights/alerts.ts';
import type { CriticPrompt } from '../../reflection/critic-prompt.ts';
import {
  DEFAULT_SAMPLING,
  DEFAULT_SETTINGS,
  DEFAULT_THINK,
  NO_HOUSE_RULES,
  type Feedback,
  type HouseRules,
  type ReflectionSettings,
  type ThinkMode,
} from '../../reflection/settings.ts';
import { db } from '../database.ts';

/** The gate's `signal` is for experiments only. */
export interface Preferences extends Required<Sampling>, Omit<ReflectionSettings, 'signal'> {
  theme: 'system' | 'light' | 'dark';
  sidebarOpen: boolean;
  showDoubt: boolean;
  /** If false, newly chosen models run on the CPU even where there is a GPU. */
  useGpu: boolean;
  /** The id of a strategy, or `thorough`. */
  strategy: string;
  /** Ignored by a model that has no thinking mode. */
  think: ThinkMode;
  thinkTokens: number;
  systemPrompt: string;
  house: HouseRules;
  criticPrompt: CriticPrompt;
  /** Has the critic compare drafts with their revisions while nothing else runs. */
  judgeWhenIdle: boolean;
  /** Shows a reply only after it has been checked. */
  holdReplies: boolean;
  /** If false, no memory is saved or recalled. */
  useMemory: boolean;
  /** Gives a random half of the turns a plain answer, and hides which. */
  blindTest: boolean;
  handledAlerts: HandledAlerts;
  /** Chat has no database to run a query on. */
  feedback: Exclude<Feedback, 'sql'>;
  /** The last models that loaded. Without a critic, the generator reviews itself. */
  generator: ModelSpec | null;
  critic: ModelSpec | null;
  /** Every model that has loaded, so that one from outside the catalogue is typed only once. */
  usedModels: ModelSpec[];
}

const { signal, ...CHAT_SETTINGS } = DEFAULT_SETTINGS;

export const DEFAULT_PREFERENCES: Preferences = {
  ...CHAT_SETTINGS,
  ...DEFAULT_SAMPLING,
  minP: 0,
  repetitionPenalty: 1,
  think: DEFAULT_THINK.mode,
  thinkTokens: DEFAULT_THINK.maxTokens,
  theme: 'system',
  sidebarOpen: true,
  showDoubt: true,
  useGpu: true,
  strategy: 'auto',
  systemPrompt: '',
  house: NO_HOUSE_RULES,
  criticPrompt: {},
  judgeWhenIdle: false,
  holdReplies: false,
  useMemory: true,
  blindTest: false,
  handledAlerts: {},
  feedback: 'none',
  generator: null,
  critic: null,
  usedModels: [],
};

export async function loadPreferences(): Promise<Preferences> {
  const rows = await db.preferences.toArray();
  return { ...DEFAULT_PREFERENCES, ...Object.fromEntries(rows.map((row) => [row.key, row.value])) };
}

/** Each preference is a row, so that two tabs which change different ones keep both changes. */
export async function savePreferences(changes: Partial<Preferences>): Promise<void> {
  await db.preferences.bulkPut(Object.entries(changes).map(([key, value]) => ({ key, value })));
}
