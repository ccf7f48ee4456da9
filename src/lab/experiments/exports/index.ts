import { csvExport } from './csv.ts';
import type { ExportFormat } from './export.ts';
import { jsonExport } from './json.ts';
import { lmEvalExport } from './lm-eval.ts';
import { reportExport } from './report/index.ts';
import { svgExport } from './svg.ts';

export const EXPORTS: readonly ExportFormat[] = [
  reportExport,
  csvExport,
  jsonExport,
  lmEvalExport,
  svgExport,
];
