// Our engine and wllama, each in a tab of its own, so that each has its own process to be watched.
import type { Page } from '@playwright/test';
import type { ModelSpec } from '../../../src/engine/spec.ts';
import type { Runtime } from './runtime.ts';

export interface Tab extends Runtime {
  page: Page;
  /** From stored files to a first token. */
  loadMs: number;
}

/** Starts a stored model in a new tab. */
export type TabOpener = () => Promise<Tab>;

// One token, so that `load` times loading, and not the reading of a prompt.
const GREETING = 'Hello';

export async function storeOurs(home: Page, file: string): Promise<TabOpener> {
  const input = home.locator('input');
  await input.setInputFiles(file);
  const name = await input.evaluate(
    ({ files }: { files: FileList }) => bench.addFolder(Array.from(files)),
    null,
    { timeout: 0 },
  );
  const spec: ModelSpec = { ...name, device: 'wasm', precision: null };
  return async () => {
    const tab = await openTab(home, (page) =>
      page.evaluate((given) => bench.firstToken(...given), [spec, GREETING] as const),
    );
    const time: Tab['time'] = (...given) => tab.page.evaluate((both) => bench.time(...both), given);
    return { ...tab, label: 'ours in Chromium', time };
  };
}

export async function storePeer(home: Page): Promise<TabOpener> {
  await home.evaluate(() => bench.peer.store());
  const label = `wllama ${await home.evaluate(() => bench.peer.version)}`;
  return async () => {
    const tab = await openTab(home, (page) =>
      page.evaluate((prompt) => bench.peer.firstToken(prompt), GREETING),
    );
    const time: Tab['time'] = (...given) =>
      tab.page.evaluate((both) => bench.peer.time(...both), given);
    return { ...tab, label, time };
  };
}

async function openTab(
  home: Page,
  load: (page: Page) => Promise<void>,
): Promise<Omit<Tab, 'label' | 'time'>> {
  const page = await home.context().newPage();
  await page.goto(home.url());
  const before = await rendererSeconds(page);
  const began = performance.now();
  await load(page);
  const loadMs = performance.now() - began;
  // Chromium does not say which renderer is a tab's, but it is the one that has just worked.
  const [{ pid }] = [...(await rendererSeconds(page))]
    .map(([pid, seconds]) => ({ pid, spent: seconds - (before.get(pid) ?? 0) }))
    .sort((a, b) => b.spent - a.spent);
  return { page, pid, loadMs, stop: () => page.close() };
}

async function rendererSeconds(page: Page): Promise<Map<number, number>> {
  const devTools = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
  await devTools.detach();
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  return new Map(renderers.map(({ id, cpuTime }) => [id, cpuTime]));
}
