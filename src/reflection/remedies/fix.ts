import { isUnsupported } from '../checks/unsupported.ts';
import type { Token } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import type { Step } from '../step.ts';
import { DEFAULT_SAMPLING } from '../settings.ts';
import { fullText, fullTokens, isWhole, type Finding, type Stage } from '../trace.ts';
import { mend } from './mend/index.ts';
import { reground } from './reground.ts';
import type { Fixing, Standing } from './remedy.ts';
import { repair, splice } from './repair.ts';

const RETRY = 'Correct that, and give your whole answer again.';

type Retry = (session: Session, version: Stage, fault: Finding) => Partial<Step>;

/** For each of these checks, how the model has another go. */
const RETRIES: Record<string, Retry> = {
  loop: (_, version, fault) => ({ lead: leadBefore(version, fault), sampling: DEFAULT_SAMPLING }),
  sql: withFeedback,
  code: withFeedback,
  format: withFeedback,
};

/** Deals with each fault that a check named, except an answer cut off by the person's own limit. */
export async function fix(session: Session, standing: Standing): Promise<Fixing> {
  const fixed: Finding[] = [];
  for (const remedy of [reground, repair, retry, mendAll]) {
    const result = await remedy(session, standing);
    fixed.push(...result.fixed);
    standing = result;
  }
  return { ...standing, fixed };
}

/** Lets an answer that ran into the token limit go on, once. */
export async function finish(session: Session, standing: Standing): Promise<Fixing> {
  const fault = (await session.faultsIn(standing.version)).find(({ check }) => check === 'cut-off');
  if (!fault || standing.version.endReason !== 'token-limit') return { ...standing, fixed: [] };
  const lead = fullTokens(standing.version);
  // A token without text holds the first bytes of a character that never came.
  while (lead.at(-1)?.text === '') lead.pop();
  return tryAgain(session, standing, fault, { lead });
}

/** Fixes a new answer, which replaces `current` unless it is left with more faults. */
export async function takeOver(
  session: Session,
  rival: Standing,
  current: Stage,
): Promise<boolean> {
  const { version } = await fix(session, rival);
  const isNoWorse =
    (await session.faultsIn(version)).length <= (await session.faultsIn(current)).length;
  session.accept(isNoWorse ? version : current);
  return isNoWorse;
}

/** What was put right and what was not, in plain words. */
export async function describeFixing(
  session: Session,
  { version, fixed }: Fixing,
): Promise<string> {
  const list = (findings: Finding[]): string => findings.map(({ message }) => message).join(' ');
  const remaining = await session.faultsIn(version);
  const done = fixed.some(isUnsupported)
    ? `${list(fixed)} A revision keeps closer to the sources.`
    : `${list(fixed)} ${fixed.length === 1 ? 'That was' : 'These were'} put right.`;
  const left = remaining.every(isUnsupported)
    ? 'The sources do not support what is marked.'
    : `${remaining.length === 1 ? 'One fault remains' : 'Faults remain'}: ${list(remaining)}`;
  return [fixed.length > 0 && done, remaining.length > 0 && left].filter(Boolean).join(' ');
}

async function mendAll(session: Session, { version, parent }: Standing): Promise<Fixing> {
  const { mended, ...standing } = await mend(session, version, parent);
  return { ...standing, fixed: mended };
}

async function retry(session: Session, standing: Standing): Promise<Fixing> {
  const fault = (await session.faultsIn(standing.version)).find(({ check }) => check in RETRIES);
  if (!fault) return { ...standing, fixed: [] };
  return tryAgain(session, standing, fault, RETRIES[fault.check](session, standing.version, fault));
}

/** The new version stands only if it is whole, is rid of the fault, and has no more than before. */
async function tryAgain(
  session: Session,
  { version, parent }: Standing,
  fault: Finding,
  step: Partial<Step>,
): Promise<Fixing> {
  const [model, { messages }] = [session.writerOf(version), session];
  const revision = await session.generate({
    stage: 'revise',
    parent,
    model,
    messages,
    template: '',
    stopOnLoop: true,
    ...step,
  });
  const { stage: checked, findings } = await session.check(revision);
  const isBetter =
    isWhole(revision) &&
    keepsSubstance(fullText(version), fullText(revision)) &&
    findings.length <= (await session.faultsIn(version)).length &&
    !findings.some(({ check }) => check === fault.check);
  if (!isBetter) return { version, parent: checked, fixed: [] };
  session.accept(revision);
  return { version: revision, parent: checked, fixed: [fault] };
}

/** An apology has no faults either, but it is no repair of broken code. */
export function keepsSubstance(before: string, after: string): boolean {
  const hasCode = (text: string): boolean => /```|\bselect\b/i.test(text);
  return after.trim() !== '' && (hasCode(after) || !hasCode(before));
}

function withFeedback(session: Session, version: Stage, { message }: Finding): Partial<Step> {
  return {
    messages: [
      ...session.messages,
      { role: 'assistant', content: fullText(version) },
      { role: 'user', content: `${message} ${RETRY}` },
    ],
    template: RETRY,
  };
}

function leadBefore(version: Stage, { start }: Finding): Token[] {
  return splice(fullTokens(version), { start, end: start }, '').lead;
}
