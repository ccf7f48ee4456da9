import { supports } from '../../../engine/external/openai/reference.ts';
import { isOfForm } from '../../checks/check.ts';
import { runExamples } from '../../checks/examples.ts';
import { languageNameOf } from '../../checks/language.ts';
import { isUnsupported } from '../../checks/unsupported.ts';
import type { Session } from '../../session.ts';
import { DEFAULT_SAMPLING } from '../../settings.ts';
import type { Step } from '../../step.ts';
import type { Candidate, Repair } from '../../strategy.ts';
import { hasFence } from '../../text/markup.ts';
import { tokensBefore } from '../../text/tokens.ts';
import {
  fullText,
  fullTokens,
  isComplete,
  type Finding,
  type Outcome,
  type Stage,
} from '../../trace.ts';
import { repairGrounding } from './grounding.ts';
import { repairForm } from './repair-form.ts';
import { repairValues } from './repair-values.ts';

const RETRY = 'Correct that, and give your whole answer again.';
const RETRIED_CHECKS = new Set(['loop', 'sql', 'code', 'examples', 'echo', 'language']);
const CODE_ONLY = 'Reply with the whole corrected code, and nothing else.';
const PYTHON_BLOCK = { insert: '```python\n', until: '\n```' };
const NO_ECHO = 'Answer this, and do not repeat it.';

/** Applies the remedy for each finding, except for an answer that the token limit cut off. */
export async function repairFaults(session: Session, candidate: Candidate): Promise<Repair> {
  const repaired: Finding[] = [];
  // The other remedies have the model continue text that code gives it, which some servers cannot do.
  const remedies = supports(session.writerOf(candidate.version).info, 'prefill')
    ? [repairGrounding, repairValues, retryFirstFault, repairForm]
    : [retryFirstFault];
  for (const remedy of remedies) {
    const result = await remedy(session, candidate);
    repaired.push(...result.repaired);
    candidate = result;
  }
  return { ...candidate, repaired };
}

/** Repairs a rival answer, and accepts it unless it is left with more faults than `current`. */
export async function acceptIfNoWorse(
  session: Session,
  rival: Candidate,
  current: Stage,
): Promise<boolean> {
  const { version } = await repairFaults(session, rival);
  const isNoWorse =
    (await session.findingsIn(version)).length <= (await session.findingsIn(current)).length;
  session.accept(isNoWorse ? version : current);
  return isNoWorse;
}

/** Resamples from the start of a loop, or else shows the model the finding and asks again. */
async function retryFirstFault(session: Session, candidate: Candidate): Promise<Repair> {
  const { version } = candidate;
  const fault = (await session.findingsIn(version)).find(
    ({ check, isCustom }) => isCustom || RETRIED_CHECKS.has(check),
  );
  if (!fault) return { ...candidate, repaired: [] };
  if (fault.check === 'examples' && !fault.isCustom) return retryCode(session, candidate, fault);
  return retry(session, candidate, fault, await retryStepFor(session, version, fault));
}

/** Shows the model its error, and then samples afresh, since the examples can tell a right try. */
async function retryCode(session: Session, candidate: Candidate, fault: Finding): Promise<Repair> {
  const { version } = candidate;
  // Left to explain itself, a model writes one try after another until its tokens run out.
  const canOpen = supports(session.writerOf(version).info, 'prefill');
  const code = { template: CODE_ONLY, stopOnLoop: false, ...(canOpen && PYTHON_BLOCK) };
  const fresh = {
    messages: session.withNote(`An earlier try was wrong: ${fault.message} ${CODE_ONLY}`),
    sampling: DEFAULT_SAMPLING,
  };
  let result: Repair = { ...candidate, repaired: [] };
  for (const step of [
    { messages: session.followUp(fullText(version), `${fault.message} ${CODE_ONLY}`) },
    fresh,
    fresh,
  ]) {
    if (result.repaired.length === 0)
      result = await retry(session, result, fault, { ...code, ...step });
  }
  return result;
}

