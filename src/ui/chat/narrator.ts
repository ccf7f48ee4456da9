import { fullText, type StageKind, type Trace } from '../../reflection/trace.ts';

const OPENINGS: Partial<Record<StageKind, string>> = {
  critique: 'The critic is reviewing the answer.',
  revise: 'Revision:',
};
const MARKUP = /\*\*|`+|^#+ /gm;

/** Follows one trace as it grows, and returns what a screen reader has not yet been told. */
export function narrator(): (trace: Trace) => string[] {
  const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' });
  const spokenLengths = new Map<string, number>();
  return (trace) => {
    const lines: string[] = [];
    for (const stage of trace.stages) {
      if (!spokenLengths.has(stage.id)) lines.push(OPENINGS[stage.stage] ?? '');
      let spoken = spokenLengths.get(stage.id) ?? 0;
      if (stage.stage === 'draft' || stage.stage === 'revise') {
        const fresh = [...sentences.segment(fullText(stage).slice(spoken))];
        // The last sentence may still grow: "3." can become "3.5".
        for (const { segment } of stage.endReason ? fresh : fresh.slice(0, -1)) {
          lines.push(segment.replace(MARKUP, '').trim());
          spoken += segment.length;
        }
      }
      spokenLengths.set(stage.id, spoken);
    }
    if (trace.outcome && !trace.fault) lines.push(trace.outcome.reason);
    return lines.filter(Boolean);
  };
}
