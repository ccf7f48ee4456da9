import { mount } from 'svelte';
import './fonts.css';
import './theme.css';
import './base.css';
import { resumeAfterReload } from './experiments/run/after-reload.ts';
import { critic, generator } from './models/slots.svelte.ts';
import { preferences } from './preferences.svelte.ts';
import App from './shell/App.svelte';
import InsecurePage from './shell/InsecurePage.svelte';
import { offerUpdates } from './shell/updates.ts';

if (isSecureContext) {
  await preferences.load();
  void generator.restore();
  void critic.restore();
  mount(App, { target: document.body });
  offerUpdates();
  resumeAfterReload();
} else {
  mount(InsecurePage, { target: document.body });
}
