import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** No serious axe finding and nothing too wide, on a dark phone and on a light desktop. */
export async function expectUsable(page: Page) {
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ] as const) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    // The page hears of a new size and scheme with its next frame, and is redrawn by the one after.
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    // Colours that are still fading would be judged halfway.
    await page.evaluate(() => {
      for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
    });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => /serious|critical/.test(impact!));
    expect
      .soft(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`))
      .toEqual([]);
    const overflows = await page.$$eval('html, .scroller, .body', (boxes) =>
      boxes.map((box) => box.scrollWidth - box.clientWidth),
    );
    expect.soft(Math.max(...overflows)).toBe(0);
  }
}
