import type { ModelSpec } from '../models/spec.ts';
import type { Sampling } from '../reflection/model.ts';
import { DEFAULT_SAMPLING, DEFAULT_SETTINGS, type Feedback } from '../reflection/settings.ts';
import { db } from './database.ts';

export interface Preferences extends Sampling {
  theme: 'system' | 'light' | 'dark';
  sidebarOpen: boolean;
  showDoubt: boolean;
  /** Off runs newly chosen models on the CPU even where there is a GPU. */
  useGpu: boolean;
  strategy: string;
  systemPrompt: string;
  maxTokens: number;
  rounds: number;
  threshold: number;
  /** Chat has no database to run a query on. */
  feedback: Exclude<Feedback, 'sql'>;
  /** The last models that loaded. Without a critic, the generator reviews itself. */
  generator: ModelSpec | null;
  critic: ModelSpec | null;
  /** Every model that has loaded, so that one from outside the catalogue is typed only once. */
  usedModels: ModelSpec[];
}

export const DEFAULT_PREFERENCES: Preferences = {
  ...DEFAULT_SAMPLING,
  theme: 'system',
  sidebarOpen: true,
  showDoubt: true,
  useGpu: true,
  strategy: 'auto',
  systemPrompt: '',
  maxTokens: DEFAULT_SETTINGS.maxTokens,
  rounds: DEFAULT_SETTINGS.rounds,
  threshold: DEFAULT_SETTINGS.threshold,
  feedback: 'none',
  generator: null,
  critic: null,
  usedModels: [],
};

export async function loadPreferences(): Promise<Preferences> {
  const rows = await db.preferences.toArray();
  return { ...DEFAULT_PREFERENCES, ...Object.fromEntries(rows.map((row) => [row.key, row.value])) };
}

/** One row each, so that two tabs which change different preferences keep both changes. */
export async function savePreferences(changes: Partial<Preferences>): Promise<void> {
  await db.preferences.bulkPut(Object.entries(changes).map(([key, value]) => ({ key, value })));
}
