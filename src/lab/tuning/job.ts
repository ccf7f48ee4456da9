import { DEFAULT_SETTINGS } from '../../reflection/settings.ts';
import type { ItemResult } from '../experiments/experiment.ts';
import { runQueue, type LoadedModels, type QueueRequest } from '../runs/queue.ts';
import type { ModelChoice } from '../runs/run.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import type { ScorerId } from '../tasks/task.ts';
import type { Row } from './row.ts';

export type JobEnding = 'finished' | 'paused';

export interface JobRequest extends Pick<
  QueueRequest<Row>,
  'loadModels' | 'onProgress' | 'signal'
> {
  /** Takes new or changed rows. One call ends before the next begins. */
  save(rows: Row[]): Promise<void>;
}

interface Work<Task> {
  choice: ModelChoice;
  loaded: LoadedModels;
  /** What is left to do, and how much there was in all. */
  left: Task[];
  total: number;
  lanes: number;
  perform(task: Task, signal: AbortSignal): Promise<Row>;
}

interface Done {
  result: Pick<ItemResult, 'model' | 'itemId' | 'generator' | 'critic'>;
  row: Row;
}

/** The token limit of a build that is given none: the scorer's, if the answers are scored. */
export function defaultMaxTokens(scorer: ScorerId | undefined): number {
  return (scorer ? findScorer(scorer) : DEFAULT_SETTINGS).maxTokens;
}

// Whoever shows or writes a data set goes through all of it at each save.
const SAVE_EVERY_MS = 2000;

/** Works through the tasks. What has finished is saved, also after a pause or a fault. */
export async function runRowJob<Task extends { id: string }>(
  { choice, loaded, left, total, lanes, perform }: Work<Task>,
  request: JobRequest,
): Promise<JobEnding> {
  const unsaved: Row[] = [];
  let saving = Promise.resolve();
  let savedAt = performance.now();
  const flush = (): Promise<void> => {
    const rows = unsaved.splice(0);
    savedAt = Infinity;
    return (saving = saving.then(async () => {
      if (rows.length > 0) await request.save(rows);
      savedAt = performance.now();
    }));
  };
  const generator = loaded.generator.info;
  return runQueue<Done>(
    { models: [choice], critic: null, items: left },
    {
      finished: [],
      signal: request.signal,
      loadModels: async () => loaded,
      onProgress: ({ done, msLeft }) =>
        request.onProgress?.({ done: total - left.length + done, total, msLeft }),
      async save({ row }) {
        unsaved.push(row);
        if (performance.now() - savedAt > SAVE_EVERY_MS) await flush();
      },
    },
    () => ({
      lanes,
      async run(at, signal) {
        const row = await perform(left[at], signal);
        const result = { model: 0, itemId: left[at].id, generator, critic: null };
        return signal.aborted ? null : { result, row };
      },
    }),
  ).finally(flush);
}
