import { replyProper } from '../../../reflection/text/answer.ts';
import { isFence, LIST_MARKER } from '../../../reflection/text/markup.ts';
import { userPrompt, binaryScore, type Item, type Score, type Scorer } from '../task.ts';
import { announcedIn } from './words.ts';

// A piece is a word or a single other sign. Commas, quotes and Markdown emphasis are ignored.
const PIECE = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|'(?=\p{L}))*|\*(?!\*)(?<!\*\*)|[^\s,"'“”‘`*]/gu;

function normalised(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().replaceAll('’', "'");
  const pieces = plain.replace(/(?<=\d),(?=\d{3}\b)/g, '').match(PIECE) ?? [];
  if (pieces.length > 1 && pieces.at(-1) === '.') pieces.pop();
  return pieces.join(' ') || text.trim();
}

/** The lines of a text, with each list joined into one line. */
function statementsIn(text: string): string[] {
  const statements: string[][] = [];
  let inList = false;
  for (const line of text.split('\n').map((each) => each.trim())) {
    if (!line || isFence(line)) continue;
    const listed = LIST_MARKER.test(line);
    if (!(listed && inList)) statements.push([]);
    statements[statements.length - 1].push(line.replace(LIST_MARKER, ''));
    inList = listed;
  }
  return statements.map((parts) => parts.join(' '));
}

export const exactScorer: Scorer = {
  id: 'exact',
  label: 'an exact match of the final answer',
  graded: false,
  maxTokens: 400,
  prompt: (item) =>
    userPrompt(
      item,
      `${item.input}\n\nEnd your reply with "The answer is" and then the answer alone.`,
    ),
  async validateItem({ target }) {
    return [target].flat().some(normalised) ? null : 'The answer is empty. Fill it in.';
  },

  score: async (reply, item) => scoreExact(reply, item),
};

export function scoreExact(reply: string, { target }: Item): Score {
  const proper = replyProper(reply);
  const announced = announcedIn(proper, [target].flat());
  const final = statementsIn(announced ?? proper).at(announced ? 0 : -1) ?? '';
  const targets = new Set([target].flat().map(normalised).filter(Boolean));
  // The answer may follow a lead-in ("Sorted: ..."), or itself run over several lines.
  const readings = [final, final.split(': ').at(-1) ?? '', announced ?? '', proper];
  const match = readings.find((reading) => targets.has(normalised(reading)));
  return binaryScore(match !== undefined, match ?? final);
}
