import type { BlindTurn, Trace } from '../../reflection/trace.ts';

export type Thumb = 'up' | 'down';

/** Records when a blind reply's arm was shown. It is written once, and never changed. */
export interface Reveal {
  at: number;
  /** The thumb that was given blind. Null where the user asked to see without one. */
  thumb: Thumb | null;
}

/** Draws from `crypto`, so that no turn predicts the next. */
export function drawArm(): BlindTurn['arm'] {
  return crypto.getRandomValues(new Uint8Array(1))[0] % 2 === 0 ? 'plain' : 'reflected';
}

/** A reply that was stopped or failed must show how far it got, so it leaves the test. */
export function isInBlindTest({ blind, outcome }: Pick<Trace, 'blind' | 'outcome'>): boolean {
  return blind !== undefined && outcome?.kind !== 'stopped' && outcome?.kind !== 'failed';
}

/** Whether only the text of a reply's answer may be shown so far. */
export function isBlinded(trace: Pick<Trace, 'blind' | 'outcome'>, reveal?: Reveal): boolean {
  return isInBlindTest(trace) && !reveal;
}
