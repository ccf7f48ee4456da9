// The features that are timed, and a small and a large seeded input for each.
import { readdirSync, readFileSync } from 'node:fs';
import { createRandom } from '../../src/engine/random.ts';
import { range } from '../../src/engine/runtime/decoder.ts';
import { column, makePdf } from '../../src/reflection/retrieval/documents/testing/make-pdf.ts';
import { makeZim } from '../../src/reflection/retrieval/zim/testing/make-zim.ts';

export const FEATURES = {
  load: { title: 'Stored model to first token', unit: 'M parameters', sizes: [135, 1700] },
  reply: { title: 'A plain reply', unit: ' tokens', sizes: [8, 128] },
  turn: { title: 'First token of a second turn', unit: ' words before', sizes: [150, 2400] },
  clients: { title: 'Replies of 32 tokens at once', unit: ' clients', sizes: [4, 16] },
  attach: { title: 'Attaching a file, to the answer', unit: ' pages', sizes: [30, 300] },
  lookUp: { title: 'A look-up in an archive', unit: ' articles', sizes: [1000, 200_000] },
  experiment: { title: 'An experiment', unit: ' items', sizes: [4, 32] },
  probe: { title: 'A probe', unit: ' problems', sizes: [2, 6] },
  backup: { title: 'A backup', unit: ' replies', sizes: [100, 5000] },
};

export type Feature = keyof typeof FEATURES;

/** What an interface can do. Each sets up an input of a size, and returns the milliseconds of the work. */
export type Timers = Partial<Record<Feature, (size: number) => Promise<number>>>;

export const MODEL = { id: 'HuggingFaceTB/SmolLM2-360M-Instruct', precision: 'q8' } as const;
export const ANSWER_TOKENS = 16;
export const CLIENT_TOKENS = 32;
export const RUN_TOKENS = 32;
export const FOLLOW_UP = 'Now say that in other words.';

/** A question, and words that the model can only have been given. */
export interface Fact {
  question: string;
  words: string;
}

export const IN_THE_FILE = {
  question: 'When does the ferry to Selm leave?',
  words: 'quarter past',
};
export const IN_THE_ARCHIVE = { question: 'When was Selm Harbour built?', words: '1874' };

export function modelOfSize(millions: number): { id: string; precision: 'q4' } {
  const size = millions < 1000 ? `${millions}M` : `${millions / 1000}B`;
  return { id: `HuggingFaceTB/SmolLM2-${size}-Instruct`, precision: 'q4' };
}

const TOPICS = `tides volcanoes bread bicycles glaciers bees magnets rainbows cheese sailing chess
  deserts violins comets tea bridges`.split(/\s+/);

export function questionOf(index: number): string {
  return `Explain ${TOPICS[index]} in detail.`;
}

// Real sentences, since made-up words would take many more tokens.
const DOCS = new URL('../../docs/', import.meta.url);
const SENTENCES = readdirSync(DOCS)
  .filter((name) => name.endsWith('.md'))
  .flatMap((name) =>
    readFileSync(new URL(name, DOCS), 'utf8')
      .replace(/\s+/g, ' ')
      .split(/(?<=\.) /),
  )
  .filter((sentence) => /^[A-Z][a-z ,]{30,150}\.$/.test(sentence));

function prose(words: number, seed = words): string {
  const random = createRandom(seed);
  const all: string[] = [];
  while (all.length < words) all.push(...random.pick(SENTENCES).split(' '));
  return all.join(' ');
}

export function firstTurn(words: number): string {
  return `Here are my notes. ${prose(words)} Write a title for them.`;
}

export function pagesOf(count: number): string[] {
  const fact = 'The ferry to Selm leaves at a quarter past nine.';
  return range(0, count).map((page) => `${prose(400, page)} ${page === count >> 1 ? fact : ''}`);
}

export function pdfOf(count: number): Uint8Array {
  return makePdf(pagesOf(count).map((text) => column(text.match(/\S.{0,88}(?= |$)/g)!)));
}

export function archiveOf(length: number): Uint8Array {
  const pages = range(1, length - 1).map((at) => ({
    title: `${'BDKLMRST'[at % 8]}${((at * 7919) % length).toString(36)}o Harbour`,
    html: `<p>It has ${at} boats.</p>`,
  }));
  const html = `<p>Selm Harbour was built in 1874.</p><p>${prose(300)}</p>`;
  return makeZim([{ title: 'Selm Harbour', html }, ...pages]);
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** `ask` returns all that it knows of the reply. A search that found nothing is not timed as one. */
export function timeFact(fact: Fact, ask: (question: string) => Promise<unknown>): Promise<number> {
  return timed(async () => {
    if (RegExp(`\\b${fact.words}\\b`).test(JSON.stringify(await ask(fact.question)))) return;
    throw new Error(`The model was not given "${fact.words}".`);
  });
}
