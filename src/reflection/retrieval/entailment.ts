// Has a model judge whether a passage means what a claim says. It costs one token for each claim.
import type { Message } from '../../engine/model.ts';
import { firstChoicesIn } from '../text/tokens.ts';
import { bareWords, truncate } from '../text/words.ts';
import type { Stage } from '../trace.ts';
import { quoted, type Passage } from './passage.ts';
import { MIN_SHARE, misquotes, type Evidence, type Support } from './support.ts';

/** Runs the judge on a prompt. It gives null if the model could not be asked. */
export type Judge = (messages: Message[]) => Promise<Pick<Stage, 'tokens'> | null>;

const INSTRUCTION =
  'Say whether the claim follows from the text. Answer yes if it does, no if the text says otherwise, and unknown if the text does not say.';

// Model-written. A loaded model reads these once, and then has them cached.
const EXAMPLES = [
  ['The shop shuts at six. It sells no alcohol.', 'You cannot buy wine there.', 'yes'],
  ['Ida sold the farm to Lev in 1990.', 'Lev sold the farm in 1990.', 'no'],
  ['The path is steep and not lit.', 'The path is lit.', 'no'],
  ['The hall was built of brick.', 'The hall was built by monks.', 'unknown'],
  ['Otto died in Graz, aged 80.', 'Otto lived to be 80.', 'yes'],
];

const turnFor = (text: string, claim: string): Message => ({
  role: 'user',
  content: `Text: ${text}\nClaim: ${claim}`,
});

export const ENTAILMENT_PROMPT: Message[] = [
  { role: 'system', content: INSTRUCTION },
  ...EXAMPLES.flatMap(([text, claim, verdict]): Message[] => [
    turnFor(text, claim),
    { role: 'assistant', content: verdict },
  ]),
];

const MIN_CHANCE = 0.5;
/** The claims of a longer answer keep the verdict of their words. */
const MAX_JUDGED = 12;
const MAX_QUESTION_LENGTH = 300;

/** Replaces the verdicts that rest on shared words. A misplaced name or number needs no judge. */
export async function judgeClaims(
  claims: Support[],
  evidence: Evidence,
  judge: Judge,
): Promise<Support[]> {
  const judged: Support[] = [];
  for (const claim of claims) {
    const isSettled =
      claim.unknown.length > 0 ||
      misquotes(claim.text, quoted(evidence.passages)) ||
      judged.length >= MAX_JUDGED;
    judged.push(isSettled ? claim : await judgeClaim(claim, evidence, judge));
  }
  return judged;
}

async function judgeClaim(
  claim: Support,
  { question, passages }: Evidence,
  judge: Judge,
): Promise<Support> {
  const { closest, text, isBare } = claim;
  const isCopied = closest.some(
    ({ passage, start, end }) => bareWords(passage.text.slice(start, end)) === bareWords(text),
  );
  if (isCopied) return { ...claim, verdict: 'supported', isByMeaning: true };

  const isClose = claim.share >= MIN_SHARE;
  const cited = [...new Set(closest.map(({ passage }) => passage))];
  // A paraphrase may share its words with the wrong passage, and the search put the likeliest first.
  const premises = [cited, isClose || cited.includes(passages[0]) ? [] : passages.slice(0, 1)];
  const asked = truncate(question.replace(/\s+/g, ' '), MAX_QUESTION_LENGTH);
  const statement = isBare ? `The answer to "${asked}" is "${text}"` : text;
  let verdict: Support['verdict'] = 'unsupported';
  for (const premise of premises.filter(({ length }) => length > 0)) {
    const source = quoted(premise.map(withRowsInWords));
    const stage = await judge([...ENTAILMENT_PROMPT, turnFor(source, statement)]);
    if (!stage) return claim;
    if (chanceOf('yes', stage) >= MIN_CHANCE) {
      const whole = premise.map((passage) => ({ passage, start: 0, end: passage.text.length }));
      return {
        ...claim,
        verdict: 'supported',
        isByMeaning: true,
        closest: isClose ? closest : whole,
      };
    }
    if (isClose && chanceOf('no', stage) >= MIN_CHANCE) verdict = 'contradicted';
  }
  return { ...claim, verdict, isByMeaning: true };
}

/** Whether one statement rules out another. */
export async function contradicts(one: string, other: string, judge: Judge): Promise<boolean> {
  const stage = await judge([...ENTAILMENT_PROMPT, turnFor(one, other)]);
  return stage !== null && chanceOf('no', stage) >= MIN_CHANCE;
}

function chanceOf(word: string, { tokens }: Pick<Stage, 'tokens'>): number {
  return firstChoicesIn(tokens)
    .filter(({ text }) => text.trim().toLowerCase() === word)
    .reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);
}

/** A model loses count of a table's columns, so each cell is given with its header. */
function withRowsInWords(passage: Passage): Passage {
  let header: string[] = [];
  const lines = passage.text.split('\n').flatMap((line) => {
    const cells = line.replace(/^\| | \|$/g, '').split(/\t| (?<!\\)\| /);
    if (cells.length < 3) return line;
    if (cells.length === header.length) {
      return cells.map((cell, at) => `${header[at]}: ${cell}`).join(', ');
    }
    header = cells;
    return line;
  });
  return { ...passage, text: lines.join('\n') };
}
