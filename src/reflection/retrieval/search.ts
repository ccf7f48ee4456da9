// Chooses the passages of attached files that a request is answered from.
import type { Embedder, LanguageModel, Message } from '../../engine/model.ts';
import { promptLength, roomForPrompt, type ReplyLimits } from '../context-window.ts';
import { kindOf, OVERVIEW, wantsOverview } from '../gate/kind.ts';
import { isSmallModel } from '../settings.ts';
import { endsWithStop } from '../text/sentences.ts';
import { termsOf } from '../text/terms.ts';
import { quoted, withPassages, type Passage, type Retrieved } from './passage.ts';
import { bestOf, isCovered, queryOf, rankPassages, type Indexed } from './rank.ts';

export interface Retrieval extends ReplyLimits {
  index: Indexed[];
  /** The conversation, ending with the user's turn. */
  messages: Message[];
  model: LanguageModel;
  embedder?: Embedder | null;
  signal?: AbortSignal;
}

// A small model is slow to read on a CPU, and is led astray by what it does not need.
const MAX_PASSAGES = { small: 3, large: 6 };
// Until a file is indexed, a question waits for embeddings. Where its words are found, a few will do.
const MAX_EMBEDDED_IF_COVERED = 12;
const MENTIONS_FILES = /\b(?:attach\w+|documents?|files?|sources?|pdf|notes|text|paper|report)\b/i;

const PART_TOKENS = { small: 1000, large: 2000 };
const MAX_CHARACTERS_IN_A_TOKEN = 8;
const MAX_SUMMARY_REQUEST_LENGTH = 400;
const MEANS_THE_CHAT =
  /\bthat(?= in\b| as\b|\W*$)|\byour (?:last )?(?:answer|reply)|\bthe above\b|\b(?:our|this) (?:chat|conversation)/i;
const MAX_TITLE_LENGTH = 80;
/** Words that name the whole file or the form of its summary, and no topic in it. */
const OF_A_SUMMARY = `attached attachment pdf paper report article book novel story essay thesis manual
  guide letter email thread contract agreement lease policy transcript minutes meeting thing everything
  whole entire full short brief briefly quick simple simply plain terms bullet points list give write
  make need want like read long english german spanish french`;
const A_LENGTH = /\b\w+[ -](?:words?|sentences?|paragraphs?|lines?|bullets?)\b/gi;

/** The passages to answer from. Undefined with no files, and for talk that is not about them. */
export async function retrieve(retrieval: Retrieval): Promise<Retrieved | undefined> {
  const { index, messages, model, embedder, signal } = retrieval;
  const { question, earlier } = queryOf(messages);
  if (index.length === 0) return undefined;
  const max = MAX_PASSAGES[isSmallModel(model.info) ? 'small' : 'large'];
  const found = async (passages: Passage[], byMeaning: boolean): Promise<Retrieved> => ({
    passages: await fitToWindow(passages, retrieval),
    searched: index.length,
    byMeaning,
  });

  if (earlier && wantsOverview(question) && MEANS_THE_CHAT.test(question)) return undefined;
  const whole = await passagesToSummarise(index, question);
  if (whole) {
    const fits = await fitsOnePart(whole, retrieval);
    return {
      searched: index.length,
      byMeaning: false,
      passages: fits ? whole : [],
      ...(!fits && { whole }),
    };
  }
  if (!wantsOverview(question) && kindOf(question, '') === 'open') {
    const [best] = await rankPassages(index, { question: question.replace(MENTIONS_FILES, '') });
    if (!best.sharesWords && !MENTIONS_FILES.test(question)) return undefined;
    if (!best.sharesWords) return found(evenSample(index, 2 * max), false);
  }
  const mustEmbed = embedder && index.some(({ vector }) => !vector);
  const needsFew = mustEmbed && (await isCovered(index, question));
  const maxEmbedded = needsFew ? MAX_EMBEDDED_IF_COVERED : undefined;
  const ranked = await rankPassages(
    index,
    { question, earlier },
    { embedder, maxEmbedded, signal },
  );
  return found(bestOf(ranked, max), Boolean(embedder));
}

/** All the passages of the files to summarise, or null if the request is about one topic in them. */
async function passagesToSummarise(index: Indexed[], question: string): Promise<Passage[] | null> {
  // A long request brings its own text to summarise.
  if (!wantsOverview(question) || question.length > MAX_SUMMARY_REQUEST_LENGTH) return null;
  const all = index.map(({ passage }) => passage);
  const files = [...new Set(all.map(({ file }) => file))];
  const titles = files.map((name) => all.find(({ file }) => file === name)!.text.split('\n')[0]);
  const ofWhole = termsOf([OF_A_SUMMARY, ...files, ...titles.filter(isTitle)].join(' '));
  const asked = question.replace(new RegExp(OVERVIEW, 'gi'), '').replace(A_LENGTH, '');
  const topic = asked
    .split(/\s+/)
    .filter((word) => termsOf(word).some((term) => !ofWhole.includes(term)));
  const [best] = await rankPassages(index, { question: topic.join(' ') });
  if (best.sharesWords && !/\b(?:whole|entire)\b/i.test(question)) return null;

  const terms = termsOf(asked);
  const hits = files.map((file) => termsOf(file).filter((term) => terms.includes(term)).length);
  const named = files.filter((_, at) => hits[at] === Math.max(...hits));
  return all.filter(({ file }) => named.includes(file));
}

function isTitle(line: string): boolean {
  return line.length <= MAX_TITLE_LENGTH && !endsWithStop(line);
}

/** The most tokens that a model reads at once for a summary. Past that it skips the middle. */
export function partTokensFor(model: LanguageModel, limits: ReplyLimits): number {
  return Math.min(
    PART_TOKENS[isSmallModel(model.info) ? 'small' : 'large'],
    roomForPrompt(model, limits),
  );
}

async function fitsOnePart(
  passages: Passage[],
  { messages, model, ...limits }: Omit<Retrieval, 'index'>,
): Promise<boolean> {
  const room = partTokensFor(model, limits);
  // This spares tokenising a book.
  if (quoted(passages).length > MAX_CHARACTERS_IN_A_TOKEN * room) return false;
  return (await promptLength(model, withPassages(essentialIn(messages), passages))) <= room;
}

/** Earlier turns give way to passages. */
export function essentialIn(messages: Message[]): Message[] {
  return messages.filter(({ role }, at) => role === 'system' || at === messages.length - 1);
}

function evenSample(index: Indexed[], max: number): Passage[] {
  const count = Math.min(max, index.length);
  return Array.from(
    { length: count },
    (_, at) => index[Math.floor((at * index.length) / count)].passage,
  );
}

/**
 * Drops passages until the prompt fits. The first always stays, because an overflow is better than
 * an answer without it.
 */
async function fitToWindow(
  passages: Passage[],
  { messages, model, ...limits }: Retrieval,
): Promise<Passage[]> {
  const room = roomForPrompt(model, limits);
  const essential = essentialIn(messages);
  for (let count = passages.length; count > 1; count--) {
    const some = passages.slice(0, count);
    if ((await promptLength(model, withPassages(essential, some))) <= room) return some;
  }
  return passages.slice(0, 1);
}
