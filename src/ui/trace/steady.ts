import type { Stage, Trace } from '../../reflection/trace.ts';

const isUnchanged = (old: Stage, stage: Stage): boolean =>
  old.text === stage.text &&
  old.endReason === stage.endReason &&
  old.latencyMs === stage.latencyMs &&
  old.tokens.length === stage.tokens.length &&
  old.lead.length === stage.lead.length &&
  old.input === stage.input;

/**
 * A copy of a trace that may still be changing, in which a stage is a new object exactly when it
 * differs from that in `previous`. The view then redraws the streaming stage alone.
 */
export function steady(trace: Trace, previous?: Trace): Trace {
  const old = previous?.id === trace.id ? previous : undefined;
  const stages = trace.stages.map((stage, index) => {
    const before = old?.stages.at(index);
    if (before && isUnchanged(before, stage)) return before;
    return { ...stage, lead: [...stage.lead], tokens: [...stage.tokens] };
  });
  const findings =
    old?.findings.length === trace.findings.length ? old.findings : [...trace.findings];
  return { ...trace, stages, findings };
}
