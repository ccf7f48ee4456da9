import { createSubscriber, SvelteMap } from 'svelte/reactivity';
import { Fault } from '../../engine/fault.ts';
import { titleOf } from '../../lab/runs/run.ts';
import type { RunRow } from '../../store/database.ts';
import { runningIds, whileRunning } from '../../store/runs/runs.ts';
import { attempt, notices, reportFailure } from '../notices.svelte.ts';
import { currentRoute, navigate } from '../shell/navigation.svelte.ts';
import { ranOnCommandLine, type RunKind } from './kind.ts';
import { LiveWork } from './live-work.svelte.ts';
import { noteRunning } from './resume.ts';

export const STATE_NAMES = {
  finished: 'Finished',
  running: 'Running',
  queued: 'Waiting',
  elsewhere: 'Running in another tab',
  paused: 'Paused',
  failed: 'Stopped by a fault',
  unfinished: 'Unfinished',
};
export type RunState = keyof typeof STATE_NAMES;

/** The runs of this tab, by id. They outlive the screen, so a run goes on while the user chats. */
export const liveRuns = new SvelteMap<string, { kind: RunKind; work: LiveWork }>();

addEventListener('pagehide', () => {
  for (const [id, { kind, work }] of liveRuns) if (!work.paused) noteRunning(kind.screen, id);
});

const POLL_MS = 1000;
let elsewhere = $state.raw<string[]>([]);

/** Web Locks raise no events, so they are polled for as long as a run's state is shown. */
const watchOtherTabs = createSubscriber(() => {
  const poll = async (): Promise<void> => {
    elsewhere = (await runningIds()).filter((id) => !liveRuns.has(id));
  };
  void poll();
  const timer = setInterval(poll, POLL_MS);
  return () => clearInterval(timer);
});

/** A run's state. The result is reactive. */
export function stateOf(row: RunRow): RunState {
  watchOtherTabs();
  if (row.done === row.total) return 'finished';
  if (ranOnCommandLine(row)) return 'unfinished';
  const run = liveRuns.get(row.id);
  if (run) return run.work.phase.name === 'queued' ? 'queued' : 'running';
  if (elsewhere.includes(row.id)) return 'elsewhere';
  return row.fault === null ? 'paused' : 'failed';
}

/** Runs a run's unfinished items, unless some tab is already doing so. */
export function start(kind: RunKind, id: string): void {
  if (liveRuns.has(id)) return;
  const work = new LiveWork();
  liveRuns.set(id, { kind, work });
  const ended = whileRunning(id, () =>
    perform(kind, id, work).catch((error) => fail(kind, id, error)),
  );
  void attempt(`run the ${kind.store.noun}`, ended).then(() => liveRuns.delete(id));
}

async function perform(kind: RunKind, id: string, work: LiveWork): Promise<void> {
  const { store } = kind;
  await store.saveFault(id, null);
  const plan = await store.loadPlan(id);
  const finished = await work.takeTurn(async (turn) =>
    kind.run(plan, {
      ...turn,
      finished: await store.loadResults(id),
      save: (item) => store.saveItem(id, item),
    }),
  );
  if (finished) notify(kind, id, `The ${store.noun} on ${titleOf(plan)} has finished.`, 'info');
}

async function fail(kind: RunKind, id: string, error: unknown): Promise<void> {
  const { store } = kind;
  // Any other error is the browser's own, such as a full disk.
  if (!(error instanceof Fault)) return reportFailure(`go on with the ${store.noun}`, error);
  if (error.code === 'cancelled') return;
  await store.saveFault(id, error.message);
  notify(kind, id, `Your ${store.noun} has stopped. ${error.message}`, 'fault');
}

/** Shows a notice, unless the user is looking at the run or at the list of runs. */
function notify({ screen }: RunKind, id: string, message: string, tone: 'info' | 'fault'): void {
  const route = currentRoute();
  if (route.screen === screen && (route.item ?? id) === id) return;
  const show = (): void => {
    notices.delete(message);
    navigate(screen, id);
  };
  notices.set(message, { tone, action: { label: 'Show it', run: show } });
}
