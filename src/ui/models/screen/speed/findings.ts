import type { Spread } from '../../../../lab/experiments/speed/interleave.ts';
import {
  figure,
  rangeOf,
  type Measurement,
  type Pace,
} from '../../../../lab/experiments/speed/measure.ts';

/** One line of the results. */
export interface Finding {
  label: string;
  /** Null for what could not be measured, and then `detail` says why. */
  result: { median: string; range: string } | null;
  detail: string;
}

export function ofPace({ decode, prefill, promptTokens }: Pace): Finding[] {
  const unit = ' tokens a second';
  return [
    {
      label: 'Writing',
      result: resultOf(decode, unit),
      detail: 'With the doubt and the alternatives of every token.',
    },
    {
      label: 'Reading',
      result: resultOf(prefill, unit),
      detail: `A prompt of ${promptTokens} tokens, with nothing cached.`,
    },
  ];
}

export function ofRow(label: string, baseline: string, row: Measurement): Finding {
  const { ratio, ours, unit, description, agrees, mustAgree } = row;
  const times = `${figure(ours.median)} ${unit}, against ${figure(row.baseline.median)} ${baseline}`;
  const warning = mustAgree && !agrees ? ' The two wrote different tokens.' : '';
  return {
    label,
    result: resultOf(ratio, '× as fast'),
    detail: `${times}: ${description}.${warning}`,
  };
}

export function asText({ label, result, detail }: Finding): string {
  return `${label}: ${result ? `${result.median} (${result.range})` : 'not measured'}. ${detail}`;
}

function resultOf(spread: Spread, unit: string): Finding['result'] {
  return { median: figure(spread.median) + unit, range: rangeOf(spread) };
}
