import { expect, type Locator } from '@playwright/test';
import type { App } from './app.ts';

type Files = Parameters<Locator['setInputFiles']>[0];

/** The Experiments screen, as a person works it. */
export class Experiments {
  readonly app: App;
  readonly progress: Locator;
  readonly dialog: Locator;
  readonly items: Locator;
  readonly cards: Locator;

  constructor(app: App) {
    const { page } = app;
    this.app = app;
    this.progress = page.getByRole('progressbar', { name: 'Items done' });
    this.dialog = page.getByRole('dialog');
    this.items = this.dialog.getByRole('list', { name: 'Items' }).getByRole('button');
    this.cards = page.getByRole('list', { name: 'Experiments' }).getByRole('listitem');
  }

  async list() {
    await this.app.page.getByRole('link', { name: 'Experiments', exact: true }).click();
  }

  /** A form with these models, and nothing else ticked. */
  async begin(...models: string[]) {
    const { page } = this.app;
    await this.list();
    await page.getByRole('link', { name: 'New experiment' }).click();
    await this.section('Models').getByRole('checkbox', { checked: true }).first().click();
    for (const model of models) await this.addModel(model);
    for (const name of [/^auto/, /^critique/]) await page.getByRole('checkbox', { name }).uncheck();
  }

  async addModel(id: string) {
    await this.app.page.getByLabel('Another model from the hub').fill(id);
    await this.app.button('Add').click();
  }

  async tick(...names: (string | RegExp)[]) {
    for (const name of names) {
      await this.app.page.getByRole('checkbox', { name, exact: true }).check();
    }
  }

  async choose(button: string, files: Files) {
    const chooser = this.app.page.waitForEvent('filechooser');
    await this.app.button(button).click();
    await (await chooser).setFiles(files);
  }

  async run({ items, tokens }: { items: number; tokens: number }) {
    await this.app.page.getByLabel('Items').fill(String(items));
    await this.app.page.getByLabel('Token limit').fill(String(tokens));
    await this.app.button('Run').click();
  }

  section(name: string) {
    return this.app.page.getByRole('region', { name, exact: true });
  }

  async done() {
    return Number(await this.progress.getAttribute('aria-valuenow'));
  }

  async finished(timeout?: number) {
    await expect(this.app.page.getByRole('heading', { name: 'Verdict' })).toBeVisible({ timeout });
  }

  /** The number in one cell of a table. */
  async figure(arm: string, heading: string, tableName = 'Results') {
    const { page } = this.app;
    const table = page.getByRole('table', { name: tableName });
    await expect(table.getByRole('columnheader', { name: heading, exact: true })).toBeVisible();
    const headings = (await table.getByRole('columnheader').allInnerTexts()).map((t) => t.trim());
    const has = page.getByRole('rowheader', { name: arm, exact: true });
    const cells = table.getByRole('row').filter({ has }).getByRole('cell');
    return cells.nth(headings.indexOf(heading) - 1).getByRole('button');
  }

  /** Each planned item has one result for each model, and each result a trace for each arm. */
  async expectEachItemOnce(count: number) {
    const [plan] = await this.app.saved('experimentPlans');
    const { items, models, arms } = plan as Record<string, { id: string }[]>;
    const results = await this.app.saved('itemResults');
    expect(results).toHaveLength(count);
    expect(results.map(({ model, itemId }) => `${model}:${itemId}`).sort()).toEqual(
      models.flatMap((_, model) => items.map(({ id }) => `${model}:${id}`)).sort(),
    );
    const traces = await this.app.saved('traces');
    const own = traces.filter(({ id }) => String(id).startsWith(`${plan.id}:`));
    expect(own.filter(({ outcome }) => outcome)).toHaveLength(count * arms.length);
    expect(await this.app.saved('experiments')).toMatchObject([{ done: count, total: count }]);
  }
}
