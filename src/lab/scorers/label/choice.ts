import { afterRetraction } from '../../../reflection/numbers/afterthoughts.ts';
import { replyProper } from '../../../reflection/numbers/reply-parts.ts';
import { announcedIn } from '../announced.ts';
import { mentionsIn, type Mention } from './mentions.ts';
import type { Option } from './options.ts';

const CONCLUDES =
  /\b(?:overall|therefore|thus|hence|actually|on balance|in conclusion|correct (?:option|choice))\b|^so\b/;
const PREDICATES = /\b(?:is|be|as|say|choose|sentiment|label)(?: \w+ly| option)?$/;
// A reply that says one of these has a third view, so to deny one option is not to choose the other.
const UNDECIDED =
  /\b(?:neutral|mixed|neither|either|unclear|ambiguous|unsure|uncertain|not sure|(?:not|n['’]t) (?:tell|know|decide))\b|\bcannot (?:tell|say|decide)\b/i;

/** Ways in which a mention stands out from the others, strongest first. */
const PROMINENCE: ((mention: Mention) => boolean)[] = [
  ({ before, after }) => before === '' && after === '',
  ({ after }) => /^is (?:the )?(?:correct|right|best|answer)\b/.test(after),
  ({ before, endsClause }) => before === '' && endsClause,
  ({ before, endsClause }) => PREDICATES.test(before) && endsClause,
  () => true,
];

function soleOption(mentions: Mention[]): Option | undefined {
  const options = new Set(mentions.map(({ option }) => option));
  return options.size === 1 ? mentions[0].option : undefined;
}

function choiceAmong(text: string, options: Option[]): Option | undefined {
  const mentions = mentionsIn(text, options);
  const affirmed = mentions.filter(({ denied }) => !denied);
  if (affirmed.length === 0) {
    // Of two options, denying one chooses the other.
    const denied = options.length === 2 && !UNDECIDED.test(text) && soleOption(mentions);
    return denied ? options.find((option) => option !== denied) : undefined;
  }
  const conclusion = affirmed.findLast(
    ({ before, endsClause }) => endsClause && CONCLUDES.test(before),
  );
  return (
    conclusion?.option ??
    PROMINENCE.map((standsOut) => soleOption(affirmed.filter(standsOut))).find(Boolean)
  );
}

/** The option that a reply settles on, if it settles on one. */
export function choiceIn(reply: string, options: Option[]): Option | undefined {
  const proper = replyProper(reply);
  return settledOn(afterRetraction(proper), options) ?? settledOn(proper, options);
}

function settledOn(reply: string, options: Option[]): Option | undefined {
  const labels = options.map(({ text }) => text);
  const announced = announcedIn(reply, labels)?.split('\n')[0];
  const read = (text: string): Option | undefined =>
    // A label of marks alone, such as "+", has no words to look for.
    options.find((option) => text !== '' && option.text === text && !option.letter) ??
    choiceAmong(text, options);
  return (announced ? read(announced) : undefined) ?? read(reply);
}
