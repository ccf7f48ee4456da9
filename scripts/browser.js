// Finds or installs Chromium and Firefox. It needs no package, so CI can run it while `npm ci` is at work.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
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

/** The one named in SECOND_THOUGHT_FIREFOX, else one on PATH. Its tests skip without one. */
export function findFirefox() {
  return process.env.SECOND_THOUGHT_FIREFOX || onPath(['firefox-esr', 'firefox']);
}

/** Mesa's software Vulkan driver, on which Firefox offers WebGPU without a GPU. */
export function findLavapipe() {
  const folder = '/usr/share/vulkan/icd.d';
  const name = existsSync(folder) && readdirSync(folder).find((each) => each.startsWith('lvp_icd'));
  return name ? join(folder, name) : undefined;
}

function install(command) {
  console.error(`A browser is missing. Running: ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  spawnSync(command, { shell: true, stdio: 'inherit', env });
}

/** Installs those of Debian's browsers that are missing, if apt may be used. */
export function installBrowserWithApt({ firefox = false } = {}) {
  if (process.getuid?.() !== 0 || !onPath(['apt-get'])) return;
  const packages = [
    findBrowser() ? '' : `chromium ${HEADLESS_SHELL} fonts-liberation`,
    firefox && !findFirefox() ? 'firefox-esr' : '',
    firefox && !findLavapipe() ? 'mesa-vulkan-drivers libvulkan1' : '',
  ].filter(Boolean);
  if (packages.length === 0) return;
  install(
    `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages.join(' ')}`,
  );
}

export function ensureBrowser() {
  installBrowserWithApt();
  if (!findBrowser()) install('npx playwright install chromium');
  if (!findBrowser()) {
    throw new Error('No browser could be installed. Set SECOND_THOUGHT_BROWSER to a Chromium.');
  }
}
