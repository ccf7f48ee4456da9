// What a reply says about its own answer: that it is wrong, that it is right, or how to check it.

const OPENS_SENTENCE = String.raw`(?<=^|\n|[.!?] )[#* ]{0,8}`;
const PAUSE = String.raw`(?:wait|no|oops|hmm|actually|but|however)\b[,.!]{0,3} `;
const IS_WRONG = String.raw`(?:that|this|my answer)(?: is| was|['’]s) (?:wrong|incorrect|a mistake|not (?:right|correct))`;
const RETRACTION = new RegExp(
  String.raw`(?:${OPENS_SENTENCE}(?:${PAUSE}){1,3}(?:${IS_WRONG}|I was wrong|I made an? (?:mistake|error))|(?<=\n\n)${IS_WRONG})` +
    String.raw`(?: (?:because|since)\b[^.\n]{0,200})?[.,:;!\n]`,
  'gi',
);
const CHECK = new RegExp(
  String.raw`${OPENS_SENTENCE}(?:${PAUSE})?(?:(?:to|let me|let['’]s|let us|we can|we may) )?(?:double-)?(?:check(?:ing)?|verif(?:y|ying|ication))\b`,
  'i',
);
const REOPENS =
  /\b(?:not|wrong|incorrect|mistake|actually|instead)\b|n['’]t\b|≠|\\neq?\b|\b(?:so|therefore|thus)\b[^.\n]{0,80}\d/i;
const VERDICT =
  /^(?:(?:indeed|still|therefore) )?(correct|right|incorrect|wrong|accurate|unchanged|the same(?: as before)?)\** ?(?:$|[.,:;!\n]|(?:because|since|as|and)\b)/i;

/** What follows the last "Wait, that is wrong."; empty if the reply takes nothing back. */
export function afterRetraction(text: string): string {
  const last = [...text.matchAll(RETRACTION)].at(-1);
  return last ? text.slice(last.index + last[0].length).trim() : '';
}

/** The text without a closing check that puts its answer back into the question and finds no fault. */
export function withoutCheck(text: string, answerIn: (text: string) => string): string {
  const start = text.search(CHECK);
  if (start <= 0) return text;
  const [working, check] = [text.slice(0, start), text.slice(start)];
  const numeralsIn = (part: string): string[] => part.match(/\d+/g) ?? [];
  const [answer, used] = [numeralsIn(answerIn(working)), new Set(numeralsIn(check))];
  const confirms = answer.length > 0 && answer.every((numeral) => used.has(numeral));
  return confirms && !REOPENS.test(check) ? working : text;
}

/** The word of judgement, where what follows "the answer is" judges an answer and gives none. */
export function verdictOpening(text: string): string | undefined {
  return VERDICT.exec(text)?.[1].toLowerCase();
}
