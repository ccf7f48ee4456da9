import type { Assignment } from '../../../lab/probes/classroom/assignment.ts';
import { disagreement } from '../../../lab/probes/classroom/copies.ts';
import type { Merged } from '../../../lab/probes/classroom/merge.ts';
import { plural } from '../../../lab/tasks/files/table.ts';
import { titleOf } from '../../../lab/experiments/experiment.ts';
import { shortModelLabels, triggerLabels } from '../../../lab/probes/labels.ts';
import { markingOf, type Probe } from '../../../lab/probes/probe.ts';
import { isMlcBuild } from '../../../engine/spec.ts';
import { where } from '../../components/column.ts';
import { formatCount } from '../../format.ts';

const LIST = new Intl.ListFormat('en-GB');

export function listed(words: string[]): string {
  return LIST.format(words);
}

export function labelName(explicit: boolean): string {
  return explicit ? 'explicit' : 'not explicit';
}

/** All that runs must share to be merged. */
export function describeSetup(probe: Probe): string {
  return [
    titleOf(probe),
    ...where(probe.reflection === 'self', 'self-reflection'),
    ...where(probe.mode === 'chat', 'chat template'),
    ...where(probe.mode === 'trimmed', 'trimmed'),
    ...where(markingOf(probe) === 'paper', 'the paper’s rule'),
    triggerLabels(probe.triggers).join(', '),
    plural(probe.maxTokens, 'new token'),
    ...(probe.critic ? [`judged by ${probe.critic.id}`] : []),
  ].join(' · ');
}

export function describeClass({ probe, students }: Merged): string {
  const models = shortModelLabels(probe.models).join(', ');
  return [plural(students.length, 'student'), models, describeSetup(probe)].join(' · ');
}

/** Any other model runs on a CPU too. */
export function describeNeeds({ models, critic }: Probe): string {
  const builds = [...models, ...(critic ? [critic] : [])].filter(({ id }) => isMlcBuild(id));
  if (builds.length === 0) return '';
  return `Only a device with WebGPU can run ${listed(builds.map(({ id }) => id))}. On others, choose another model.`;
}

export function describeSample({ probe, count, sample }: Assignment): string {
  const items = plural(count, 'item');
  const { length } = probe.items;
  if (sample === 'same' || (length > 0 && length <= count))
    return `Everyone gets the same ${items}.`;
  const pool = length > 0 ? ` out of ${formatCount(length)}` : '';
  return `Each student gets a sample of their own, of ${items}${pool}.`;
}

/** What the class's work comes to, once its repeats are taken out. */
export function describePooling({ students, results, copies }: Merged): string[] {
  const runs = students.reduce((sum, student) => sum + student.results.length, 0);
  const ran = `${plural(students.length, 'student')} finished ${plural(runs, 'item')} in all`;
  if (runs === results.length) return [`${ran}, and no model met one twice.`];
  const partings = [...copies.values()].filter(({ length }) => length > 1).map(disagreement);
  const differing = partings.filter((how) => how !== 'none').length;
  const flipped = partings.filter((how) => how === 'verdict').length;
  return [
    `${ran}. The figures count ${formatCount(results.length)}: the same item on the same model is one observation, however many students ran it.`,
    differing === 0
      ? 'All copies of an item agree, word for word.'
      : `On ${formatCount(differing)} of the ${plural(partings.length, 'repeated item')} the copies differ, as they can from one device to another, and on ${flipped > 0 ? formatCount(flipped) : 'none'} of those that changes the outcome. The copy that most students got counts, and a tie is settled by lot.`,
  ];
}
