import type { Experiment, ItemResult } from '../experiment.ts';
import type { ArmSummary, Summary } from '../summary.ts';

export interface ExportFile {
  /** Safe on any file system, and unique within its export. */
  name: string;
  /** The media type. */
  type: string;
  text: string;
}

export interface ExportFormat<Plan = Experiment, Result = ItemResult, Figures = Summary> {
  id: string;
  label: string;
  files(plan: Plan, results: Result[], summary: Figures): ExportFile[];
}

const MOST_NAME_CHARACTERS = 60;

export function slug(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? ['run'];
  return words.join('-').slice(0, MOST_NAME_CHARACTERS);
}

/** Numbered, because two labels can have one slug. */
export function armSlug(arm: ArmSummary, { arms }: Summary): string {
  return `${arms.indexOf(arm) + 1}-${slug(arm.label)}`;
}
