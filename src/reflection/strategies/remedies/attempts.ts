import { textOf } from '../../../engine/model.ts';
import { openingOf, rolesOf } from '../../gate/roles.ts';
import type { Session } from '../../session.ts';
import type { Step } from '../../step.ts';
import { finalNumber } from '../../text/final-number.ts';
import { fencedBlocks } from '../../text/markup.ts';
import { yesOrNo } from '../../text/verdict.ts';
import { fullText, fullTokens, isComplete, type Stage } from '../../trace.ts';
import { repairValues } from './repair-values.ts';

/** Like `Promise.all`, but it waits for every promise before it rejects, so nothing is left running. */
export async function awaitAll<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Samples answers that cannot see the draft, in one batch, and corrects the arithmetic in each. */
export async function sampleAttempts(
  session: Session,
  step: Omit<Step, 'stage'>,
  count: number,
): Promise<Stage[]> {
  const sample = (): Promise<Stage> =>
    session.generate({ ...step, stage: 'sample', stopOnLoop: true });
  const attempts: Stage[] = [];
  // Repairs run one at a time, so that the order of the stages does not depend on timing.
  for (const version of await awaitAll(Array.from({ length: count }, sample))) {
    attempts.push((await repairValues(session, { version, parent: version })).version);
  }
  return attempts;
}

/** The gist of an answer, in a form that code can compare. */
export interface Claim {
  /** The claim as it is shown to the user. */
  label: string;
  terms: string[];
}

const WORD = /[\p{L}\p{M}]+|\p{Nd}+(?:[.,]\p{Nd}+)*/gu;
const FILLER = /^(?:the|an?|is|are|was|were|it|its|of|in|on|by|to|and|that|this|answer)$/;
const MAX_PLAIN_WORDS = 3;
const MAX_LABEL_LENGTH = 80;

/** Null for prose, and for an answer that was never finished. */
export function claimOf({ question, kind }: Session, version: Stage): Claim | null {
  if (kind === 'open' || !isComplete(version)) return null;
  const text = fullText(version);
  if (kind === 'working') {
    const found = finalNumber(text, question);
    return found && numberClaim(found.value, found.text);
  }
  const verdict = yesOrNo(text);
  if (verdict) return { label: verdict, terms: [verdict.toLowerCase()] };
  const code = /^\s*select\b/i.test(text)
    ? text
    : fencedBlocks(text).find(({ closed }) => closed)?.code;
  if (code === undefined) return factClaim(version, question);
  const label = code.replace(/[\s;]+/g, ' ').trim();
  return { label: label.slice(0, MAX_LABEL_LENGTH), terms: [label.toLowerCase()] };
}

export function numberClaim(value: number, label = String(value)): Claim {
  return { label, terms: [value.toPrecision(12)] };
}

/** "Shakespeare" agrees with "William Shakespeare". */
export function agree(a: Claim, b: Claim): boolean {
  const [fewer, more] = a.terms.length <= b.terms.length ? [a, b] : [b, a];
  return fewer.terms.every((term) => more.terms.includes(term));
}

/** The names and numbers of the opening sentence, or else its few new words. */
function factClaim(version: Stage, question: string): Claim | null {
  const tokens = openingOf(fullTokens(version), question);
  const roles = rolesOf(tokens, question);
  const given = new Set(question.toLowerCase().match(WORD));
  const carrying = tokens.map(({ text }, at) => (roles[at] === 'wording' ? ' ' : text)).join('');
  const newWords = (text: string): string[] =>
    (text.match(WORD) ?? []).filter(
      (word) => !given.has(word.toLowerCase()) && !FILLER.test(word.toLowerCase()),
    );
  const names = newWords(carrying);
  const words = names.length > 0 ? names : newWords(textOf(tokens));
  if (words.length === 0 || (names.length === 0 && words.length > MAX_PLAIN_WORDS)) return null;
  return {
    label: words.join(' ').slice(0, MAX_LABEL_LENGTH),
    terms: words.map((word) => word.toLowerCase()),
  };
}
