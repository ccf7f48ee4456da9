import type { Page } from '@playwright/test';
import { median } from 'simple-statistics';
import { createRandom, type Random } from '../../src/engine/random.ts';
import { stageOf, traceOf } from '../../src/reflection/testing/made-up.ts';
import { packTokens } from '../../src/store/token-packing.ts';
import { answerOf } from './answer.ts';
import { visit, type Figures } from './visit.ts';

/** Words that are in nearly every chat, in the oldest one only, and in none. */
export const WORDS = { common: 'the', rare: 'marmalade', absent: 'zeppelin' };

const VOCABULARY = 100_000;
const CHATS_AT_ONCE = 100;
const HOUR = 3_600_000;

/** Made-up words with Zipf's frequencies, so that new ones keep coming, as in real text. */
function prose(random: Random, length: number): string {
  const word = (): string => {
    const rank = Math.floor(VOCABULARY ** random.float());
    const spelt = rank === 1 ? WORDS.common : `${rank.toString(36)}${'aeiou'[rank % 5]}nt`;
    return spelt + random.pick([...Array(10).fill(''), ',', '.']);
  };
  return Array.from({ length }, word).join(' ');
}

/**
 * Stores chats `chat-0` (the newest) and so on as raw rows. Every
 * reply has 120 words of its own to search, and a trace of the same 200 tokens.
 */
export async function seedChats(page: Page, chats: number, replies: number): Promise<void> {
  const { lead, tokens, ...fields } = stageOf('draft', []);
  const answer = answerOf(200);
  const text = answer.map((token) => token.text).join('');
  const stage = { ...fields, text, position: 0, leadLength: 0, packedTokens: packTokens(answer) };
  const { stages, ...trace } = traceOf([stageOf('draft', [])]);
  const [random, now] = [createRandom(1), Date.now()];

  const chat = (index: number): object => {
    const [id, length, time] = [`chat-${index}`, 2 * replies, now - index * HOUR];
    const messages = Array.from({ length }, (_, sequence) => ({
      ...{ id: `${id}-${sequence}`, conversationId: id, sequence, chosenId: null },
      parentId: sequence > 0 ? `${id}-${sequence - 1}` : null,
      role: sequence % 2 ? 'assistant' : 'user',
      text:
        sequence % 2 ? prose(random, 120) : `Question ${sequence / 2 + 1}: ${prose(random, 12)}`,
    }));
    if (index === chats - 1) messages[0].text += ` ${WORDS.rare}`;
    const title = `Chat ${index}`;
    return {
      row: { id, title, createdAt: time, updatedAt: time, throughId: null, length },
      messages,
    };
  };

  await page.getByRole('main').waitFor();
  for (let first = 0; first < chats; first += CHATS_AT_ONCE) {
    const length = Math.min(CHATS_AT_ONCE, chats - first);
    const json = JSON.stringify(Array.from({ length }, (_, index) => chat(first + index)));
    await page.evaluate(store, { json, trace, stage });
  }
}

async function store({
  json,
  trace,
  stage,
}: {
  json: string;
  trace: object;
  stage: object;
}): Promise<void> {
  const opening = indexedDB.open('second-thought');
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const tables = ['conversations', 'messages', 'traces', 'stages'];
  const writing = opening.result.transaction(tables, 'readwrite');
  for (const { row, messages } of JSON.parse(json)) {
    writing.objectStore('conversations').put(row);
    for (const message of messages) {
      writing.objectStore('messages').put(message);
      if (message.role === 'user') continue;
      writing.objectStore('traces').put({ ...trace, id: message.id, promptId: message.parentId });
      writing.objectStore('stages').put({ ...stage, traceId: message.id });
    }
  }
  await new Promise((resolve) => (writing.oncomplete = resolve));
  opening.result.close();
}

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
