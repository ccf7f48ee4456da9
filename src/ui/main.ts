import { mount } from 'svelte';
import type { Preferences } from '../store/settings/preferences.ts';
import { critic, generator } from './models/slots.svelte.ts';
import { attempt } from './notices.svelte.ts';
import { keepForOffline } from './offline/readiness.svelte.ts';
import { reloadForThreads } from './offline/reload.ts';
import { preferences } from './preferences.svelte.ts';
import type { RunKind } from './runs/kind.ts';
import { takeRunningIds } from './runs/resume.ts';
import { joinOpenTabs } from './settings/open-tabs.ts';
import App from './shell/App.svelte';
import InsecurePage from './shell/InsecurePage.svelte';
import { trustOwnScripts } from './trusted-types.ts';

trustOwnScripts();

if (!isSecureContext) {
  mount(InsecurePage, { target: document.body });
} else if (!(await reloadForThreads())) {
  await joinOpenTabs();
  await preferences.load(followSettings);
  void generator.restore();
  void critic.restore();
  countDoubleClicksOnce();
  mount(App, { target: document.body });
  void keepForOffline();
  resumeAfterReload();
  startJudgeIfWanted();
}

/**
 * Makes a double click on a button count once. Its second click would otherwise stop what the first
 * began, or do it twice. Give `data-repeats` to a button that steps, or to its container.
 */
function countDoubleClicksOnce(): void {
  addEventListener(
    'click',
    (event) => {
      const button = event.target instanceof Element ? event.target.closest('button') : null;
      if (event.detail < 2 || !button || button.closest('[data-repeats]')) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}

/** Acts on the settings that take more than a redraw, after another tab has changed them. */
function followSettings(before: Preferences): void {
  for (const slot of [generator, critic]) slot.follow(before[slot.role]);
  if (preferences.current.useGpu !== before.useGpu) {
    void import('./models/chooser.svelte.ts').then(({ moveToAllowedDevice }) =>
      moveToAllowedDevice(),
    );
  }
  startJudgeIfWanted();
}

function startJudgeIfWanted(): void {
  if (preferences.current.judgeWhenIdle) void import('./insights/idle-judge.svelte.ts');
}

/** Resumes the experiments and probes that this tab was running when it reloaded. */
function resumeAfterReload(): void {
  const kinds: Record<string, () => Promise<{ kind: RunKind }>> = {
    experiments: () => import('./runs/experiment-kind.ts'),
    probes: () => import('./probes/kind.ts'),
  };
  for (const [screen, load] of Object.entries(kinds)) {
    const ids = takeRunningIds(screen);
    if (ids.length === 0) continue;
    const resumed = Promise.all([load(), import('./runs/runs.svelte.ts')]).then(
      ([{ kind }, { start }]) => ids.forEach((id) => start(kind, id)),
    );
    void attempt('resume the run', resumed);
  }
}
