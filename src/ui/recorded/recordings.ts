import type { Token } from '../../engine/model.ts';
import type { PlaygroundRun } from '../../lab/probes/playground/run.ts';
import type { Trace } from '../../reflection/trace.ts';
import { packTokens, unpackTokens } from '../../store/token-packing.ts';

/** A test holds the first three to their hints on SmolLM2-135M-Instruct. */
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
  /** What they were picked from: wrong chains, and how they ended with no trigger and after “Wait,”. */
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

/** JSON with the tokens packed, which would otherwise be five times all the rest. */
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
