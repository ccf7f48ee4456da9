import type { Page } from '@playwright/test';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { App } from '../../e2e/support/app.ts';
import { useStandIn } from './stand-in.ts';
import { ask, visit, type Figures } from './visit.ts';

const LENGTH = 2000;
const LONG_TASK_MS = 50;
/** For whatever is drawn after the reply has ended, such as the colours of code. */
const SETTLE_MS = 1500;

const CASES = {
  steady: { perSecond: 100, burst: 1, effort: 'Off' },
  // With a critique, a revision of the same length beside the draft, and their differences.
  bursts: { perSecond: 1000, burst: 100, effort: 'Thorough' },
  atOnce: { perSecond: 1000, burst: LENGTH, effort: 'Off' },
};

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  /** Microseconds, on the clock and on the thread's own CPU time. */
  dur?: number;
  tdur?: number;
}

/** Each case is the first reply of a new profile, so whatever loads late is loaded within it. */
export async function measureStreaming(url: string, traces?: string): Promise<Figures> {
  const figures: Figures = {};
  if (traces) await mkdir(traces, { recursive: true });
  for (const [name, { effort, ...pace }] of Object.entries(CASES)) {
    const work = async (page: Page): Promise<TraceEvent[]> => {
      const app = new App(page);
      await app.start('tiny/llama', 2 * LENGTH);
      await app.reflect(effort);
      const tasks = await tasksDuring(page, traces && join(traces, `${name}.json`), async () => {
        await ask(page, 'Explain compound interest, with formulae and code.');
        await page.waitForTimeout(SETTLE_MS);
      });
      for (const drawn of ['.tint', '.katex', 'pre [style*=color]', 'h4:has-text("at 5")']) {
        await page.locator(drawn).first().waitFor();
      }
      if (effort === 'Thorough') await app.version('revise').waitFor();
      return tasks;
    };
    const tasks = await visit(url, work, (on) => useStandIn(on, { ...pace, length: LENGTH }));
    const clock = tasks.map(({ dur = 0 }) => dur / 1000);
    const cpu = tasks.map(({ tdur = 0 }) => tdur / 1000);
    figures[`${name}LongestMs`] = clock.reduce((a, b) => Math.max(a, b));
    figures[`${name}LongestCpuMs`] = cpu.reduce((a, b) => Math.max(a, b));
    figures[`${name}LongTasks`] = clock.filter((ms) => ms > LONG_TASK_MS).length;
    figures[`${name}TotalCpuMs`] = cpu.reduce((a, b) => a + b);
  }
  return figures;
}

/** The tasks of the page's main thread, from Chromium's own trace. */
async function tasksDuring(
  page: Page,
  saveAs: string | undefined,
  work: () => Promise<void>,
): Promise<TraceEvent[]> {
  const browser = page.context().browser()!;
  const profiled = saveAs ? ['devtools.timeline', 'disabled-by-default-v8.cpu_profiler'] : [];
  const categories = ['disabled-by-default-devtools.timeline', 'blink.user_timing', ...profiled];
  await browser.startTracing(page, { categories });
  await page.evaluate(() => performance.mark('main-thread'));
  await work();
  const trace = await browser.stopTracing();
  if (saveAs) await writeFile(saveAs, trace);
  const events: TraceEvent[] = JSON.parse(trace.toString()).traceEvents;
  const main = events.find(({ name }) => name === 'main-thread')!;
  return events.filter(
    ({ name, pid, tid, ts }) =>
      name === 'RunTask' && ts > main.ts && pid === main.pid && tid === main.tid,
  );
}
