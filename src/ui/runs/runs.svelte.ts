import { createSubscriber, SvelteMap } from 'svelte/reactivity';
import { Fault } from '../../engine/fault.ts';
import { titleOf, type RunPlan } from '../../lab/runs/run.ts';
import type { RunRow } from '../../store/database.ts';
import { runningIds, whileRunning } from '../../store/runs/runs.ts';
import { attempt, notices, reportFailure } from '../notices.svelte.ts';
import { currentRoute, navigate } from '../shell/navigation.svelte.ts';
import { ranOnCommandLine, type RunKind } from './kind.ts';
import { LiveWork } from './live-work.svelte.ts';
import { noteRunning } from './reload-note.ts';

/** An experiment or probe that this tab is running. */
class LiveRun extends LiveWork {
  readonly kind: RunKind;

  constructor(kind: RunKind) {
    super();
    this.kind = kind;
  }

  /** Resolves with whether it is finished. */
  perform(plan: RunPlan): Promise<boolean> {
    const { kind } = this;
    return this.takeTurn(async (turn) =>
      kind.run(plan, {
        ...turn,
        finished: await kind.store.loadResults(plan.id),
        save: (item) => kind.store.saveItem(plan.id, item),
      }),
    );
  }
}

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

/** By id. They outlive the screen, so a run goes on while the person chats. */
export const liveRuns = new SvelteMap<string, LiveRun>();

addEventListener('pagehide', () => {
  for (const [id, { kind, paused }] of liveRuns) if (!paused) noteRunning(kind.screen, id);
});

const LOOK_MS = 1000;
let elsewhere = $state.raw<string[]>([]);

// Locks raise no events, so they are looked at for as long as a state is on show.
const watchOtherTabs = createSubscriber(() => {
  const look = async (): Promise<void> => {
    elsewhere = (await runningIds()).filter((id) => !liveRuns.has(id));
  };
  void look();
  const timer = setInterval(look, LOOK_MS);
  return () => clearInterval(timer);
});

/** Reactive. */
export function stateOf(row: RunRow): RunState {
  watchOtherTabs();
  if (row.done === row.total) return 'finished';
  if (ranOnCommandLine(row)) return 'unfinished';
  const run = liveRuns.get(row.id);
  if (run) return run.phase.name === 'queued' ? 'queued' : 'running';
  if (elsewhere.includes(row.id)) return 'elsewhere';
  return row.fault === null ? 'paused' : 'failed';
}

/** Runs what is left of it, unless some tab is doing so. */
export function start(kind: RunKind, id: string): void {
  if (liveRuns.has(id)) return;
  const run = new LiveRun(kind);
  liveRuns.set(id, run);
  const ended = whileRunning(id, () => perform(id, run).catch((error) => fail(kind, id, error)));
  void attempt(`run the ${kind.store.noun}`, ended).then(() => liveRuns.delete(id));
}

async function perform(id: string, run: LiveRun): Promise<void> {
  const { store } = run.kind;
  await store.saveFault(id, null);
  const plan = await store.loadPlan(id);
  const finished = await run.perform(plan);
  if (finished) tell(run.kind, id, `The ${store.noun} on ${titleOf(plan)} has finished.`, 'info');
}

async function fail(kind: RunKind, id: string, error: unknown): Promise<void> {
  const { store } = kind;
  // Any other error is the browser's own, such as a full disk.
  if (!(error instanceof Fault)) return reportFailure(`go on with the ${store.noun}`, error);
  if (error.code === 'cancelled') return;
  await store.saveFault(id, error.message);
  tell(kind, id, `Your ${store.noun} has stopped. ${error.message}`, 'fault');
}

/** For someone who is looking at neither the run nor the list of runs. */
function tell({ screen }: RunKind, id: string, message: string, tone: 'info' | 'fault'): void {
  const route = currentRoute();
  if (route.screen === screen && (route.item ?? id) === id) return;
  const show = (): void => {
    notices.delete(message);
    navigate(screen, id);
  };
  notices.set(message, { tone, action: { label: 'Show it', run: show } });
}
