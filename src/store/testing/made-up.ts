import type { Token } from '../../engine/model.ts';
import * as madeUp from '../../reflection/testing/made-up.ts';
import type { Stage, Trace } from '../../reflection/trace.ts';

export function tokensOf(...texts: string[]): Token[] {
  return texts.map((text, id) => {
    const choice = { id, text, logprob: -0.25 };
    return { ...choice, entropyBits: 1.5, alternatives: [choice] };
  });
}

export function stageOf(id: string, text: string, fields: Partial<Stage> = {}): Stage {
  const tokens = tokensOf(...text.split(/(?= )/));
  return madeUp.stageOf('draft', [], { id, model: null, input: 'input', text, tokens, ...fields });
}

export function traceOf(id: string, stages: Stage[], fields: Partial<Trace> = {}): Trace {
  return madeUp.traceOf(stages, { id, ...fields });
}
