import { plural } from '../../formats/questions/table.ts';
import { displayName } from '../../models/catalogue.ts';
import type { ExperimentRow } from '../../store/experiments.ts';
import { ranOnCommandLine } from './browser-models.ts';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** The small line under an experiment's title. */
export function describeExperiment(row: ExperimentRow): string {
  const parts = [
    row.models.map(({ id }) => displayName(id)).join(', '),
    plural(row.total / row.models.length, 'item'),
    plural(row.arms, 'arm'),
    WHEN.format(row.createdAt),
    ...(ranOnCommandLine(row) ? ['from the command line'] : []),
  ];
  return parts.join(' · ');
}
