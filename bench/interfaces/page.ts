// The built app in Chromium, worked as a person works it.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { App } from '../../e2e/support/app.ts';
import { Experiments } from '../../e2e/support/experiments-page.ts';
import { Probes } from '../../e2e/support/probes-page.ts';
import type { Preferences } from '../../src/store/settings/preferences.ts';
import { seedChats } from '../app/scale.ts';
import { ask, visit } from '../app/visit.ts';
import * as inputs from './inputs.ts';
import { ANSWER_TOKENS, MODEL, timed, timeFact, type Timers } from './inputs.ts';

const PATIENCE_MS = 600_000;
const REPLIES_IN_A_CHAT = 5;

/** `page` keeps its models from one timer to the next. `folder` is for the files that it is given. */
export function timersIn(page: Page, folder: string): Timers {
  const app = new App(page);
  const [url] = page.url().split('#');
  page.setDefaultTimeout(PATIENCE_MS);

  /** Opens a new chat on a model, which it downloads if need be. */
  async function open(model: object, settings: Partial<Preferences>): Promise<void> {
    const generator = { ...model, revision: 'main', device: 'wasm' };
    await page.goto(url);
    await page.getByRole('main').waitFor();
    await page.evaluate(
      async (rows) => {
        const opening = indexedDB.open('second-thought');
        await new Promise((resolve) => (opening.onsuccess = resolve));
        const writing = opening.result.transaction('preferences', 'readwrite');
        for (const [key, value] of rows) writing.objectStore('preferences').put({ key, value });
        await new Promise((resolve) => (writing.oncomplete = resolve));
        opening.result.close();
      },
      Object.entries({ strategy: 'auto', generator, ...settings }),
    );
    await page.reload();
    await app.modelButton.filter({ hasText: /CPU|not here/ }).waitFor();
    if (await app.button('Download it').isVisible()) await app.button('Download it').click();
    await app.modelReady(PATIENCE_MS);
  }

  /** The page is left afterwards, so that it takes no time from another interface. */
  async function timeOn(
    model: object,
    settings: Partial<Preferences>,
    time: () => Promise<number>,
  ): Promise<number> {
    await open(model, settings);
    return time().finally(() => page.goto('about:blank'));
  }

  function warmed(settings: Partial<Preferences>, time: () => Promise<number>): Promise<number> {
    return timeOn(MODEL, settings, async () => {
      await ask(page, 'Hello');
      await page.getByRole('link', { name: 'New chat' }).click();
      await app.replies.waitFor({ state: 'detached' });
      return time();
    });
  }

  const askFor = (question: string): Promise<unknown> =>
    ask(page, question).then(() => app.lastTrace());

  function timeRun(lab: Experiments, link: string, items: number): Promise<number> {
    return timeOn(MODEL, {}, async () => {
      await lab.list();
      await page.getByRole('link', { name: link }).click();
      await page.getByRole('radio', { name: /word problems/i }).check();
      if (!(lab instanceof Probes))
        await page.getByRole('checkbox', { name: /^critique/ }).uncheck();
      return timed(async () => {
        await lab.run({ items, tokens: inputs.RUN_TOKENS });
        await lab.finished(PATIENCE_MS);
      });
    });
  }

  return {
    load: (millions) =>
      timeOn(inputs.modelOfSize(millions), { strategy: 'none', maxTokens: 1 }, async () => {
        await page.goto('about:blank');
        return timed(async () => {
          await page.goto(url);
          await app.composer.waitFor();
          await ask(page, 'Hello');
        });
      }),
    reply: (maxTokens) =>
      warmed({ strategy: 'none', maxTokens }, () => timed(() => ask(page, inputs.questionOf(0)))),
    turn: (words) =>
      warmed({ maxTokens: 1 }, async () => {
        await ask(page, inputs.firstTurn(words));
        return timed(() => ask(page, inputs.FOLLOW_UP));
      }),
    attach(pages) {
      const file = { name: 'notes.pdf', mimeType: '', buffer: Buffer.from(inputs.pdfOf(pages)) };
      return warmed({ maxTokens: ANSWER_TOKENS }, () =>
        timeFact(inputs.IN_THE_FILE, async (question) => {
          await page.locator('[data-sources]').setInputFiles(file);
          await app.button(file.name).waitFor();
          return askFor(question);
        }),
      );
    },
    async lookUp(articles) {
      const path = join(folder, 'harbours.zim');
      await writeFile(path, inputs.archiveOf(articles));
      return warmed({ maxTokens: ANSWER_TOKENS }, async () => {
        // No program can work the picker that reads a file in place, so the app keeps a copy.
        await page.evaluate('delete window.showOpenFilePicker');
        await page.getByRole('link', { name: 'Shelf', exact: true }).click();
        await new Experiments(app).choose('Add an archive', path);
        const listed = page.getByRole('list', { name: 'Archives' }).getByRole('listitem');
        await listed.waitFor();
        await page.getByRole('link', { name: 'New chat' }).click();
        await app.composer.waitFor();
        const ms = await timeFact(inputs.IN_THE_ARCHIVE, askFor);
        await page.getByRole('link', { name: 'Shelf', exact: true }).click();
        await app.button(/^Remove/, listed).click();
        await app.button('Delete', page.getByRole('dialog')).click();
        await listed.waitFor({ state: 'detached' });
        return ms;
      });
    },
    experiment: (items) => timeRun(new Experiments(app), 'New experiment', items),
    probe: (problems) => timeRun(new Probes(app), 'New probe', problems),
    backup: (replies) =>
      visit(url, async (fresh) => {
        const other = new App(fresh);
        await seedChats(fresh, replies / REPLIES_IN_A_CHAT, REPLIES_IN_A_CHAT);
        await other.button('Settings').click();
        await fresh.getByRole('tab', { name: 'Your data' }).click();
        const saving = fresh.waitForEvent('download', { timeout: PATIENCE_MS });
        return timed(() => Promise.all([other.button('Back up').click(), saving]));
      }),
  };
}
