import type { Continuation } from '../../../lab/probes/probe.ts';
import type { Token } from '../../../engine/model.ts';
import type { HandRun } from '../../probes/hand/run.ts';
import type { Material } from '../lesson.ts';

export const PICKED_REPLIES =
  'These questions were picked because each shows one thing plainly. Most replies are less clear-cut.';

export function pickedRuns({ wrong }: Material): string {
  return `A script picked these examples: each is the first in a search of easy word problems to show its point. Recovery is rare in a model this small. Of ${wrong.tried} wrong chains, ${wrong.rightAfterWait} ended right after “Wait,”.`;
}

export function inBits(bits: number): string {
  return `${bits.toFixed(1)} bits`;
}

export function chainTokens({ trace }: HandRun): Token[] {
  return trace.stages[0].lead;
}

export function markedText({ chain: { text, mistake } }: HandRun): string {
  return `“${text.slice(mistake!.start, mistake!.end)}”`;
}

export function rightAnswer({ setup }: HandRun): string {
  return setup.question.target[0];
}

/** The first sentence of what the model wrote, with its full stop. */
export function opening({ text }: Continuation): string {
  const [sentence] = text.replace(/^[\s.,]+/, '').split(/(?<=[.!?])\s/);
  return `“${sentence}”`;
}
