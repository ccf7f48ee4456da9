import { dataSetId } from '../../../lab/tasks/files/hub.ts';
import type { Mapping } from '../../../lab/tasks/files/mapping.ts';
import type { FileOptions } from '../../../store/database.ts';
import type { Origin, Reading } from './planner.ts';

interface Choices {
  header: boolean;
  chosen: Partial<Mapping>;
}

/** Only what the person chose needs an option: the command line makes the same guesses. */
export function fileOptionsOf(
  origin: Origin,
  { paths, problems, databases }: Pick<Reading, 'paths' | 'problems' | 'databases'>,
  { header, chosen }: Choices,
): FileOptions {
  const isLocal = 'files' in origin;
  const values = {
    ...(isLocal ? { reference: paths.at(1) } : { config: origin.config, split: origin.split }),
    input: chosen.input,
    target: chosen.target,
    choices: chosen.choices,
    labels: chosen.labels?.join(','),
    decimal: chosen.decimal,
    language: chosen.language,
    databases: databases.length > 0 ? 'PATH_OF_THE_DATABASES' : null,
  };
  const words = Object.entries(values).flatMap(([name, given]) =>
    [given].flat().flatMap((value) => (value ? [`--${name}`, quoted(value)] : [])),
  );
  if (!header) words.push('--no-header');
  if (problems.length > 0) words.push('--skip-bad-rows');
  return { file: isLocal ? paths[0] : `hf:${dataSetId(origin.dataSet)}`, words };
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