async function retryStepFor(
  session: Session,
  version: Stage,
  fault: Finding,
): Promise<Partial<Step>> {
  const check = fault.isCustom ? null : fault.check;
  if (check === 'loop') {
    return { lead: tokensBefore(fullTokens(version), fault.start), sampling: DEFAULT_SAMPLING };
  }
  // A model that sees its echo, or its reply in the wrong language, tends to go on like that.
  if (check === 'echo' || check === 'language') {
    const template =
      check === 'echo' ? NO_ECHO : `Answer in ${await languageNameOf(session.question)}.`;
    return { messages: session.withNote(template), template };
  }
  const messages = session.followUp(fullText(version), `${fault.message} ${RETRY}`);
  // Code and its examples repeat themselves, which is no loop.
  return { messages, template: RETRY, ...(hasFence(fullText(version)) && { stopOnLoop: false }) };
}

/** Writes a new version, and accepts it if it is complete, passes the check and has no more faults. */
export async function retry(
  session: Session,
  { version, parent }: Candidate,
  fault: Finding,
  step: Partial<Step>,
): Promise<Repair> {
  const model = session.writerOf(version);
  if (step.lead && !supports(model.info, 'prefill')) return { version, parent, repaired: [] };
  const revision = await session.generate({
    stage: 'revise',
    parent,
    model,
    stopOnLoop: true,
    ...step,
  });
  const { stage: checked, findings } = await session.check(revision);
  const isBetter =
    isComplete(revision) &&
    keepsSubstance(fullText(version), fullText(revision)) &&
    findings.length <= (await session.findingsIn(version)).length &&
    !findings.some(({ check }) => check === fault.check) &&
    // Code under another name fails no example, but passes none either.
    (fault.check !== 'examples' || fault.isCustom || (await passesExamples(session, revision)));
  if (!isBetter) return { version, parent: checked, repaired: [] };
  session.accept(revision);
  return { version: revision, parent: checked, repaired: [fault] };
}

async function passesExamples({ question, runPython }: Session, version: Stage): Promise<boolean> {
  return (await runExamples({ question, answer: fullText(version), runPython })).passed > 0;
}

/** An apology has no faults either, but it does not repair broken code. */
export function keepsSubstance(before: string, after: string): boolean {
  const hasCode = (text: string): boolean => hasFence(text) || /\bselect\b/i.test(text);
  return after.trim() !== '' && (hasCode(after) || !hasCode(before));
}

export function outcomeOfRepair(repair: Repair, draft: Stage): Omit<Outcome, 'reason'> {
  if (repair.offered) return { kind: 'offered', offeredId: repair.offered.id };
  if (repair.version === draft) return { kind: 'kept' };
  return { kind: repair.repaired.length > 0 ? 'repaired' : 'revised' };
}

/** Tells the user what was found, what was changed and what is unchecked. */
export async function describeRepair(
  session: Session,
  repair: Repair,
  namesLimits = true,
): Promise<string> {
  const { version, repaired, offered } = repair;
  const list = (findings: Finding[]): string =>
    [...new Set(findings.map(({ message }) => message))].join(' ');
  const remaining = await session.findingsIn(version);
  const left = remaining.every(isUnsupported)
    ? 'The sources do not support what is marked.'
    : `${remaining.length === 1 ? 'One fault remains' : 'Faults remain'}: ${list(remaining)}`;
  return [
    repaired.length > 0 &&
      `${list(repaired)} ${describeChange(repaired)
        .slice(0, namesLimits ? 2 : 1)
        .join(' ')}`,
    remaining.length > 0 && left,
    offered && 'A rewrite fits, but may not say all the same, so it is only offered.',
  ]
    .filter(Boolean)
    .join(' ');
}

function describeChange(repaired: Finding[]): [change: string, limit?: string] {
  const ofContent = repaired.filter((finding) => !isOfForm(finding));
  if (ofContent.length === 0) return ['The form was mended.', 'What the answer says is unchecked.'];
  if (ofContent.some(isUnsupported)) return ['A revision keeps closer to the sources.'];
  const values = ofContent.filter(({ replacement }) => replacement !== undefined).length;
  if (values === 0) return ['The new version passes that check.', 'The rest is unchecked.'];
  const corrected = values === 1 ? 'That value was' : 'Those values were';
  return [
    `${corrected} corrected, and the model went on from there.`,
    'The method and the rest are unchecked.',
  ];
}
