// The recordings are large, so each is a chunk of its own. `npm run record` makes them.
import { readRecordings, type ProbeRecordings, type Recording } from './recordings.ts';

export async function loadRecordings(): Promise<Recording[]> {
  const { default: text } = await import('./traces.recorded.json?raw');
  return JSON.parse(text);
}

export async function loadProbeRecordings(): Promise<ProbeRecordings> {
  const { default: text } = await import('./probes.recorded.json?raw');
  return readRecordings(text);
}
