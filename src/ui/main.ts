import { mount } from 'svelte';
import './fonts.css';
import './theme.css';
import './base.css';
import './shared.css';
import { countDoubleClicksOnce } from './double-clicks.ts';
import { resumeAfterReload } from './experiments/run/after-reload.ts';
import { critic, generator } from './models/slots.svelte.ts';
import { reloadForThreads } from './offline/isolation.ts';
import { keepForOffline } from './offline/start.ts';
import { preferences } from './preferences.svelte.ts';
import { joinOpenTabs } from './settings/data/open-tabs.ts';
import { followSettings, startJudgeIfWanted } from './settings/follow-settings.ts';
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
