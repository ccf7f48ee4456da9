import type { Page } from '@playwright/test';
import { median } from 'simple-statistics';
import { seedChats, WORDS } from './seed.ts';
import { visit, type Figures } from './visit.ts';

const SIZES = [1000, 10_000];
const REPLIES = 5;
const ROUNDS = 5;

/** Measures a small and a large store in turn. Each figure is the median of its rounds. */
export function measureScale(url: string): Promise<Figures> {
  return visit(url, (few) => visit(url, (many) => compare(url, [few, many])));
}

async function compare(url: string, pages: Page[]): Promise<Figures> {
  const figures: Figures = {};
  for (const [at, page] of pages.entries()) {
    await seedChats(page, SIZES[at] / REPLIES, REPLIES);
    await page.addInitScript(addStopwatch);
  }
  const rounds: Figures[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, page] of pages.entries()) rounds[at].push(await timeRound(url, page, round));
  }
  for (const name of Object.keys(rounds[0][0])) {
    const [few, many] = rounds.map((each) => median(each.map((round) => round[name])));
    figures[`${name}MsAt${SIZES[0]}`] = few;
    figures[`${name}MsAt${SIZES[1]}`] = many;
    figures[`${name}Ratio`] = many / few;
  }
  return figures;
}

async function timeRound(url: string, page: Page, round: number): Promise<Figures> {
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'commit' });
  return page.evaluate(
    async ({ words, chat, replies }) => {
      const openApp = await ready;
      const field = document.querySelector<HTMLInputElement>('nav [type=search]')!;
      const type = (text: string): void => {
        field.value = text;
        field.dispatchEvent(new Event('input', { bubbles: true }));
      };
      const time = async (act: () => void, ...end: Parameters<typeof shown>): Promise<number> => {
        await new Promise((resolve) => setTimeout(resolve, 100));
        const began = performance.now();
        act();
        return (await shown(...end)) - began;
      };
      const search = async (word: string, ...end: Parameters<typeof shown>): Promise<number> => {
        const ms = await time(() => (field.focus(), type(word)), ...end);
        type('');
        await shown('nav .list:not(:has(small)) a');
        return ms;
      };
      const figures = {
        openApp,
        // The first search must read every chat. The later ones reuse them, as the field keeps the
        // focus.
        firstSearch: await search(words.rare, 'nav .list small'),
        commonSearch: await search(words.common, 'nav .list small'),
        rareSearch: await search(words.rare, 'nav .list small'),
        absentSearch: await search(words.absent, 'nav .list:not(:has(a))'),
      };
      const openChat = await time(() => (location.hash = chat), '[data-outcome]', replies);
      return { ...figures, openChat };
    },
    { words: WORDS, chat: `#/chat/chat-${100 + round}`, replies: REPLIES },
  );
}

/** Resolves with the time at which so many of these elements were in the page and laid out. */
declare function shown(selector: string, count?: number): Promise<number>;
declare const ready: Promise<number>;

function addStopwatch(): void {
  const shown = (selector: string, count = 1): Promise<number> =>
    new Promise((resolve) => {
      const check = (): void => {
        if (document.querySelectorAll(selector).length < count) return;
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve(performance.now());
      };
      const observer = new MutationObserver(check);
      observer.observe(document, { childList: true, subtree: true });
      check();
    });
  Object.assign(globalThis, { shown, ready: shown('body:has(#examples) nav .list a') });
}
