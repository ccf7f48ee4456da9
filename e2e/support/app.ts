import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { startTinyApp, type TinyApp } from './tiny-hub.ts';

/** The chat, as a person works it. */
export class App {
  readonly page: Page;
  readonly composer: Locator;
  readonly modelButton: Locator;
  readonly questions: Locator;
  readonly replies: Locator;

  constructor(page: Page) {
    this.page = page;
    this.composer = page.getByRole('textbox', { name: 'Message', exact: true });
    this.modelButton = page.getByRole('button', { name: /^Model:/ });
    this.questions = page.getByRole('article', { name: 'Your message' });
    this.replies = page.getByRole('article', { name: 'Reply' });
  }

  button(name: string | RegExp, within: Locator | Page = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  /** The text of the last reply's draft or revision. */
  version(kind: 'draft' | 'revise' = 'draft') {
    return this.replies.last().locator(`[data-version=${kind}]`).getByRole('group');
  }

  async pickModel(id: string) {
    await this.modelButton.click();
    await this.page.getByLabel('Or any model').fill(id);
    await this.button('Load').click();
  }

  async modelReady(timeout?: number) {
    await expect(this.modelButton).toContainText(/[CG]PU/, { timeout });
  }

  /** A tiny model, with short answers. */
  async start(id = 'tiny/llama', longestAnswer = 24) {
    await this.configure({ 'Longest answer': String(longestAnswer) });
    await this.pickModel(id);
    await this.modelReady();
  }

  /** Opens the settings at one of their tabs. */
  async settings(tab: 'General' | 'Reflection' | 'House rules') {
    await this.button('Settings').click();
    await this.page.getByRole('tab', { name: tab }).click();
    return this.page.getByRole('dialog');
  }

  async configure(fields: Record<string, string>, tab: Parameters<App['settings']>[0] = 'General') {
    const dialog = await this.settings(tab);
    for (const [label, value] of Object.entries(fields)) {
      await dialog.getByLabel(label, { exact: true }).fill(value);
    }
    await this.button('Close').click();
  }

  /** Picks an effort by the composer, or any other strategy in the settings. */
  async reflect(name: string) {
    const option = this.page.getByRole('radio', { name, exact: true });
    if (['Off', 'Auto', 'Thorough'].includes(name)) return option.check();
    await (await this.settings('Reflection')).locator(option).check();
    await this.button('Close').click();
  }

  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press('Enter');
  }

  async ask(text: string) {
    const earlier = await this.replies.count();
    await this.send(text);
    await expect(this.replies).toHaveCount(earlier + 1);
    await this.finished();
  }

  async finished(timeout?: number) {
    const done = this.replies.last().locator('[data-outcome]:not([data-outcome=running])');
    await expect(done).toBeVisible({ timeout });
    await expect(this.button('Send')).toBeVisible();
  }

  /** Holds the model's worker after each token, and ends it after `dieAfter` of them. */
  async hinderModel({ msPerToken = 0, dieAfter = Infinity }) {
    const worker = this.page.workers().findLast((each) => each.url().includes('model.worker'))!;
    await worker.evaluate(
      ([pause, last]) => {
        const post = self.postMessage.bind(self);
        let tokens = 0;
        self.postMessage = (message, ...rest) => {
          if (tokens >= last) return self.close();
          post(message, ...rest);
          if (message.event?.type !== 'token') return;
          tokens++;
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
        };
      },
      [msPerToken, dieAfter],
    );
  }

  /** The rows of one table of the app's database. */
  saved(table: string): Promise<Record<string, unknown>[]> {
    return this.page.evaluate(async (name) => {
      const settled = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
      const db = await settled(indexedDB.open('second-thought'));
      return settled(db.transaction(name).objectStore(name).getAll()).finally(() => db.close());
    }, table);
  }

  /** The saved draft of the newest reply, with the exact text that the model read. */
  async lastDraft() {
    const [{ id }, stages] = [await this.lastTrace(), await this.saved('stages')];
    return stages.find(({ traceId, stage }) => traceId === id && stage === 'draft')!;
  }

  async lastTrace() {
    const traces = await this.saved('traces');
    return traces.sort((a, b) => Number(b.createdAt) - Number(a.createdAt))[0];
  }
}

/** Makes every token of the tiny model decode to `text`. */
export function sayOnly({ hub }: TinyApp, text: string) {
  const files = hub.repositories['tiny/llama'];
  const tokenizer = JSON.parse(new TextDecoder().decode(files['tokenizer.json']));
  tokenizer.decoder = { type: 'Replace', pattern: { Regex: '.' }, content: text };
  files['tokenizer.json'] = new TextEncoder().encode(JSON.stringify(tokenizer));
}

/** `app` is open on a hub of tiny models. An error that the page does not catch fails the test. */
export const test = base.extend<{ tiny: TinyApp; app: App }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find fixtures.
  async tiny({}, use) {
    const tiny = await startTinyApp();
    await use(tiny);
    await tiny.close();
  },
  async app({ context, page, tiny }, use) {
    const errors: string[] = [];
    context.on('weberror', (event) => errors.push(event.error().message));
    // The service worker would copy both runtimes, 40 MB, for every test.
    await context.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'serviceWorker'));
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await page.goto(tiny.url);
    await use(new App(page));
    expect(errors).toEqual([]);
  },
});
