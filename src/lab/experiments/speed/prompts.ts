import type { LanguageModel, Message } from '../../../engine/model.ts';
import type { Passage } from './timing.ts';

const ASK = 'Continue this story for several more paragraphs.\n\n';
const STORY = `The ferry to Skarn left at six, and Ines was the only passenger who had brought a \
ladder. She had been hired to repair the clock in the harbour tower, which had stopped during a storm \
in February and had shown ten past four ever since. The letter from the council said that the job \
would take two days. It did not say that the key to the tower was lost, or that the last person to \
climb it was ninety years old and no longer answered his door.

She found a room above the bakery and spent the first morning asking questions. The baker thought \
that the key was with the teacher. The teacher had given it to the nurse, who had used it to weigh \
down a fishing net and could not remember which one. By noon Ines had walked around the island twice, \
and had learned that half of its people did not want the clock mended at all. Since it stopped, they \
said, nobody had been late for anything.

In the afternoon she leaned her ladder against the north wall and climbed in through a window. The \
stairs were covered with feathers and dry seaweed. At the top she found the works, a cage of brass \
wheels as tall as a horse, and every one of them was clean and freshly oiled. Nothing was bent and \
nothing had rusted. Somebody had simply tied the pendulum to a beam with a length of blue wool, and \
had finished the knot with a careful bow.

Beside the beam lay a notebook. Its first pages listed the tides for every day of the past forty \
years, in small square figures, with the height of the water measured against the harbour steps. The \
later pages were full of sums. Whoever wrote them had noticed that the sea was arriving a little \
earlier each spring, and had tried to work out why. The last entry was dated on the night of the \
storm, and it said only that the clock was right and the moon was wrong.

Ines read until the light failed. Then she put the notebook in her coat, climbed down, and carried a \
loaf and a jar of honey to the cottage at the end of the sea wall. She knocked three times and waited. \
A gull walked along the roof. Smoke rose from the chimney, and behind the curtain a lamp moved slowly \
from one room to the next. When the door opened at last, the old man looked first at the bread, then \
at the corner of the notebook, and then over her shoulder at the water, which should have been going \
out and was not. He asked whether she was any good at long division, and whether she could row. She \
said that she could do both, though not at the same time, and he stood aside to let her in.`;

/** A request to continue a story, cut so that its prompt has at most `tokens` tokens. */
export async function storyPrompt(
  model: LanguageModel,
  tokens: number,
): Promise<Passage & { messages: Message[] }> {
  const cutAt = async (length: number): ReturnType<typeof storyPrompt> => {
    const messages: Message[] = [{ role: 'user', content: ASK + STORY.slice(0, length) }];
    const text = await model.render(messages);
    return { messages, text, ids: await model.tokenize(text) };
  };
  let [fits, overflows] = [0, STORY.length + 1];
  while (overflows - fits > 1) {
    const middle = (fits + overflows) >> 1;
    if ((await cutAt(middle)).ids.length <= tokens) fits = middle;
    else overflows = middle;
  }
  return cutAt(fits);
}

/**
 * These were fixed before anything was timed. Tuning them to a result would void the `auto` row.
 */
export const EVERYDAY_PROMPTS = [
  'Good morning! How are you today?',
  'What is the capital of Australia?',
  'Write a two-sentence thank-you note to a neighbour who watered my plants.',
  'A notebook costs $4 and a pen costs $2. How much are 3 notebooks and 5 pens?',
  'Give me three ideas for a quick dinner.',
  'Translate into French: The train leaves at eight.',
  'What is the difference between weather and climate?',
  'How do I reverse a list in Python?',
  'Make this more polite: Send me the report now.',
  'What is 15% of 80?',
];
