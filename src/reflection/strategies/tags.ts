import type { Strategy } from '../strategy.ts';
import { answerIn, sectionsOf, type Markup } from '../text/tags.ts';
import { answerAfter, outcomeOfThinking, roomToThink } from '../thinking.ts';
import { fullText, fullTokens } from '../trace.ts';

const MARKUP: Markup = { tags: ['thinking', 'reflection', 'output'], answerTag: 'output' };
const FORMAT =
  'Think step by step inside <thinking> tags. Check your thinking inside <reflection> tags. ' +
  'Then write your whole answer inside <output> tags.';
const OUTPUT = '<output>';

export function askingForTags(question: string): string {
  return `${FORMAT}\n\n${question}`;
}

export const tags: Strategy = {
  id: 'tags',
  label: 'Tags',
  description: 'Thinks, reflects and answers in one pass, each inside its own tag.',
  uses: [],
  async draft(session, sampling) {
    const asked = { role: 'user', content: askingForTags(session.question) } as const;
    const prompting = { messages: [...session.messages.slice(0, -1), asked], template: FORMAT };
    const room = await roomToThink(session, prompting);
    if (room < 1) return session.writeDraft(sampling);

    // Small models ignore the format unless its first tag is opened for them.
    const pass = await session.generate({
      ...prompting,
      stage: 'think',
      parent: null,
      sampling,
      insert: '<thinking>\n',
      // Within a line, the model is more likely talking about the tag.
      stop: [`\n${OUTPUT}`],
      maxTokens: Math.min(room, session.settings.maxTokens),
    });
    const found = answerIn(fullTokens(pass), MARKUP);
    if (found.isMarked && pass.endReason === 'end') {
      return session.adopt('draft', pass, found.tokens);
    }
    const open = sectionsOf(fullText(pass), MARKUP).at(-1)!.tag;
    const after = `${fullText(pass).trimEnd()}\n${open ? `</${open}>\n` : ''}${OUTPUT}\n`;
    const stop = ['</output>', '</OUTPUT>', '<thinking>'];
    return answerAfter(session, [pass], { ...prompting, after, stop }, MARKUP);
  },
  reflect: async (session) =>
    outcomeOfThinking(session, ([pass]) =>
      answerIn(fullTokens(pass), { ...MARKUP, answerTag: 'reflection' }).isMarked
        ? 'The model thought and reflected in one pass, then answered.'
        : 'The model thought before it answered, but left out the reflection that it was asked for.',
    ),
};
