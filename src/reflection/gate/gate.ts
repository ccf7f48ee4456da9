import type { Token } from '../model.ts';
import type { Finding, GateDecision } from '../trace.ts';
import { rolesOf } from './roles.ts';

/** The bits that each token adds to the gate's score: its entropy, or nothing for mere wording. */
export function doubtByToken(tokens: readonly Token[], question: string): number[] {
  const roles = rolesOf(tokens, question);
  return tokens.map((token, index) => (roles[index] === 'wording' ? 0 : token.entropyBits));
}

export function decideGate(
  tokens: readonly Token[],
  question: string,
  threshold: number,
  findings: Finding[],
): GateDecision {
  const score = doubtByToken(tokens, question).reduce((sum, bits) => sum + bits, 0);
  const doubtful = score > threshold ? 'doubt' : null;
  const cause = findings.length > 0 ? 'check' : doubtful;
  return { score, threshold, fired: cause !== null, cause };
}

export function explainGate({ score, threshold, cause }: GateDecision): string {
  if (cause === 'check') return 'A check by code found a fault in the draft.';
  const side = score > threshold ? 'above' : 'within';
  const limit = Number(threshold.toFixed(1));
  return `Doubt on the numbers and names came to ${score.toFixed(1)} bits, ${side} the threshold of ${limit}.`;
}
