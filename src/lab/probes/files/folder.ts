import { PROBE_FORMAT, type FinishedProbeItem, type Probe } from '../probe.ts';
import { parsePlan, parserOfItems, type ItemParser } from '../../runs/folder/run-folder.ts';
import { FinishedProbeItemSchema, ProbeSchema } from './schema.ts';

/** A probe folder is laid out as a run folder is, with this file as its plan. */
export const PROBE_FILE = 'probe.json';

export function parseProbe(text: string): Probe {
  return parsePlan(text, PROBE_FILE, 'probe', PROBE_FORMAT, ProbeSchema);
}

/** Returns a reader of this probe's item files. */
export function probeItemParser(probe: Probe): ItemParser<FinishedProbeItem> {
  return parserOfItems(probe, 'probe', FinishedProbeItemSchema, ({ result, traces }) =>
    [result.wrong, result.clean].every(
      (chain) =>
        !chain ||
        (traces.some(({ id }) => id === chain.traceId) &&
          (chain.continuations ?? probe.triggers).length === probe.triggers.length),
    ),
  );
}
