import type { Item, Score, Scorer } from '../../task.ts';
import { choiceIn } from './choice.ts';
import { nameOf, optionsOf } from './options.ts';

const SENTIMENTS = /^(?:(?:very )?(?:positive|negative)|neutral|mixed)$/i;
const SHOWN_CHOICES = 12;

const oneOf = (names: string[]): string => `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;

function questionFor(item: Item): string {
  const { all, listed } = optionsOf(item);
  const names = all.map(nameOf);
  if (all.some(({ letter, text }) => letter && text)) {
    const question = listed ? item.input : `${item.input}\nOptions:\n${names.join('\n')}`;
    return `${question}\n\nEnd your reply with "The answer is" and the letter of the right option.`;
  }
  if (names.every((name) => SENTIMENTS.test(name))) {
    const question = `Is the sentiment of this text ${oneOf(names).toLowerCase()}?`;
    return `${question} Answer with one word.\n\nText: "${item.input}"`;
  }
  return `${item.input}\n\nEnd your reply with "The answer is" and one of these: ${oneOf(names)}.`;
}

export const labelScorer: Scorer = {
  id: 'label',
  label: 'the label or option chosen',
  graded: false,
  maxTokens: 320,
  prompt: (item) => [...(item.history ?? []), { role: 'user', content: questionFor(item) }],

  async problemWith(item) {
    const { all, right } = optionsOf(item);
    if (all.length < 2) {
      return 'There are fewer than two labels to choose from. Add a column of choices, or choose another scorer.';
    }
    if (right.length > 0) return null;
    const names = all.slice(0, SHOWN_CHOICES).map(nameOf).join(', ');
    const more = all.length > SHOWN_CHOICES ? ' and more' : '';
    return `The answer ${JSON.stringify(item.target)} is not among the choices (${names}${more}). Correct it, or choose another scorer.`;
  },

  score: async (reply, item) => markLabel(reply, item),
};

export function markLabel(reply: string, item: Item): Score {
  const { all, right } = optionsOf(item);
  const choice = choiceIn(reply, all);
  if (!choice) {
    return {
      value: 0,
      correct: false,
      extracted: '',
      note: 'The reply settles on no one choice.',
    };
  }
  const correct = right.includes(choice);
  return { value: Number(correct), correct, extracted: nameOf(choice) };
}
