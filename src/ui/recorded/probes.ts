import { readRecordings, type ProbeRecordings } from './probe-format.ts';

/** Real runs, which `npm run record` makes. */
export async function loadProbeRecordings(): Promise<ProbeRecordings> {
  const { default: text } = await import('./probes.recorded.json?raw');
  return readRecordings(text);
}
