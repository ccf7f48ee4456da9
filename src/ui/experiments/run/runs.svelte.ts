import { createSubscriber, SvelteMap } from 'svelte/reactivity';
import { titleOf } from '../../../lab/experiment/experiment.ts';
import { Fault } from '../../../reflection/fault.ts';
import {
  loadPlan,
  runningIds,
  saveFault,
  whileRunning,
  type ExperimentRow,
} from '../../../store/experiments.ts';
import { attempt, notices, reportFailure } from '../../notices.svelte.ts';
import { currentRoute, navigate } from '../../shell/router.svelte.ts';
import { SCREEN } from '../addresses.ts';
import { ranOnCommandLine } from '../browser-models.ts';
import { LiveRun } from './live-run.svelte.ts';
import { noteRunning } from './reload-note.ts';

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

/** By experiment id. They outlive the screen, so a run goes on while the person chats. */
export const liveRuns = new SvelteMap<string, LiveRun>();

addEventListener('pagehide', () =>
  noteRunning([...liveRuns].flatMap(([id, run]) => (run.paused ? [] : [id]))),
);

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
export function stateOf(row: ExperimentRow): RunState {
  watchOtherTabs();
  if (row.done === row.total) return 'finished';
  if (ranOnCommandLine(row)) return 'unfinished';
  const run = liveRuns.get(row.id);
  if (run) return run.phase.name === 'queued' ? 'queued' : 'running';
  if (elsewhere.includes(row.id)) return 'elsewhere';
  return row.fault === null ? 'paused' : 'failed';
}

/** Runs what is left of an experiment, unless some tab is doing so. */
export function start(id: string): void {
  if (liveRuns.has(id)) return;
  const run = new LiveRun();
  liveRuns.set(id, run);
  const ended = whileRunning(id, () => perform(id, run).catch((error) => fail(id, error)));
  void attempt('run the experiment', ended).then(() => liveRuns.delete(id));
}

async function perform(id: string, run: LiveRun): Promise<void> {
  await saveFault(id, null);
  const experiment = await loadPlan(id);
  const finished = await run.perform(experiment);
  if (finished) tell(id, `The experiment on ${titleOf(experiment)} has finished.`, 'info');
}

async function fail(id: string, error: unknown): Promise<void> {
  // Any other error is the browser's own, such as a full disk.
  if (!(error instanceof Fault)) return reportFailure('go on with the experiment', error);
  if (error.code === 'cancelled') return;
  await saveFault(id, error.message);
  tell(id, `An experiment has stopped. ${error.message}`, 'fault');
}

/** For someone who has gone to another screen. */
function tell(id: string, message: string, tone: 'info' | 'fault'): void {
  if (currentRoute().screen === SCREEN) return;
  const show = (): void => {
    notices.delete(message);
    navigate(SCREEN, id);
  };
  notices.set(message, { tone, action: { label: 'Show it', run: show } });
}
