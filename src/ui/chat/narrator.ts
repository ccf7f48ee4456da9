import { isInBlindTest } from '../../lab/insights/blind.ts';
import { describeConfidence } from '../../reflection/stages.ts';
import { fullText, type Stage, type StageKind, type Trace } from '../../reflection/trace.ts';
import { reasonToHold } from '../../store/chat/history.ts';

/** These are said once, when a series of stages of that kind begins. */
const OPENINGS: Partial<Record<StageKind, string>> = {
  think: 'The model is thinking.',
  critique: 'The critic is reviewing the answer.',
  sample: 'The question is being answered afresh.',
  step: 'The model is searching step by step.',
};
const RATE_BLIND = 'Blind test: rate this answer to learn how it was made.';
const MARKUP = /\*\*|`+|^#+ /gm;

/**
 * Follows one trace as it grows, and returns the lines that a screen reader has not yet been given.
 * For a `held` reply these are the progress, and then the answer if it has passed its checks. For a
 * turn of a blind test, there is only the answer, at the end.
 */
export function narrator(held = false): (trace: Trace) => string[] {
  // The browser's splitter knows every script, and speech need not repeat exactly.
  const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' });
  const spokenLengths = new Map<string, number>();
  const seen = new Set<string>();
  let lastOpening = '';

  function opening({ id, stage }: Stage): string {
    const words = stage === 'revise' && !held ? 'Revision:' : OPENINGS[stage];
    const isNews = !seen.has(id) && (stage === 'revise' || words !== lastOpening);
    seen.add(id);
    return words && isNews ? (lastOpening = words) : '';
  }

  function unspoken(stage: Stage): string[] {
    const spoken = spokenLengths.get(stage.id) ?? 0;
    const fresh = [...sentences.segment(fullText(stage).slice(spoken))].map((s) => s.segment);
    // The last sentence may still grow: "3." can become "3.5".
    const whole = stage.endReason ? fresh : fresh.slice(0, -1);
    spokenLengths.set(stage.id, spoken + whole.join('').length);
    return whole.map((sentence) => sentence.replace(MARKUP, '').trim());
  }

  return (trace) => {
    if (isInBlindTest(trace)) {
      const answer = trace.outcome && trace.stages.find(({ id }) => id === trace.answerId);
      return answer ? [...unspoken(answer).filter(Boolean), RATE_BLIND] : [];
    }
    const reason = held ? reasonToHold(trace) : null;
    const isReadOut = ({ id, stage }: Stage): boolean =>
      held ? !reason && id === trace.answerId : stage === 'draft' || stage === 'revise';
    const lines = trace.stages.flatMap((stage) => [
      opening(stage),
      ...(isReadOut(stage) ? unspoken(stage) : []),
    ]);
    if (trace.outcome && !trace.fault) lines.push(reason ?? trace.outcome.reason);
    const { confidence } = trace;
    if (confidence && !reason) {
      lines.push(
        confidence.caution ?? '',
        confidence.level ? describeConfidence(confidence).join(' ') : '',
      );
    }
    return lines.filter(Boolean);
  };
}
