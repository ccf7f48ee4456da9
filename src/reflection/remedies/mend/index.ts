import { HOUSE_RULES_CHECK } from '../../checks/house-rules.ts';
import { INSTRUCTIONS_CHECK } from '../../checks/instructions.ts';
import { sureCount } from '../../instructions/breach.ts';
import { countOf, hasContent } from '../../instructions/count.ts';
import { readRules } from '../../instructions/read/index.ts';
import { textOf, type Token } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import type { Step } from '../../step.ts';
import { DEFAULT_SAMPLING } from '../../settings.ts';
import { fullText, fullTokens, isWhole, type Finding, type Stage } from '../../trace.ts';
import { countRules, wholeBefore } from './layout.ts';
import { feedbackOn, firstForbidden, openingFor, reminderOf, steersFor } from './steer.ts';
import { edited, faultiness, type Demands } from './text.ts';

const MOST_CALLS = 4;
const RETRY = 'Write your answer again, and give only the new answer.';
// Roomy enough for a first sentence that runs over, so that it can be told from a cut-off one.
const TOKENS_PER_WORD = 2;
const SPARE_TOKENS = 24;
const LEAST_SHARE_KEPT = 1 / 3;

export interface Mending {
  /** The best version: the one given, unless another is better. */
  version: Stage;
  /** The stage for whatever comes next to hang from. */
  parent: Stage;
  /** The findings of the version given that the best one no longer has. */
  mended: Finding[];
}

/** What the model wrote, and what code's edits make of it. */
interface Attempt {
  source: Stage;
  text: string;
  /** Infinite for a text that is no whole answer. */
  faultiness: number;
}

export const isMendable = ({ check }: Finding): boolean =>
  check === INSTRUCTIONS_CHECK || check === HOUSE_RULES_CHECK;

/**
 * Mends broken instructions and house rules by the cheapest means that works: edits by code, then
 * steering the generator, then asking it again.
 */
export async function mend(session: Session, version: Stage, parent: Stage): Promise<Mending> {
  const findings = await session.faultsIn(version);
  const unchanged = { version, parent, mended: [] };
  if (!findings.some(isMendable)) return unchanged;

  const system = session.messages.find(({ role }) => role === 'system')?.content;
  const demands = { rules: readRules(session.question, system), house: session.house };
  const otherFaults = (all: Finding[]): number => all.filter((one) => !isMendable(one)).length;
  const before = faultiness(fullText(version), demands);

  for (const { source, text, faultiness: after } of await attempts(
    session,
    version,
    parent,
    demands,
  )) {
    if (after >= before) break;
    const isAsWritten = text === fullText(source) && isWhole(source);
    const result = isAsWritten
      ? source
      : await revise(session, source === version ? parent : source, {
          model: session.writerOf(version),
          ...continuing(fullTokens(source), text),
          isWhole: true,
        });
    const checked = await session.check(result);
    if (otherFaults(checked.findings) > otherFaults(findings)) continue;
    session.accept(result);
    const remaining = new Set(checked.findings.map(demandIn));
    const mended = findings.filter((one) => isMendable(one) && !remaining.has(demandIn(one)));
    return { version: result, parent: checked.stage, mended };
  }
  return unchanged;
}

/** A finding's message says what was asked for, then after a semicolon what was found. */
const demandIn = ({ message }: Finding): string => message.split(/; th(?:is|e) /)[0];

/** Every attempt at a mended answer, best first; among equals, the earliest. */
async function attempts(
  session: Session,
  version: Stage,
  parent: Stage,
  demands: Demands,
): Promise<Attempt[]> {
  const overruns = countRules(demands.rules).some(
    ({ of, most }) => most && sureCount(of, fullText(version)) > most,
  );
  const all = [attemptFrom(version, demands, overruns)];
  const tried = new Set<string>();
  let current = all[0];
  let retries = 0;

  for (let calls = 0; calls < MOST_CALLS && current.faultiness > 0; calls++) {
    const tokens = fullTokens(current.source);
    const steers = current.faultiness < Infinity ? steersFor(current.text, tokens, demands) : [];
    const steer = steers.find(({ start }) => !tried.has(start));
    if (steer) tried.add(steer.start);
    const step = steer
      ? { ...continuing(tokens, steer.start), stop: steer.stop }
      : askingAgain(session, current.text, demands, retries++);
    const stage = await revise(session, current.source === version ? parent : current.source, {
      model: session.writerOf(version),
      ...step,
      maxTokens: roomFor(session, demands),
      stopOnLoop: true,
    });
    const attempt = attemptFrom(stage, demands, countRules(demands.rules).length > 0);
    // Words that code put in the model's mouth count only if it made something of them.
    const isIdle = Boolean(step.insert) && !hasContent(stage.text);
    // A new answer may say something else, which coming a little nearer does not make up for.
    const isInVain = !steer && Math.floor(attempt.faultiness) >= Math.floor(current.faultiness);
    if (!isIdle && !isInVain && !isAboutTheFeedback(stage.text, session)) {
      all.push(attempt);
      if (attempt.faultiness < current.faultiness || getsFurther(attempt, current, demands)) {
        current = attempt;
      }
    }
  }
  const shortened = all.flatMap((attempt) => beforeForbidden(attempt, demands));
  const bestFirst = (a: Attempt, b: Attempt): number => a.faultiness - b.faultiness || 0;
  return [...all, ...shortened].sort(bestFirst);
}

