import { textOf, type LanguageModel, type Sampling } from '../../../engine/model.ts';
import type { AnswerKind } from '../../gate/kind.ts';
import { drillDownOf, rolesOf } from '../../gate/roles.ts';
import type { Session } from '../../session.ts';
import { finalNumber } from '../../text/final-number.ts';
import { fencedBlocks } from '../../text/markup.ts';
import { yesOrNo } from '../../text/verdict.ts';
import { fullText, fullTokens, isWhole, type Stage } from '../../trace.ts';
import { repairValues } from './repair-values.ts';

/** Like `Promise.all`, but nothing is left running when it rejects. */
export async function settled<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Fresh answers that cannot see the draft, written together, each with its sums put right. */
export async function attemptAfresh(
  session: Session,
  parent: Stage,
  { model, count, sampling }: { model: LanguageModel; count: number; sampling?: Sampling },
): Promise<Stage[]> {
  const { messages } = session;
  const written = await settled(
    Array.from({ length: count }, () =>
      session.generate({
        stage: 'sample',
        parent,
        model,
        messages,
        template: '',
        sampling,
        stopOnLoop: true,
      }),
    ),
  );
  const attempts: Stage[] = [];
  // One after another, so that the order of the stages does not depend on the engine's timing.
  for (const version of written) {
    attempts.push((await repairValues(session, { version, parent: version })).version);
  }
  return attempts;
}

/** What an answer comes down to, in a form that code can compare. */
export interface Claim {
  /** As the person reads it. */
  label: string;
  terms: string[];
}

const WORD = /[\p{L}\p{M}]+|\p{Nd}+(?:[.,]\p{Nd}+)*/gu;
const FILLER = /^(?:the|an?|is|are|was|were|it|its|of|in|on|by|to|and|that|this|answer)$/;
const MOST_PLAIN_WORDS = 3;
const LONGEST_LABEL = 80;

/** Null for prose, and for an answer that was never finished. */
export function claimOf(version: Stage, question: string, kind: AnswerKind): Claim | null {
  if (kind === 'open' || !isWhole(version)) return null;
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
  return { label: label.slice(0, LONGEST_LABEL), terms: [label.toLowerCase()] };
}

export function numberClaim(value: number, label = String(value)): Claim {
  return { label, terms: [value.toPrecision(12)] };
}

/** "Shakespeare" agrees with "William Shakespeare". */
export function agree(a: Claim, b: Claim): boolean {
  const [fewer, more] = a.terms.length <= b.terms.length ? [a, b] : [b, a];
  return fewer.terms.every((term) => more.terms.includes(term));
}

/** The names and numbers of the opening sentence; failing those, its few new words. */
function factClaim(version: Stage, question: string): Claim | null {
  const tokens = drillDownOf(fullTokens(version), question);
  const roles = rolesOf(tokens, question);
  const given = new Set(question.toLowerCase().match(WORD));
  const carrying = tokens.map(({ text }, at) => (roles[at] === 'wording' ? ' ' : text)).join('');
  const newWords = (text: string): string[] =>
    (text.match(WORD) ?? []).filter(
      (word) => !given.has(word.toLowerCase()) && !FILLER.test(word.toLowerCase()),
    );
  const names = newWords(carrying);
  const words = names.length > 0 ? names : newWords(textOf(tokens));
  if (words.length === 0 || (names.length === 0 && words.length > MOST_PLAIN_WORDS)) return null;
  return {
    label: words.join(' ').slice(0, LONGEST_LABEL),
    terms: words.map((word) => word.toLowerCase()),
  };
}
