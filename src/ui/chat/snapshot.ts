import type { Trace } from '../../reflection/trace.ts';

/** A copy of a live trace for the page. Stages that are as they were stay the same objects. */
export function snapshot(live: Trace, previous: Trace | null): Trace {
  return {
    ...live,
    findings: [...live.findings],
    stages: live.stages.map((stage, index) => {
      const known = previous?.stages[index];
      return known?.endReason && known.value === stage.value && known.stage === stage.stage
        ? known
        : { ...stage, lead: [...stage.lead], tokens: [...stage.tokens] };
    }),
  };
}
