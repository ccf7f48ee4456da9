import { supports } from '../../../engine/external/openai/reference.ts';
import type { Token } from '../../../engine/model.ts';
import { isOfForm } from '../../checks/check.ts';
import { isUnsupported } from '../../checks/unsupported.ts';
import type { Session } from '../../session.ts';
import { DEFAULT_SAMPLING } from '../../settings.ts';
import type { Step } from '../../step.ts';
import { hasFence } from '../../text/markup.ts';
import {
  fullText,
  fullTokens,
  isWhole,
  type Finding,
  type Outcome,
  type Stage,
} from '../../trace.ts';
import { reground } from './grounding.ts';
import type { Fixing, Standing } from './remedy.ts';
import { repairForm } from './repair-form.ts';
import { repairValues, splice } from './repair-values.ts';

const RETRY = 'Correct that, and give your whole answer again.';

type Retry = (session: Session, version: Stage, fault: Finding) => Partial<Step>;

/** For each of these checks, how the model has another go. */
const RETRIES: Record<string, Retry> = {
  loop: (_, version, fault) => ({ lead: leadBefore(version, fault), sampling: DEFAULT_SAMPLING }),
  sql: withFeedback,
  code: withFeedback,
};

/** Deals with each fault that a check named, except an answer cut off by the person's own limit. */
export async function repairFaults(session: Session, standing: Standing): Promise<Fixing> {
  const fixed: Finding[] = [];
  // The other remedies have the model go on from text that code gives it, which some servers cannot.
  const canPrefill = supports(session.writerOf(standing.version).info, 'prefill');
  for (const remedy of canPrefill ? [reground, repairValues, retry, repairForm] : [retry]) {
    const result = await remedy(session, standing);
    fixed.push(...result.fixed);
    standing = result;
  }
  return { ...standing, fixed };
}

/** Lets an answer that ran into the token limit go on, once. */
export async function finish(session: Session, standing: Standing): Promise<Fixing> {
  const fault = (await session.faultsIn(standing.version)).find(({ check }) => check === 'cut-off');
  const mayGoOn = standing.version.endReason === 'token-limit' && !session.isLimitFixed;
  if (!fault || !mayGoOn) return { ...standing, fixed: [] };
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
  const { version } = await repairFaults(session, rival);
  const isNoWorse =
    (await session.faultsIn(version)).length <= (await session.faultsIn(current)).length;
  session.accept(isNoWorse ? version : current);
  return isNoWorse;
}

/** What was found, what was changed and what is unchecked, in plain words. */
export async function describeFixing(
  session: Session,
  { version, fixed, offered }: Fixing,
): Promise<string> {
  const list = (findings: Finding[]): string =>
    [...new Set(findings.map(({ message }) => message))].join(' ');
  const remaining = await session.faultsIn(version);
  const left = remaining.every(isUnsupported)
    ? 'The sources do not support what is marked.'
    : `${remaining.length === 1 ? 'One fault remains' : 'Faults remain'}: ${list(remaining)}`;
  return [
    fixed.length > 0 && `${list(fixed)} ${describeChange(fixed)}`,
    remaining.length > 0 && left,
    offered && 'A rewrite fits, but may not say all the same, so it is only offered.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What a strategy stands by once `fix` has run. */
export function standingAfter(
  { version, fixed, offered }: Fixing,
  draft: Stage,
): Omit<Outcome, 'reason'> {
  if (offered) return { kind: 'offered', offeredId: offered.id };
  if (version === draft) return { kind: 'kept' };
  return { kind: fixed.length > 0 ? 'repaired' : 'revised' };
}

function describeChange(fixed: Finding[]): string {
  const ofContent = fixed.filter((finding) => !isOfForm(finding));
  if (ofContent.length === 0) return 'The form was mended. What the answer says is unchecked.';
  if (ofContent.some(isUnsupported)) return 'A revision keeps closer to the sources.';
  const values = ofContent.filter(({ replacement }) => replacement !== undefined).length;
  if (values === 0) return 'The new version passes that check. The rest is unchecked.';
  const corrected = values === 1 ? 'That value was' : 'Those values were';
  return `${corrected} corrected, and the model went on from there. The method and the rest are unchecked.`;
}

async function retry(session: Session, standing: Standing): Promise<Fixing> {
  const fault = (await session.faultsIn(standing.version)).find(
    ({ check, isCustom }) => isCustom || check in RETRIES,
  );
  if (!fault) return { ...standing, fixed: [] };
  const stepOf = fault.isCustom ? withFeedback : RETRIES[fault.check];
  return tryAgain(session, standing, fault, stepOf(session, standing.version, fault));
}

/** The new version stands only if it is whole, is rid of the fault, and has no more than before. */
async function tryAgain(
  session: Session,
  { version, parent }: Standing,
  fault: Finding,
  step: Partial<Step>,
): Promise<Fixing> {
  const [model, { messages }] = [session.writerOf(version), session];
  if (step.lead && !supports(model.info, 'prefill')) return { version, parent, fixed: [] };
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
  const hasCode = (text: string): boolean => hasFence(text) || /\bselect\b/i.test(text);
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
