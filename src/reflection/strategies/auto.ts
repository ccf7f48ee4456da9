import { unlessTooLong } from '../../engine/fault.ts';
import { isOfForm } from '../checks/check.ts';
import { EVEN_ODDS } from '../gate/score.ts';
import type { Session } from '../session.ts';
import { extendOutcome, type Candidate, type Repair, type Strategy } from '../strategy.ts';
import { fullText, type GateDecision, type Outcome, type Stage } from '../trace.ts';
import { triage } from '../triage.ts';
import { hasStrongerCritic } from './escalate.ts';
import {
  agreementWith,
  answerWith,
  compute,
  isLikelier,
  disputes,
  type Computation,
} from './remedies/compute.ts';
import { lookUp } from './remedies/look-up.ts';
import { isRefusal, retryRefusal } from './remedies/refusal.ts';
import { describeRepair, outcomeOfRepair, repairFaults } from './remedies/repair.ts';
import { adopt, secondOpinion } from './remedies/second-opinion.ts';
import { withholdGuess } from './remedies/withhold.ts';

export const auto: Strategy = {
  id: 'auto',
  label: 'Auto',
  description:
    'Computes what can be computed, looks up doubtful facts, and thinks again when in doubt.',
  uses: ['rounds', 'threshold', 'budget', 'budgetOf', 'signal'],

  async reflect(session, draft) {
    const { stage: gate } = await session.recordGate(draft);
    const candidate = { version: draft, parent: gate };
    const hasRefused = isRefusal(fullText(draft));
    // The examples of triage may not fit a window in which the other remedies do.
    const sorted = await unlessTooLong(triage(session, candidate, hasRefused));
    const result =
      sorted?.mayCompute && session.runPython
        ? await unlessTooLong(compute(session, sorted.stage))
        : null;
    const settled = result && (await settleBy(result, session, candidate));
    if (settled) return settled;
    const retried = hasRefused && (await retryRefusal(session, candidate, sorted?.likeliest));
    if (retried) return retried;
    const isDisputed =
      result && disputes(result, draft) && agreementWith(session, draft, result) !== 'agrees';
    return isDisputed
      ? resolveDispute(session, candidate, result)
      : settleFacts(session, candidate);
  },
};

/** Null if the program neither bears the draft out nor is to be believed over it. */
async function settleBy(
  result: Computation,
  session: Session,
  candidate: Candidate,
): Promise<Outcome | null> {
  const { version: draft } = candidate;
  const agrees = agreementWith(session, draft, result) === 'agrees';
  if (agrees && (await session.findingsIn(draft)).every(isOfForm)) {
    // Two uses of one recalled number do not check that number.
    if (result.assumed.length > 0) return null;
    return confirm(session, await repairFaults(session, candidate), draft, result);
  }
  if (!agrees && !(disputes(result, draft) && isLikelier(session, result, draft))) return null;
  const opinion = await answerWith(session, candidate, result);
  return (await adopt(session, opinion, draft))
    ? { kind: 'revised', reason: opinion.reason }
    : null;
}

/** The outcome for an answer that has the program's result. */
async function confirm(
  session: Session,
  repair: Repair,
  draft: Stage,
  result: Computation,
): Promise<Outcome> {
  const { version } = repair;
  const isBorneOut =
    result.assumed.length === 0 && agreementWith(session, version, result) === 'agrees';
  if (isBorneOut) session.evidence = { kind: 'agreed', version };
  const repairs = await describeRepair(session, repair, false);
  const reason = `${repairs} A program also gives ${result.text}.`.trim();
  return { ...outcomeOfRepair(repair, draft), reason };
}

