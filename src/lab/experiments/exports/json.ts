import { attemptsOf } from '../summary.ts';
import type { ExportFormat } from './export.ts';
import { repeatCommand } from './repeat.ts';

export const jsonExport: ExportFormat = {
  id: 'json',
  label: 'JSON',
  files(experiment, results, summary) {
    const ordered = experiment.models.flatMap((_, modelIndex) =>
      attemptsOf(experiment, results, { modelIndex, armIndex: 0 }).map(({ result }) => result),
    );
    const content = {
      command: repeatCommand(experiment, ordered),
      complete: ordered.length === experiment.models.length * experiment.items.length,
      summary,
      experiment,
      results: ordered,
    };
    const text = `${JSON.stringify(content, null, 1)}\n`;
    return [{ name: 'results.json', type: 'application/json', text }];
  },
};
