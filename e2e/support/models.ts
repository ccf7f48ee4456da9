import type { Page } from '@playwright/test';
import { tinyModel, type Files } from '../../src/engine/testing/tiny-model.ts';
import type { TinyApp } from './tiny-hub.ts';

/** Gives tiny models the names of three catalogue models. */
export function serveAsSmolLm({ hub }: TinyApp) {
  hub.repositories['ggml-org/SmolLM3-3B-GGUF'] = hub.repositories['tiny/llama-GGUF'];
  for (const size of ['135M', '360M']) {
    hub.repositories[`HuggingFaceTB/SmolLM2-${size}-Instruct`] = hub.repositories['tiny/llama'];
  }
}

/** With no weights of its own, the end token is never the likeliest, so every answer is long enough to time. */
export function serveEndlessModel({ hub }: TinyApp) {
  hub.repositories['tiny/llama'] = tinyModel({
    tamper: (name, values) => name.includes('embed_tokens') && values.fill(0, -64),
  });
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

/** Drops files on the page, as from a file manager. */
export async function dropFiles(page: Page, files: Files) {
  const dataTransfer = await page.evaluateHandle(
    (all) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of all)
        transfer.items.add(new File([Uint8Array.fromBase64(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')]),
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

/** One model's card in a section of the Models screen. */
export function cardIn(page: Page, section: 'On this device' | 'Catalogue', name: string) {
  return page.getByRole('region', { name: section }).getByRole('listitem', { name, exact: true });
}
