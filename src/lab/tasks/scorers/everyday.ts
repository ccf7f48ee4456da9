// Scores a chat reply to an everyday calculation, which nobody has asked to keep to a form.
import { finalNumber } from '../../../reflection/text/final-number.ts';
import { splitSentences } from '../../../reflection/text/sentences.ts';
import { binaryScore, userPrompt, type Item, type Score, type Scorer } from '../task.ts';
import { kindOf, mixedScorer, scoreByKind } from './mixed.ts';

const ROUNDED = /^about (.+)/;
/** A rounded answer needs three significant digits, as in 12.3 or 177. */
const TOLERANCE = 0.005;
const NAMES_A_DAY =
  /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber)\b/i;

export const everydayScorer: Scorer = {
  id: 'everyday',
  label: 'the number, date, time or order that the reply ends on',
  graded: false,
  maxTokens: 640,
  prompt: (item) => userPrompt(item, item.input),
  validateItem: mixedScorer.validateItem,
  async score(written, item) {
    const reply = written
      .replace(/\bonce\b(?! (?:you|we|the)\b)/g, '1 time')
      .replace(/\btwice\b/g, '2 times');
    const [key] = [item.target].flat();
    if (key.includes(', ')) return scoreOrder(reply, key.split(', '));
    const [, rounded] = ROUNDED.exec(key) ?? [];
    if (rounded) return scoreRounded(reply, item, Number(rounded));
    // A reply that counts through a calendar passes many days on its way.
    const conclusion = splitSentences(reply).findLast((sentence) => NAMES_A_DAY.test(sentence));
    return scoreByKind(kindOf(key) === 'name' ? (conclusion ?? reply) : reply, item);
  },
};

function scoreRounded(reply: string, { input }: Item, exact: number): Score {
  const found = finalNumber(reply, input);
  if (!found) return binaryScore(false, '', 'The reply holds no number.');
  const places = /\.(\d+)/.exec(found.text)?.[1].length ?? 0;
  const gap = Math.abs(found.value - exact);
  // One unit in the last place, and a ten-thousandth, allow for a rounded conversion factor.
  const allowed = Math.max(10 ** -places, 1e-4 * exact);
  return binaryScore(gap <= Math.min(allowed, TOLERANCE * exact), found.text);
}

/** The last time that the reply goes through the members, they must be in order. */
function scoreOrder(reply: string, members: string[]): Score {
  const words = reply.toLowerCase().match(/\p{L}+|\d+(?:\.\d+)?/gu) ?? [];
  const named = words
    .map((word) => (/\d/.test(word) ? String(Number(word)) : word))
    .filter((word) => members.includes(word));
  const given = named.slice(-members.length).join(', ');
  return binaryScore(given === members.join(', '), given);
}
