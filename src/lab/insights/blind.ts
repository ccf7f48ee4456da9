import type { BlindTurn, Trace } from '../../reflection/trace.ts';

export type Thumb = 'up' | 'down';

/** How a blind reply came to be shown in full. It is written once, and never changed. */
export interface Reveal {
  at: number;
  /** The thumb that was given blind. Null where the person asked to see without one. */
  thumb: Thumb | null;
}

/** A fair coin from the browser's own source of chance, so that no turn foretells the next. */
export function drawArm(): BlindTurn['arm'] {
  return crypto.getRandomValues(new Uint8Array(1))[0] % 2 === 0 ? 'plain' : 'reflected';
}

/** A reply that was stopped or failed must show how far it got, so it leaves the test. */
export function isInBlindTest({ blind, outcome }: Pick<Trace, 'blind' | 'outcome'>): boolean {
  return blind !== undefined && outcome?.kind !== 'stopped' && outcome?.kind !== 'failed';
}

/** Whether nothing may yet be shown of a reply but the text of its answer. */
export function isBlinded(trace: Pick<Trace, 'blind' | 'outcome'>, reveal?: Reveal): boolean {
  return isInBlindTest(trace) && !reveal;
}
