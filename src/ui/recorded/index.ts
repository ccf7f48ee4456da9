import type { Trace } from '../../reflection/trace.ts';

export { EXAMPLE_PROMPTS } from './examples.ts';

export interface Recording {
  title: string;
  question: string;
  trace: Trace;
}

/** Real traces, which `npm run record` makes. */
export async function loadRecordings(): Promise<Recording[]> {
  const { default: text } = await import('./traces.recorded.json?raw');
  return JSON.parse(text);
}
