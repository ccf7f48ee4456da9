import { describeWeights } from '../../../lab/experiments/exports/report/method.ts';
import { titleOf } from '../../../lab/experiments/experiment.ts';
import { itemCount } from '../../../lab/experiments/labels.ts';
import { triggerLabels } from '../../../lab/probes/labels.ts';
import { markerOf } from '../../../lab/probes/marking.ts';
import { stopsOf } from '../../../lab/probes/modes.ts';
import type { Probe, ProbeResult } from '../../../lab/probes/probe.ts';
import { PROTOCOLS } from '../../../lab/probes/protocols/index.ts';
import { triggerText } from '../../../lab/probes/triggers.ts';

/** Terms and their explanations: what ran, and how each figure was made. */
export function methodOf(probe: Probe, results: ProbeResult[]): [string, string][] {
  const { source, items, triggers, maxTokens, seed } = probe;
  const protocol = PROTOCOLS[probe.protocol];
  const { temperature, topP } = protocol.sampling;
  const origin = source.kind === 'task' ? 'made by the generator' : 'drawn from';
  const decoding =
    temperature === 0 ? 'Greedy' : `Sampled at temperature ${temperature} and top-p ${topP}`;
  const stops =
    stopsOf(probe.mode, protocol)
      .map((stop) => JSON.stringify(stop))
      .join(', ') || 'none';
  const critics = describeWeights(results.flatMap(({ critic }) => critic ?? []));
  return [
    ['Problems', `${itemCount(items.length)} ${origin} ${titleOf(probe)}, with the seed ${seed}.`],
    [
      'Reflection',
      probe.reflection === 'self'
        ? 'Self-reflection: each wrong chain is the model’s own finished attempt.'
        : 'Situational: each wrong chain comes with its problem.',
    ],
    ['Models', describeWeights(results.map(({ generator }) => generator))],
    [
      'Prompt',
      probe.mode !== 'chat'
        ? `Raw text, with no chat template${probe.mode === 'trimmed' ? ', ended at a loop' : ''}. Stop strings: ${stops}.`
        : 'The model’s chat template, with the chain as the start of its own turn.',
    ],
    [
      'Triggers',
      triggerLabels(triggers)
        .map((label, at) => `${label}: ${JSON.stringify(triggerText(triggers[at], protocol))}`)
        .join('\n'),
    ],
    [
      'Decoding',
      `${decoding}, for up to ${maxTokens} new tokens. The published limit is ${protocol.maxTokens}.`,
    ],
    ['Score', `Scored by ${markerOf(probe).scoring}.`],
    [
      'Explicit',
      `${probe.critic ? 'Judged by the critic (by the classifier if the critic gave no verdict)' : 'Labelled by the classifier'}, except where you overruled it.\n${critics}`,
    ],
    [
      'Intervals',
      'Wilson’s 95% interval for each share, widened where items share a pattern or a question. A gain has a paired bootstrap of those patterns, and the exact McNemar test with Holm’s correction.',
    ],
    [
      'Finding',
      'A gain counts as clear only if its interval leaves out zero, and its p is below 0.05 divided by the number of models.',
    ],
    ['Version', `Second Thought ${probe.appVersion}`],
  ];
}
