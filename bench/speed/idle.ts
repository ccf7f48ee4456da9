import type { Page } from '@playwright/test';
import { setTimeout } from 'node:timers/promises';
import { REST_MS } from '../../src/lab/speed/measure.ts';

const WATCH_MS = 500;

/** The cores that the page keeps busy once a trial's rest is over. A spinning thread shows as one. */
export async function idleCores(page: Page): Promise<number> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const busySeconds = async (): Promise<number> => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.reduce(
      (sum, { type, cpuTime }) => sum + (type === 'renderer' ? cpuTime : 0),
      0,
    );
  };
  await setTimeout(REST_MS);
  const before = await busySeconds();
  await setTimeout(WATCH_MS);
  const spent = (await busySeconds()) - before;
  await session.detach();
  return Math.max(0, (1000 * spent) / WATCH_MS);
}
