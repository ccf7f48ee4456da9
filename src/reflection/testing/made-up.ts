import { textOf, type Token } from '../../engine/model.ts';
import { DEFAULT_SETTINGS } from '../settings.ts';
import type { Stage, StageKind, Trace } from '../trace.ts';

/** A token, by its text alone or with its entropy. */
export type Sketch = string | [text: string, entropyBits: number];

export function tokensOf(sketches: Sketch[]): Token[] {
  return sketches.map((sketch, id) => {
    const [text, entropyBits] = typeof sketch === 'string' ? [sketch, 0] : sketch;
    const own = { id, text, logprob: Math.log(0.6) };
    const other = { id: 40_000, text: ' other', logprob: Math.log(0.25) };
    return { ...own, entropyBits, alternatives: [own, other] };
  });
}

export function stageOf(kind: StageKind, sketches: Sketch[], fields: Partial<Stage> = {}): Stage {
  const tokens = tokensOf(sketches);
  return {
    id: kind,
    parentId: null,
    promptId: 'prompt',
    stage: kind,
    model: {
      id: 'made/up',
      revision: 'main',
      precision: 'f32',
      device: 'cpu',
      contextLength: 2048,
      parameters: 1000,
      thinking: false,
      batchSize: 1,
    },
    templateChecksum: null,
    input: '',
    lead: [],
    text: textOf(tokens),
    tokens,
    sampling: null,
    seed: null,
    maxTokens: null,
    promptTokens: 10,
    cachedTokens: 0,
    latencyMs: 1000,
    computeMs: 1000,
    endReason: 'end',
    ...fields,
  };
}

export function traceOf(stages: Stage[], fields: Partial<Trace> = {}): Trace {
  return {
    id: 'trace',
    promptId: 'prompt',
    createdAt: 0,
    strategy: 'auto',
    settings: DEFAULT_SETTINGS,
    seed: 0,
    stages,
    findings: [],
    gate: null,
    answerId: stages[0].id,
    outcome: { kind: 'unreflected', reason: 'Reflection is off.' },
    fault: null,
    ...fields,
  };
}
