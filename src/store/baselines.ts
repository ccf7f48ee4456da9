import { baselineFiguresOf, typicalOf, type Baseline } from '../lab/insights/baseline.ts';
import type { Reply } from '../lab/insights/replies.ts';
import type { CriticPrompt } from '../reflection/critic-prompt.ts';
import { badInput } from '../engine/fault.ts';
import { DEFAULT_SETTINGS } from '../reflection/settings.ts';
import { db } from './database.ts';

/** The newest first. */
export async function listBaselines(): Promise<Baseline[]> {
  return (await db.baselines.toArray()).sort((a, b) => b.savedAt - a.savedAt);
}

/** Its settings are those that the replies were written with, which may no longer be in force. */
export async function saveBaseline(
  replies: Reply[],
  label: string,
  criticPrompt: CriticPrompt,
): Promise<void> {
  const { id, strategy } = typicalOf(replies);
  const trace = await db.traces.get(id);
  if (!trace) throw badInput('Some of these replies have just been deleted. Try again.');
  const { signal, maxTokens, ...settings } = { ...DEFAULT_SETTINGS, ...trace.settings };
  // Thorough's threshold of 0 is its own, and no setting of the person's.
  const threshold = strategy === 'thorough' ? null : settings.threshold;
  const feedback = settings.feedback === 'sql' ? 'none' : settings.feedback;
  await db.baselines.add({
    id: crypto.randomUUID(),
    savedAt: Date.now(),
    label,
    ...baselineFiguresOf(replies),
    settings: { ...settings, threshold, feedback, strategy, criticPrompt },
  });
}

export function deleteBaseline(id: string): Promise<void> {
  return db.baselines.delete(id);
}
