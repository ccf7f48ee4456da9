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
  /** Saves new or changed rows. Calls never overlap. */
  save(rows: Row[]): Promise<void>;
}

interface Job<Task> {
  choice: ModelChoice;
  loaded: LoadedModels;
  /** The tasks that remain, out of `total`. */
  left: Task[];
  total: number;
  lanes: number;
  perform(task: Task, signal: AbortSignal): Promise<Row>;
}

interface Done {
  result: Pick<ItemResult, 'model' | 'itemId' | 'generator' | 'critic'>;
  row: Row;
}

// Saves are batched, because each one makes the caller redraw or rewrite the whole data set.
const SAVE_EVERY_MS = 2000;

/** The token limit of a build that is given none: the scorer's, if the answers are scored. */
export function defaultMaxTokens(scorer: ScorerId | undefined): number {
  return (scorer ? findScorer(scorer) : DEFAULT_SETTINGS).maxTokens;
}

/** Runs the tasks. Finished rows are saved, also after a pause or an error. */
export async function runRowJob<Task extends { id: string }>(
  { choice, loaded, left, total, lanes, perform }: Job<Task>,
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