/** The draft and a doubtful program differ, which is cause for a third opinion whatever the gate says. */
async function resolveDispute(
  session: Session,
  candidate: Candidate,
  result: Computation,
): Promise<Outcome> {
  const { version: draft } = candidate;
  const repair = await repairFaults(session, candidate);
  if (agreementWith(session, repair.version, result) === 'agrees') {
    return confirm(session, repair, draft, result);
  }
  session.isDisputed = true;
  const repairs = await describeRepair(session, repair);
  const why = `${repairs} A program gives ${result.text}, but it may be wrong too.`.trim();
  const { kind, reason, ...offer } = await secondOpinion(session, repair);
  const answer = session.answer!;
  if (result.assumed.length === 0 && agreementWith(session, answer, result) === 'agrees') {
    session.evidence = { kind: 'agreed', version: answer };
  }
  return {
    ...(kind ? { kind, ...offer } : outcomeOfRepair(repair, draft)),
    reason: `${why} ${reason}`,
  };
}

/** A look-up is worth its time whatever the budget, because nothing else supplies a missing fact. */
async function settleFacts(session: Session, candidate: Candidate): Promise<Outcome> {
  // A look-up cites sentences of the version that it is given, so that has to be in its last form.
  const isFaulty = session.trace.gate!.cause === 'check';
  const repaired = isFaulty ? await followGate(session, candidate) : null;
  if (repaired?.kind === 'offered') return repaired;
  const version = session.answer!;
  const found = await lookUp(session, { version, parent: repaired ? version : candidate.parent });
  if (found?.kind === 'kept' && repaired) return extendOutcome(repaired, found.reason);
  if (found?.kind) return { kind: found.kind, reason: found.reason };
  const outcome = repaired ?? (await followGate(session, candidate));
  return withholdGuess(
    session,
    found ? extendOutcome(outcome, found.reason) : outcome,
    found?.reason,
  );
}

/** Repairs what the checks found, and gets a second opinion on doubt that no repair explains. */
async function followGate(session: Session, candidate: Candidate): Promise<Outcome> {
  const { version: draft, parent: gate } = candidate;
  const decision = session.trace.gate!;
  const hasTried = session.trace.stages.some(({ stage }) => stage === 'output');
  if (!decision.fired) {
    const outcome: Outcome = { kind: 'unreflected', reason: gate.text };
    return hasTried ? extendOutcome(outcome, 'A program could not check this.') : outcome;
  }

  const repair = await repairFaults(session, candidate);
  const failedCheck = decision.cause === 'check';
  const why = failedCheck ? await describeRepair(session, repair) : gate.text;
  const outcome = { ...outcomeOfRepair(repair, draft), reason: why };
  if (failedCheck && !needsSecondOpinion(session, repair, decision)) return outcome;
  // The passages are better evidence than the model's review of itself.
  if (session.grounds.passages && decision.threshold > 0 && !hasStrongerCritic(session)) {
    if (failedCheck) return outcome;
    if (session.grounds.supportedIn(repair.version).length > 0) {
      return {
        ...outcome,
        reason: `${why} A passage supports the answer, so no more was asked.`,
      };
    }
  }
  const { kind, reason, ...offer } = await secondOpinion(session, repair);
  return { ...(kind ? { kind, ...offer } : outcome), reason: `${why} ${reason}` };
}

/** Whether a draft that failed a check needs a second opinion as well as its repair. */
function needsSecondOpinion(session: Session, repair: Repair, gate: GateDecision): boolean {
  const { version, repaired, offered } = repair;
  const { score, threshold } = gate;
  if (threshold === 0) return true;
  // The user already has two versions to choose from, and only evidence is worth a third.
  if (offered && session.kind !== 'working' && !hasStrongerCritic(session)) return false;
  // A repair of form says nothing about the content.
  const onlyForm = repaired.length > 0 && repaired.every(isOfForm);
  if (session.kind !== 'working' || onlyForm) return score > threshold;
  // A miscalculation often comes with a wrong plan, which the same model seldom corrects.
  if (!hasStrongerCritic(session)) return false;
  // A budget of replies has already paid for this reply, but a budget of time has not.
  const isTimed = session.settings.budgetOf === 'time';
  return session.doubtAbout(version) > (isTimed ? Math.max(EVEN_ODDS, threshold) : EVEN_ODDS);
}
