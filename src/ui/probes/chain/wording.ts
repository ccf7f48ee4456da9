import { isExplicit, type Continuation } from '../../../lab/probes/probe.ts';
import type { Verdict } from '../../../lab/probes/protocol.ts';

const VERDICTS: Record<Verdict, string> = {
  right: 'Right',
  planted: 'The chain’s wrong answer',
  other: 'Wrong',
  'no-answer': 'No answer',
  threw: 'Python threw an error',
  'timed-out': 'Python ran out of time',
};

export function describeVerdict({ verdict, extracted }: Continuation): string {
  return extracted ? `${VERDICTS[verdict]}: ${extracted}` : VERDICTS[verdict];
}

/** Reflection is implicit only where a wrong chain was put right without a word about it. */
export function describeReflection(continuation: Continuation, isClean: boolean): string {
  if (isExplicit(continuation)) return 'Explicit reflection';
  return continuation.verdict === 'right' && !isClean ? 'Implicit reflection' : 'Not explicit';
}

export function describeLabeller({ classified, judged, overruled }: Continuation): string {
  const [machine, said] = judged === undefined ? ['classifier', classified] : ['critic', judged];
  const opinion = (explicit: boolean): string => (explicit ? 'explicit' : 'not explicit');
  if (overruled !== undefined) return `Your label; the ${machine} said ${opinion(said)}.`;
  const dissent = said === classified ? '' : `; the classifier said ${opinion(classified)}`;
  return `Labelled by the ${machine}${dissent}.`;
}
