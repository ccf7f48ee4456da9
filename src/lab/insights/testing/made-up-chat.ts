import { DEFAULT_SETTINGS } from '../../../reflection/settings.ts';
import { stageOf, traceOf } from '../../../reflection/testing/made-up.ts';
import type { Trace } from '../../../reflection/trace.ts';
import type { Reveal, Thumb } from '../blind.ts';
import type { ChatSettings } from '../baseline.ts';
import { factsOf } from '../facts.ts';
import { replyOf, type Reply } from '../replies.ts';

/** A turn of chat in outline. Its draft takes a second, and its revision two. */
export interface Turn extends Partial<Pick<Trace, 'createdAt' | 'strategy' | 'blind'>> {
  outcome?: NonNullable<Trace['outcome']>['kind'];
  /** In the draft, and in the revision. */
  faults?: [number, number?];
  check?: string;
  model?: string;
  settings?: Partial<Trace['settings']>;
  chosenId?: 'draft' | 'revise';
  thumbs?: Partial<Record<'draft' | 'revise', Thumb>>;
  reveal?: Reveal;
}

const { signal, maxTokens, ...REFLECTION } = DEFAULT_SETTINGS;
export const SETTINGS: ChatSettings = { ...REFLECTION, strategy: 'auto', criticPrompt: {} };

export const REPAIRED: Turn = { outcome: 'repaired', faults: [1, 0] };
export const UNREPAIRED: Turn = { outcome: 'kept', faults: [1] };
export const WORSENED: Turn = { outcome: 'revised', chosenId: 'draft' };

export function times(count: number, turn: Turn = {}): Turn[] {
  return Array.from({ length: count }, () => turn);
}

export function ratedBlind(arm: 'plain' | 'reflected', ups: number, downs: number): Turn[] {
  const turn = (thumb: Thumb): Turn => ({
    ...(arm === 'plain' ? { strategy: 'none' } : REPAIRED),
    blind: { arm, strategy: 'auto' },
    reveal: { at: 1, thumb },
    thumbs: { [arm === 'plain' ? 'draft' : 'revise']: thumb },
  });
  return [...times(ups, turn('up')), ...times(downs, turn('down'))];
}

export function traceOfTurn(id: string, turn: Turn): Trace {
  const { outcome = 'unreflected', faults = [0], check = 'arithmetic', strategy = 'auto' } = turn;
  const draft = stageOf('draft', ['It', ' is', ' 48', '.'], { input: 'Asked' });
  draft.model!.id = turn.model ?? 'made/up';
  const gate = stageOf('gate', [], { model: null, promptTokens: 0, latencyMs: 0 });
  const fields = { model: draft.model, input: 'Asked again', latencyMs: 2000 };
  const revision = stageOf('revise', ['It', ' is', ' 42', '.'], fields);
  const isReplaced = outcome === 'repaired' || outcome === 'revised';
  const stages = [
    draft,
    ...(strategy === 'auto' ? [gate] : []),
    ...(isReplaced || outcome === 'offered' ? [revision] : []),
  ];
  const fired = outcome !== 'unreflected';
  return traceOf(stages, {
    id,
    createdAt: turn.createdAt ?? 0,
    strategy,
    settings: { ...DEFAULT_SETTINGS, ...turn.settings },
    findings: ['draft', 'revise'].flatMap((stageId, at) =>
      times(faults[at] ?? 0).map((_, n) => ({
        stageId,
        check,
        message: `Fault ${n}`,
        start: 6,
        end: 8,
      })),
    ),
    gate: { score: 1, threshold: 2, fired, cause: fired ? (faults[0] ? 'check' : 'doubt') : null },
    answerId: isReplaced ? 'revise' : 'draft',
    outcome: { kind: outcome, reason: 'Made up.' },
    ...(turn.blind && { blind: turn.blind }),
    ...(check === 'unsupported' && { sources: { passages: [] } }),
  });
}

export function factsOfTrace(trace: Trace) {
  const stages = trace.stages.map(({ lead, tokens, ...stage }) => ({
    ...stage,
    leadLength: lead.length,
    written: tokens.length,
  }));
  return factsOf({ ...trace, stages });
}

/** One a millisecond from `start`, unless a turn has its own time. */
export function repliesOf(turns: Turn[], start = 0): Reply[] {
  return turns.map((turn, at) =>
    replyOf(factsOfTrace(traceOfTurn(`r${start + at}`, { createdAt: start + at, ...turn })), {
      chosenId: turn.chosenId ?? null,
      thumbs: new Map(Object.entries(turn.thumbs ?? {})),
      reveal: turn.reveal,
    }),
  );
}
