import { plural } from '../../lab/tasks/files/table.ts';
import type { RunRow } from '../../store/database.ts';
import { ranOnCommandLine } from './browser-models.ts';
import type { RunKind } from './run/kind.ts';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const MOST_NAMED_MODELS = 4;

/** The small line under a run's title. */
export function describeRun(kind: RunKind, row: RunRow): string {
  const { models } = row;
  const parts = [
    models.length > MOST_NAMED_MODELS
      ? plural(models.length, 'model')
      : models.map(kind.nameModel).join(', '),
    plural(row.total / models.length, 'item'),
    plural(row.arms, kind.armNoun),
    WHEN.format(row.createdAt),
    ...(ranOnCommandLine(row) ? ['from the command line'] : []),
  ];
  return parts.join(' · ');
}
