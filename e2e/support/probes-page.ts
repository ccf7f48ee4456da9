import { expect } from '@playwright/test';
import { Experiments } from './experiments-page.ts';

/** The many-problem part of the Probes screen, which is worked much as Experiments is. */
export class Probes extends Experiments {
  override async list() {
    await this.app.page.getByRole('link', { name: 'Probes', exact: true }).click();
  }

  /** A form with these models alone in its queue. */
  override async begin(...models: string[]) {
    await this.list();
    await this.app.page.getByRole('link', { name: 'New probe' }).click();
    await this.app.button(/^Remove /).click();
    for (const model of models) await this.addModel(model);
  }

  async untick(...names: string[]) {
    for (const name of names) {
      await this.app.page.getByRole('checkbox', { name, exact: true }).uncheck();
    }
  }

  override async run({ items, tokens }: { items: number; tokens: number }) {
    await this.app.page.getByLabel('Items', { exact: true }).fill(String(items));
    await this.app.page.getByLabel('New tokens').fill(String(tokens));
    await this.app.button('Run').click();
  }

  override async finished(timeout?: number) {
    const heading = this.app.page.getByRole('heading', { name: 'Finding', exact: true });
    await expect(heading).toBeVisible({ timeout });
  }
}
