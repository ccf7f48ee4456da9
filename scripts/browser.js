// Finds or installs a Chromium. It needs no package, so CI can run it while `npm ci` is at work.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];
// Chromium's engine without its window and toolbar, which cost the tests a quarter of their time.
const HEADLESS_SHELL = 'chromium-headless-shell';

function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

function playwrightsOwn() {
  if (!existsSync(new URL('../node_modules/.package-lock.json', import.meta.url))) return undefined;
  const { chromium } = createRequire(import.meta.url)('@playwright/test');
  return [chromium.executablePath()].find(existsSync);
}

/** The browser named in SECOND_THOUGHT_BROWSER, else one on PATH, else Playwright's own. */
export function findBrowser({ headlessShell = false } = {}) {
  const chosen = process.env.SECOND_THOUGHT_BROWSER;
  if (chosen && !existsSync(chosen)) {
    throw new Error(`SECOND_THOUGHT_BROWSER names ${chosen}, which does not exist.`);
  }
  return chosen || (onPath(headlessShell ? [HEADLESS_SHELL, ...NAMES] : NAMES) ?? playwrightsOwn());
}

function install(command) {
  console.error(`No browser found. Running: ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  spawnSync(command, { shell: true, stdio: 'inherit', env });
}

/** Installs Debian's browser if there is none and this process may use apt. */
export function installBrowserWithApt(options = {}) {
  if (findBrowser(options) || process.getuid?.() !== 0 || !onPath(['apt-get'])) return;
  const name = options.headlessShell ? HEADLESS_SHELL : 'chromium';
  install(
    `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${name} fonts-liberation`,
  );
}

export function ensureBrowser(options = {}) {
  installBrowserWithApt(options);
  if (!findBrowser(options)) install('npx playwright install chromium');
  if (!findBrowser(options)) {
    throw new Error('No browser could be installed. Set SECOND_THOUGHT_BROWSER to a Chromium.');
  }
}
