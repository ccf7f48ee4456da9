// Reads a file that is too long for one prompt: notes on each part, and then notes on the notes.
import { badInput } from '../engine/fault.ts';
import type { Message } from '../engine/model.ts';
import { promptLength } from './context-window.ts';
import { quoted, type Passage } from './retrieval/passage.ts';
import { essentialIn, partTokensFor } from './retrieval/search.ts';
import type { Session } from './session.ts';
import { isThinkingOn } from './settings.ts';
import { endsWithStop, sentencesIn } from './text/sentences.ts';
import { isComplete, type Stage } from './trace.ts';

const TAKE_NOTES =
  'Summarise the text above in a few sentences, in its own language. Cover all of it, and keep the main names, numbers and decisions.';
const FROM_NOTES = 'The text above is the whole document, shortened. Cover all of its topics.';
const MAX_NOTE_TOKENS = 192;
/** Notes are at most this share of a part, so that each round leaves fewer. */
const MAX_NOTE_SHARE = 0.2;

/** Makes notes on the whole of the files the text that the draft is written from. */
export async function readInParts(session: Session, whole: Passage[]): Promise<void> {
  const { trace, generator, settings } = session;
  const limits = {
    maxTokens: settings.maxTokens,
    thinkTokens: isThinkingOn(trace.think) ? trace.think.maxTokens : undefined,
  };
  const request = essentialIn(session.conversation);
  const room = partTokensFor(generator, limits) - (await promptLength(generator, promptFor([])));
  const maxTokens = Math.min(MAX_NOTE_TOKENS, Math.floor(room * MAX_NOTE_SHARE));
  if (maxTokens < 1) throw noRoom();

  let parts = await partsOf(session, whole, room);
  trace.sources = { ...trace.sources!, parts: parts.length };
  for (let last: Stage | null = null; ;) {
    const notes: Passage[] = [];
    for (const part of parts) {
      const step = { messages: promptFor(part), template: TAKE_NOTES, maxTokens, stopOnLoop: true };
      last = await session.generate({ ...step, stage: 'notes', parent: last });
      const files = [...new Set(part.map(({ file }) => file))].join(', ');
      notes.push({
        file: files,
        heading: `notes on part ${notes.length + 1}`,
        text: wholeSentencesOf(last),
      });
    }
    const fewer = await partsOf(session, notes, room);
    if (fewer.length === 1) {
      trace.sources = { ...trace.sources, passages: notes };
      session.messages = session.withPassages(
        // Shown the parts, a model describes them and not the document.
        notes.map(({ file, text }) => ({ file, text })),
        FROM_NOTES,
        request,
      );
      return;
    }
    if (fewer.length === parts.length) throw noRoom();
    parts = fewer;
  }
}

function promptFor(passages: Passage[]): Message[] {
  return [{ role: 'user', content: `${quoted(passages)}\n\n${TAKE_NOTES}` }];
}

/** Cuts passages into runs of about equal length, of at most `room` tokens. */
async function partsOf(
  { generator }: Session,
  passages: Passage[],
  room: number,
): Promise<Passage[][]> {
  const empty = await promptLength(generator, promptFor([]));
  const lengths: number[] = [];
  for (const passage of passages) {
    lengths.push((await promptLength(generator, promptFor([passage]))) - empty);
  }
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const fair = total / Math.ceil(total / room);
  const parts: Passage[][] = [];
  let filled = Infinity;
  passages.forEach((passage, at) => {
    if (filled >= fair || filled + lengths[at] > room) {
      parts.push([]);
      filled = 0;
    }
    parts.at(-1)!.push(passage);
    filled += lengths[at];
  });
  return parts;
}

/** Half a sentence may say the opposite of the whole one. */
function wholeSentencesOf(stage: Stage): string {
  const last = sentencesIn(stage.text).findLast(({ text }) => endsWithStop(text));
  return stage.text.slice(0, isComplete(stage) ? undefined : last?.end).trim();
}

function noRoom(): Error {
  return badInput(
    'This model’s context window is too small to summarise a long file. Choose another model.',
  );
}
