import type { Continuation, Probe, ProbeResult } from '../probe.ts';
import { handInFile, parseHandIn } from '../classroom/hand-in.ts';

interface Run {
  probe: Probe;
  results: ProbeResult[];
}

/** What the teacher reads from this student's file. Each name has a run of its own, unless told. */
export function handedIn(
  student: string,
  { probe, results }: Run,
  { run = student, savedAt = 1 } = {},
) {
  const { text } = handInFile({ student, savedAt, probe: { ...probe, id: run }, results });
  return parseHandIn(`${run}.json`, text);
}

/** The run with other values in its first item's continuation after one trigger. */
export function altered(run: Run, trigger: number, changes: Partial<Continuation>): Run {
  const results = structuredClone(run.results);
  Object.assign(results[0].wrong!.continuations![trigger], changes);
  return { probe: run.probe, results };
}
