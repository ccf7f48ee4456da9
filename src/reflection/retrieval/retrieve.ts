import type { Embedder, LanguageModel, Message } from '../../engine/model.ts';
import { promptLength, roomForPrompt, type ReplyLimits } from '../context-window.ts';
import { kindOf } from '../gate/kind.ts';
import { termsOf } from '../text/terms.ts';
import { withPassages, type Passage, type Retrieved } from './passage.ts';
import { rankPassages, type Indexed } from './search.ts';

export interface Retrieval extends ReplyLimits {
  index: Indexed[];
  /** The conversation, ending with the person's turn. */
  messages: Message[];
  model: LanguageModel;
  embedder?: Embedder | null;
  signal?: AbortSignal;
}

// A small model is slow to read on a CPU, and is led astray by what it does not need.
const MOST_PASSAGES = { small: 3, large: 6 };
const SMALL_MODEL = 1e9;
const LEAST_SHARE_OF_BEST = 0.6;
const OVERVIEW =
  /\b(?:summar\w+|overview|outline|gist|tl;?dr|(?:main|key) (?:points?|ideas?|findings?)|what(?:'s| is| are) (?:this|it|these|the \w+)(?: \w+)? about)\b/i;
const MENTIONS_FILES = /\b(?:attach\w+|documents?|files?|sources?|pdf|notes|text|paper|report)\b/i;

/** The passages to answer from. Undefined with no files, and for talk that is not about them. */
export async function retrieve(retrieval: Retrieval): Promise<Retrieved | undefined> {
  const { index, messages, model, embedder, signal } = retrieval;
  const [question = '', earlier] = messages
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content)
    .reverse();
  if (index.length === 0) return undefined;
  const most = MOST_PASSAGES[isSmall(model) ? 'small' : 'large'];
  const found = async (passages: Passage[], byMeaning: boolean): Promise<Retrieved> => ({
    passages: await fitting(passages, retrieval),
    searched: index.length,
    byMeaning,
  });

  if (wantsOverview(question) || kindOf(question, '') === 'open') {
    const topic = question.replace(OVERVIEW, '').replace(MENTIONS_FILES, '');
    const [best] = await rankPassages(index, { question: topic });
    const isBroad = !best.sharesWords || termsOf(topic).length === 0;
    if (isBroad && !wantsOverview(question) && !MENTIONS_FILES.test(question)) return undefined;
    if (isBroad) return found(spreadOver(index, 2 * most), false);
  }
  const ranked = await rankPassages(index, { question, earlier }, { embedder, signal });
  const close = ranked.filter(({ score }) => score >= ranked[0].score * LEAST_SHARE_OF_BEST);
  return found(
    close.slice(0, most).map(({ passage }) => passage),
    Boolean(embedder),
  );
}

export function isSmall({ info }: LanguageModel): boolean {
  return info.parameters < SMALL_MODEL;
}

export function wantsOverview(question: string): boolean {
  return OVERVIEW.test(question);
}

/** Evenly spaced, from the first on. */
function spreadOver(index: Indexed[], most: number): Passage[] {
  const count = Math.min(most, index.length);
  return Array.from(
    { length: count },
    (_, at) => index[Math.floor((at * index.length) / count)].passage,
  );
}

/** The first always stays: a full window is then reported, where an answer without it would mislead. */
async function fitting(
  passages: Passage[],
  { messages, model, ...limits }: Retrieval,
): Promise<Passage[]> {
  const room = roomForPrompt(model, limits);
  // Earlier turns give way to passages.
  const essential = messages.filter(
    ({ role }, at) => role === 'system' || at === messages.length - 1,
  );
  for (let count = passages.length; count > 1; count--) {
    const some = passages.slice(0, count);
    if ((await promptLength(model, withPassages(essential, some))) <= room) return some;
  }
  return passages.slice(0, 1);
}