function attemptFrom(source: Stage, demands: Demands, mayCutBack: boolean): Attempt {
  const written = fullText(source);
  const cutBack = mayCutBack ? wholeBefore(written, written.length) : '';
  const whole = isWhole(source) ? written : cutBack;
  if (whole.trim() === '') return { source, text: written, faultiness: Infinity };
  const text = edited(whole, demands);
  return { source, text, faultiness: faultiness(text, demands) };
}

function isAboutTheFeedback(text: string, { question }: Session): boolean {
  const ownWords = /\b(?:prompt|house rules|glossary|apologi[sz]e|new answer)\b/i;
  return ownWords.test(text) && !ownWords.test(question);
}

/** A detour that meets a forbidden word later on is worth following, though it is no better yet. */
function getsFurther(attempt: Attempt, current: Attempt, demands: Demands): boolean {
  const [reached, before] = [attempt, current].map(({ text }) => firstForbidden(text, demands));
  return attempt.faultiness < Infinity && before !== undefined && (reached ?? 0) > before;
}

/** The last resort against a forbidden word: to end before the sentence that holds it. */
function beforeForbidden(attempt: Attempt, demands: Demands): Attempt[] {
  const offset = firstForbidden(attempt.text, demands);
  if (offset === undefined || attempt.faultiness === Infinity) return [];
  const kept = wholeBefore(attempt.text, offset);
  if (countOf('words', kept) < countOf('words', attempt.text) * LEAST_SHARE_KEPT) return [];
  const text = edited(kept, demands);
  return [{ source: attempt.source, text, faultiness: faultiness(text, demands) }];
}

/** A small model copies a draft that it can see, so only the first retry shows it one. */
function askingAgain(
  session: Session,
  text: string,
  demands: Demands,
  retries: number,
): Partial<Step> {
  const { messages } = session;
  const insert = openingFor(demands.rules);
  if (retries > 0) {
    const content = `${messages.at(-1)!.content}\n\n${reminderOf(text, demands)}`;
    return {
      messages: [...messages.slice(0, -1), { role: 'user', content }],
      insert,
      sampling: DEFAULT_SAMPLING,
    };
  }
  return {
    messages: [
      ...messages,
      { role: 'assistant', content: text },
      { role: 'user', content: `${feedbackOn(text, demands)} ${RETRY}` },
    ],
    template: RETRY,
    insert,
  };
}

function roomFor({ settings }: Session, { rules }: Demands): number {
  const words = countRules(rules).find(({ of }) => of === 'words')?.most ?? Infinity;
  return Math.min(settings.maxTokens, words * TOKENS_PER_WORD + SPARE_TOKENS);
}

/** `text` as the tokens that it shares with an earlier version, and the rest. */
function continuing(tokens: Token[], text: string): { lead: Token[]; insert: string } {
  const lead: Token[] = [];
  let offset = 0;
  for (const token of tokens) {
    if (!text.startsWith(token.text, offset)) break;
    lead.push(token);
    offset += token.text.length;
  }
  // A token without text ends the turn, or holds the first bytes of the character after it.
  while (lead.at(-1)?.text === '') lead.pop();
  return { lead, insert: text.slice(textOf(lead).length) };
}

function revise(
  session: Session,
  parent: Stage,
  step: Partial<Step> & Pick<Step, 'model'>,
): Promise<Stage> {
  return session.generate({
    stage: 'revise',
    parent,
    messages: session.messages,
    template: '',
    ...step,
  });
}
