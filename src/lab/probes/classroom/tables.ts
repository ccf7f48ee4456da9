import { modelName } from '../../experiments/labels.ts';
import type { Metrics, ProbeArm } from '../summary.ts';
import { csvFile, type Columns } from '../../experiments/exports/csv.ts';
import type { ExportFile } from '../../experiments/exports/export.ts';
import { PROBE_EXPORTS } from '../files/exports.ts';
import { disputesOf } from './disputes.ts';
import type { Merged } from './merge.ts';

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

/** A probe's own tables for the pooled items, then each student's figures and the disputed labels. */
export function classTables(merged: Merged): ExportFile[] {
  const { probe, results, summary, students } = merged;
  const points = students.flatMap(({ name, arms }) =>
    arms.map((own, at) => ({ student: name, arm: summary.arms[at], own })),
  );
  return [
    ...PROBE_EXPORTS.find(({ id }) => id === 'csv')!.files(probe, results, summary),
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
