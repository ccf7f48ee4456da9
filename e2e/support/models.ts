import type { Page } from '@playwright/test';
import type { TinyApp } from './tiny-hub.ts';

/** Gives the tiny model the names of two catalogue models. */
export function serveAsSmolLm({ hub }: TinyApp) {
  for (const size of ['135M', '360M']) {
    hub.repositories[`HuggingFaceTB/SmolLM2-${size}-Instruct`] = hub.repositories['tiny/llama'];
  }
}

export function modelWorkers(page: Page) {
  return page.workers().filter((worker) => worker.url().includes('model.worker'));
}

/** Each model worker that starts from now on first runs what `codeOf` then gives. */
export function beforeModelWorker(page: Page, codeOf: () => string) {
  return page.route(/model\.worker/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `{${codeOf()}}\n${await response.text()}` });
  });
}

/** One model's card in a section of the Models screen. */
export function cardIn(page: Page, section: 'On this device' | 'Catalogue', name: string) {
  return page.getByRole('region', { name: section }).getByRole('listitem', { name, exact: true });
}
