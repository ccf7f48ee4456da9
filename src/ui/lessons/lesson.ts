import type { HandRun } from '../probes/hand/run.ts';
import type { Recording } from '../recorded/index.ts';
import type { ProbeRecordings } from '../recorded/probe-format.ts';

/** The recordings from which lessons take their numbers and quotations. */
export interface Material extends ProbeRecordings {
  replies: Record<'repaired' | 'doubted' | 'sure', Recording>;
}

export type Exhibit = { reply: Recording; showsGate?: boolean } | { run: HandRun };

export interface Step {
  title: string;
  paragraphs: string[];
  /** Something to do in the exhibit. */
  task: string;
  exhibit: Exhibit;
}

export interface Lesson {
  summary: string;
  steps: Step[];
  question: string;
  answer: string;
  /** What "Try it yourself" opens on the live screen, and what to do there. */
  live: Exhibit;
  suggestion: string;
  /** How its examples were picked. */
  provenance: string;
}
