import { percentWrong } from '../../../reflection/gate/score.ts';
import type { GateDecision, Trace } from '../../../reflection/trace.ts';

/** Thresholds that follow a budget are not round. */
export function formatBits(bits: number): string {
  return String(Number(bits.toFixed(2)));
}

/** What the score of a draft means. */
export function describeScore(gate: GateDecision, signal: string = 'doubt'): string {
  const score = formatBits(gate.score);
  if (signal !== 'doubt') return `The ${signal} gate, a control, scored this draft ${score}.`;
  if (gate.kind === 'open') return 'This is open prose, where doubt is only a choice of words.';
  const doubt = `The draft scores ${score} bits of doubt`;
  if (!gate.kind) return `${doubt}: the entropy of its numbers, signs and names, added up.`;
  if (gate.basis === 'learning') {
    return `${doubt}. This model is not calibrated, so the gate is still learning what is usual.`;
  }
  if (gate.basis === 'rate') return `${doubt}, weighed against this model’s other drafts.`;
  return `${doubt}: about a ${percentWrong(gate.score)}% chance of being wrong, on questions as hard as those that calibrated this model.`;
}

/** What came of the score. */
export function describeDecision({ gate, stages, outcome }: Trace): string {
  if (!gate) return outcome ? 'The draft did not reach the gate.' : '';
  if (!stages.some(({ stage }) => stage === 'gate')) return 'This strategy does not ask the gate.';
  if (gate.cause === 'check') return 'A failed check fired the gate, whatever the doubt.';
  return gate.fired ? 'The gate fired.' : 'The gate did not fire.';
}
