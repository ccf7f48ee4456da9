// The recorded replies and probe runs that a user can explore before any model is downloaded.
import type { Token } from '../../engine/model.ts';
import type { PlaygroundRun } from '../../lab/probes/playground/run.ts';
import type { Trace } from '../../reflection/trace.ts';
import { packTokens, unpackTokens } from '../../store/token-packing.ts';

/** A test checks the hints of the first three on SmolLM2-135M-Instruct. */
export const EXAMPLE_PROMPTS = [
  {
    prompt: 'A ticket costs $37. How much do 46 tickets cost?',
    hint: 'Watch code catch a wrong sum',
  },
  {
    prompt: 'How tall is the tallest building in Oslo?',
    hint: 'See it doubt a number',
  },
  { prompt: 'What is the capital of France?', hint: 'Sure of itself, so no time is spent' },
  { prompt: 'Write a Python function that reverses a string.', hint: 'Code, ready to copy' },
];

export interface Recording {
  title: string;
  question: string;
  trace: Trace;
}

export type ExampleId =
  'noticed' | 'missed' | 'wait' | 'stuck' | 'explicit' | 'implicit' | 'talk' | 'spoiled';

export interface ProbeRecordings {
  /** For each thing that a lesson shows, the first run of the search that showed it. */
  runs: Record<ExampleId, PlaygroundRun>;
  /** Counts of the wrong chains searched, by how they ended with no trigger and after “Wait,”. */
  wrong: {
    tried: number;
    rightUnprompted: number;
    rightAfterWait: number;
    cutOffAfterWait: number;
  };
  /** Right chains that ended right with no trigger, and how many of those “Wait,” made wrong. */
  clean: { right: number; spoiled: number };
}

const isTokens = (key: string): boolean => key === 'lead' || key === 'tokens';

/** Writes JSON with packed tokens, which would otherwise be five times the size of the rest. */
export function writeRecordings(recordings: ProbeRecordings): string {
  return JSON.stringify(recordings, (key, value) =>
    isTokens(key) ? btoa(String.fromCharCode(...packTokens(value as Token[]))) : value,
  );
}

export function readRecordings(text: string): ProbeRecordings {
  return JSON.parse(text, (key, value) =>
    isTokens(key)
      ? unpackTokens(Uint8Array.from(atob(value), (byte) => byte.charCodeAt(0)))
      : value,
  );
}
