import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Runs axe. Describing the elements that pass would take a third of its time, so that is left out. */
export async function axeViolations(page: Page, selector?: string) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  return (await (selector ? axe.include(selector) : axe).analyze()).violations;
}

export async function expectNoSeriousViolations(page: Page) {
  const serious = (await axeViolations(page)).filter(({ impact }) =>
    /serious|critical/.test(impact!),
  );
  expect
    .soft(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`))
    .toEqual([]);
}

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
    await expectNoSeriousViolations(page);
    const overflows = await page.$$eval('html, .scroller, .body', (boxes) =>
      boxes.map((box) => box.scrollWidth - box.clientWidth),
    );
    expect.soft(Math.max(...overflows)).toBe(0);
  }
}
