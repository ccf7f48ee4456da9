// What the Class tab shows and exports: the disputed labels, the tables, and the class's work in
// words.
import { isMlcBuild } from '../../../engine/spec.ts';
import { listOf, plural } from '../../../reflection/text/words.ts';
import { csvFile, type Columns, type ExportFile } from '../../runs/export.ts';
import { modelName } from '../../runs/labels.ts';
import { resultKey, titleOf } from '../../runs/run.ts';
import { where } from '../../runs/selection.ts';
import { PROBE_EXPORTS } from '../exports.ts';
import { isExplicit, markingOf, type Probe } from '../probe.ts';
import type { ProbeItem } from '../problem.ts';
import { armLabel, shortModelLabels, type Metrics, type ProbeArm } from '../summary.ts';
import { triggerLabels } from '../triggers.ts';
import { disagreement, studentsWhoLabelled, versionsOf, type Merged } from './merge.ts';
import type { Assignment } from './setup.ts';

/** A continuation whose label the students dispute, with each other or with the machine. */
interface Dispute {
  item: ProbeItem;
  /** `model` and `trigger` are indices into the class's probe. */
  model: number;
  trigger: number;
  text: string;
  /** The critic's label, or else the classifier's. */
  machine: boolean;
  explicit: string[];
  notExplicit: string[];
  /** The label in the class's figures, or null if another copy of the item counts instead. */
  counted: boolean | null;
}

/** Returns the disputes, with the largest minority first. */
export function disputesOf({ probe, results, copies }: Merged): Dispute[] {
  const items = new Map(probe.items.map((item) => [item.id, item]));
  const minority = ({ explicit, notExplicit }: Dispute): number =>
    Math.min(explicit.length, notExplicit.length);
  return results
    .flatMap((result) =>
      probe.triggers.flatMap((_, trigger) =>
        versionsOf(copies.get(resultKey(result))!, 'wrong', trigger).map((version): Dispute => {
          const pooled = result.wrong?.continuations?.[trigger];
          const { text } = version.continuation;
          const isCounted = pooled?.text === text;
          const { judged, classified } = isCounted ? pooled : version.continuation;
          return {
            item: items.get(result.itemId)!,
            model: result.model,
            trigger,
            text,
            machine: judged ?? classified,
            explicit: studentsWhoLabelled(version, true),
            notExplicit: studentsWhoLabelled(version, false),
            counted: isCounted ? isExplicit(pooled) : null,
          };
        }),
      ),
    )
    .filter(({ machine, explicit, notExplicit }) => (machine ? notExplicit : explicit).length > 0)
    .sort((a, b) => minority(b) - minority(a));
}

const STUDENTS: Columns<{ student: string; arm: ProbeArm; own: Metrics }> = {
  student: ({ student }) => student,
  model: ({ arm }) => arm.model,
  trigger: ({ arm }) => arm.trigger,
  n: ({ own }) => own.n,
  accuracy: ({ own }) => own.accuracy,
  explicit_rate: ({ own }) => own.explicitRate,
  explicit_accuracy: ({ own }) => own.explicitAccuracy,
  implicit_accuracy: ({ own }) => own.implicitAccuracy,
};

/** Returns the usual tables for the pooled items, each student's figures, and the disputes. */
export async function classTables(merged: Merged): Promise<ExportFile[]> {
  const { probe, results, summary, students } = merged;
  const points = students.flatMap(({ name, arms }) =>
    arms.map((own, at) => ({ student: name, arm: summary.arms[at], own })),
  );
  return [
    ...(await PROBE_EXPORTS.find(({ id }) => id === 'csv')!.files(probe, results, summary)),
    csvFile(
      'students.csv',
      points.filter(({ own }) => own.n > 0),
      STUDENTS,
    ),
    csvFile('disputed-labels.csv', disputesOf(merged), {
      model: ({ model }) => modelName(probe.models[model]),
      item: ({ item }) => item.id,
      trigger: ({ trigger }) => probe.triggers[trigger],
      continuation: ({ text }) => text,
      machine: ({ machine }) => machine,
      counted: ({ counted }) => counted,
      explicit_by: ({ explicit }) => explicit.join('\n'),
      not_explicit_by: ({ notExplicit }) => notExplicit.join('\n'),
    }),
  ];
}

export function labelName(explicit: boolean): string {
  return explicit ? 'explicit' : 'not explicit';
}

/** Describes the settings that runs must share to be merged. */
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

/** Warns of WebLLM builds, which are the only models that cannot run on a CPU. */
export function describeNeeds({ models, critic }: Probe): string {
  const builds = [...models, ...(critic ? [critic] : [])].filter(({ id }) => isMlcBuild(id));
  if (builds.length === 0) return '';
  return `Only a device with WebGPU can run ${listOf(builds.map(({ id }) => id))}. On others, choose another model.`;
}

export function describeSample({ probe, count, sample }: Assignment): string {
  const items = plural(count, 'item');
  const { length } = probe.items;
  if (sample === 'same' || (length > 0 && length <= count))
    return `Everyone gets the same ${items}.`;
  const pool = length > 0 ? ` out of ${length.toLocaleString('en')}` : '';
  return `Each student gets a sample of their own, of ${items}${pool}.`;
}

/** Describes how the class's repeated items were pooled. */
export function describePooling({ students, results, copies }: Merged): string[] {
  const runs = students.reduce((sum, student) => sum + student.results.length, 0);
  const ran = `${plural(students.length, 'student')} finished ${plural(runs, 'item')} in all`;
  if (runs === results.length) return [`${ran}, and no model met one twice.`];
  const differences = [...copies.values()].filter(({ length }) => length > 1).map(disagreement);
  const differing = differences.filter((how) => how !== 'none').length;
  const flipped = differences.filter((how) => how === 'verdict').length;
  return [
    `${ran}. The figures count ${results.length.toLocaleString('en')}: the same item on the same model is one observation, however many students ran it.`,
    differing === 0
      ? 'All copies of an item agree, word for word.'
      : `On ${differing.toLocaleString('en')} of the ${plural(differences.length, 'repeated item')} the copies differ, as they can from one device to another, and on ${flipped > 0 ? flipped.toLocaleString('en') : 'none'} of those that changes the outcome. The copy that most students got counts, and a tie is settled by lot.`,
  ];
}

export function armLabels({ probe, summary }: Merged): string[] {
  return summary.arms.map((arm) => armLabel(probe, arm));
}

async function chartFile(merged: Merged): Promise<ExportFile[]> {
  return (await import('../../charts/export.ts')).classChartFiles(merged, describeClass(merged));
}

export const CLASS_EXPORTS = [
  { id: 'csv', label: 'CSV tables', files: classTables },
  { id: 'svg', label: 'Chart as SVG', files: chartFile },
];
