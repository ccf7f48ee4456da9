import { afterRetraction, replyProper } from '../../../../reflection/text/answer.ts';
import { announcedIn } from '../announced.ts';
import { mentionsIn, type Mention } from './mentions.ts';
import { truthOf, type Option } from './options.ts';

const CONCLUDES =
  /\b(?:overall|therefore|thus|hence|actually|on balance|in conclusion|but mostly|correct (?:option|choice))\b|^so\b/;
const PREDICATES = /\b(?:is|be|as|say|choose|sentiment|label)(?: \w+ly| option)?$/;
// A reply that says one of these has a third view, so to deny one option is not to choose the other.
const UNDECIDED =
  /\b(?:neutral|mixed|ambivalent|neither|either|unclear|ambiguous|unsure|uncertain|not sure|(?:not|n['’]t) (?:tell|know|decide))\b|\bcannot (?:tell|say|decide)\b/i;

// A verdict that is none of the labels: "mixed, with a positive start" does not choose "positive".
const THIRD_VIEWS: Option[] = [
  'mixed',
  'ambivalent',
  'neutral',
  'ambiguous',
  'unclear',
  'uncertain',
].map((text) => ({ letter: null, text }));
const JUDGES = /^(?:(?:that|this|it|the statement)(?: is|['’]s) )?(in|not )?correct\b(?! answer)/i;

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
  const mentions = mentionsIn(text, options).filter(({ listed }) => !listed);
  const affirmed = mentions.filter(({ denied }) => !denied);
  if (affirmed.length === 0) {
    // Of two options, denying one chooses the other.
    const denied = options.length === 2 && !UNDECIDED.test(text) && soleOption(mentions);
    return denied ? options.find((option) => option !== denied) : undefined;
  }
  const conclusion = affirmed.findLast(
    ({ before, endsClause }) => endsClause && CONCLUDES.test(before),
  );
  if (conclusion) return conclusion.option;
  const others = options.some(({ letter }) => letter)
    ? []
    : THIRD_VIEWS.filter((view) => !options.some(({ text }) => text.toLowerCase() === view.text));
  const views = mentionsIn(text, others).filter(({ denied, endsClause }) => !denied && endsClause);
  const all = [...affirmed, ...views];
  const chosen = PROMINENCE.map((standsOut) => soleOption(all.filter(standsOut))).find(Boolean);
  return chosen && options.includes(chosen) ? chosen : undefined;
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
  const chosen = announced ? read(announced) : undefined;
  // To announce several is not to choose the one that the working happened to name.
  if (chosen || mentionsIn(announced ?? '', options).some(({ listed }) => listed)) return chosen;
  return read(reply) ?? judged(reply, options);
}

/** "That is correct" answers a question of true or false. */
function judged(reply: string, options: Option[]): Option | undefined {
  const judgement = JUDGES.exec(reply);
  return options.find(({ text }) => judgement && truthOf(text) === !judgement[1]);
}
