import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];

function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The browser named in SECOND_THOUGHT_BROWSER, else one on PATH, else Playwright's own. */
export function findBrowser() {
  const chosen = process.env.SECOND_THOUGHT_BROWSER;
  if (chosen && !existsSync(chosen)) {
    throw new Error(`SECOND_THOUGHT_BROWSER names ${chosen}, which does not exist.`);
  }
  return chosen || (onPath(NAMES) ?? [chromium.executablePath()].find(existsSync));
}

export function ensureBrowser() {
  const canUseApt = process.getuid?.() === 0 && onPath(['apt-get']);
  const installers = [
    ...(canUseApt ? ['apt-get update -qq && apt-get install -y -qq chromium'] : []),
    'npx playwright install chromium',
  ];
  for (const command of installers) {
    if (findBrowser()) return;
    console.error(`No browser found. Running: ${command}`);
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    spawnSync(command, { shell: true, stdio: 'inherit', env });
  }
  if (!findBrowser()) {
    throw new Error('No browser could be installed. Set SECOND_THOUGHT_BROWSER to a Chromium.');
  }
}
