import { sum } from 'simple-statistics';
import { GREEDY, textOf, type Token } from '../../engine/model.ts';
import { doubtByToken, scoreTokens } from '../gate/gate.ts';
import type { Session } from '../session.ts';
import { DEFAULT_SAMPLING } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import { stepsOf, tokenAt, type TokenRange } from '../text/tokens.ts';
import {
  fullText,
  fullTokens,
  isComplete,
  type Finding,
  type Outcome,
  type Stage,
} from '../trace.ts';

const CLEAR_MARGIN_BITS = 0.5;

interface Restart {
  /** The step that is written again, counted from 1. */
  step: number;
  /** The tokens that are kept. */
  lead: Token[];
  /** The token to force next. If no alternative is left, it is absent and the model samples. */
  insert?: string;
}

export const backtrack: Strategy = {
  id: 'backtrack',
  label: 'Backtrack',
  description: 'Goes back to the most doubtful step and takes another way from there.',
  uses: ['rounds'],
  async reflect(session, draft) {
    const { question, settings } = session;
    const tried = [fullText(draft)];
    let best = draft;
    let outcome: Outcome = { kind: 'unreflected', reason: 'No rounds were asked for.' };
    for (let round = 0; round < settings.rounds; round++) {
      const [fault] = await session.findingsIn(best);
      const restart = chooseRestart(fullTokens(best), question, fault, tried);
      if (!restart) return { kind: 'unreflected', reason: 'The draft has no step to go back to.' };
      const { step, lead, insert } = restart;
      const revision = await session.generate({
        stage: 'revise',
        parent: best,
        lead,
        insert,
        sampling: insert ? GREEDY : DEFAULT_SAMPLING,
        maxTokens: Math.max(1, settings.maxTokens - lead.length),
      });
      tried.push(fullText(revision));
      const { kind, reason } = await compare(session, best, revision, lead.length);
      if (kind === 'revised') session.accept((best = revision));
      if (kind === 'revised' || best === draft) {
        const cause = fault ? 'a check found a fault' : 'its doubt was greatest';
        outcome = {
          kind,
          ...(kind === 'offered' && { offeredId: revision.id }),
          reason: `The model went back to step ${step}, where ${cause}. ${reason}`,
        };
      }
    }
    return outcome;
  },
};

/** Whether there is evidence for `revision`, which shares its first `shared` tokens with `best`. */
async function compare(
  session: Session,
  best: Stage,
  revision: Stage,
  shared: number,
): Promise<Outcome> {
  const kept = (why: string): Outcome => ({ kind: 'kept', reason: `${why}, so the draft stands.` });
  if (!isComplete(revision) || !fullText(revision).trim()) {
    return kept('The new way came to no answer');
  }
  if (fullText(revision) === fullText(best)) return kept('It wrote the same again');
  const gained =
    (await session.findingsIn(best)).length - (await session.findingsIn(revision)).length;
  if (gained > 0) return { kind: 'revised', reason: 'The new way has fewer faults.' };
  if (gained < 0) return kept('The new way has more faults');

  // The shared start is evidence for neither.
  const [before, after] = [best, revision].map((version) => {
    const own = fullTokens(version).map((token, index) =>
      index < shared ? { ...token, entropyBits: 0, logprob: 0 } : token,
    );
    return scoreTokens(own, session.question, session.calibration);
  });
  if (before.kind === 'open') {
    return { kind: 'offered', reason: 'Nothing can decide between the two, so you may choose.' };
  }
  return before.kind === after.kind && before.score - after.score >= CLEAR_MARGIN_BITS
    ? { kind: 'revised', reason: 'The new way has clearly less doubt.' }
    : kept('The new way is not clearly surer');
}

/**
 * Picks the step with the fault, or else the one with the most doubt. A plain restart mostly
 * repeats the step, so this also picks the likeliest alternative token that no text in `tried` has
 * taken, no later than the suspect token. Null if there is no step.
 */
function chooseRestart(
  tokens: Token[],
  question: string,
  fault: Finding | undefined,
  tried: string[],
): Restart | null {
  const steps = stepsOf(tokens);
  if (steps.length === 0) return null;
  const suspect = fault ? tokenAt(tokens, fault.start) : mostDoubtfulToken(tokens, steps, question);
  const step = steps.findLastIndex(({ from }) => from <= suspect);
  const { from } = steps[step];
  const alternative = alternativesIn(tokens, { from, to: suspect + 1 }).find(({ at, text }) => {
    const start = textOf(tokens.slice(0, at)) + text;
    return !tried.some((earlier) => earlier.startsWith(start));
  });
  return {
    step: step + 1,
    lead: tokens.slice(0, alternative?.at ?? from),
    insert: alternative?.text,
  };
}

/** The most doubtful token of the most doubtful step. */
function mostDoubtfulToken(tokens: Token[], steps: TokenRange[], question: string): number {
  const byRole = doubtByToken(tokens, question);
  const doubt = byRole.some((bits) => bits > 0) ? byRole : tokens.map((t) => t.entropyBits);
  const { from, to } = steps[indexOfLargest(steps.map((s) => sum(doubt.slice(s.from, s.to))))];
  return from + indexOfLargest(doubt.slice(from, to));
}

function indexOfLargest(values: number[]): number {
  return values.reduce((best, value, index) => (value > values[best] ? index : best), 0);
}

/** The alternative tokens in a range, likeliest first. */
function alternativesIn(tokens: Token[], { from, to }: TokenRange): { at: number; text: string }[] {
  const plain = (text: string): string => text.trim().toLowerCase();
  return tokens
    .slice(from, to)
    .flatMap((token, index) => {
      const at = from + index;
      // A token without text is the end of the turn, or part of the character after it.
      if (token.text === '' || tokens[at - 1]?.text === '') return [];
      return token.alternatives
        .filter(({ text }) => !text.includes('\uFFFD') && /[\p{L}\p{N}+*/×÷-]/u.test(text))
        .filter(({ text }) => plain(text) !== plain(token.text))
        .map(({ text, logprob }) => ({ at, text, logprob }));
    })
    .sort((a, b) => b.logprob - a.logprob);
}
