import { parseProbe, PROBE_FILE, probeItemParser } from '../src/lab/probes/format.ts';
import { markingOf, type FinishedProbeItem, type Probe } from '../src/lab/probes/probe.ts';
import { changedField, PlanDirectory } from './run-directory.ts';

const MUST_MATCH: [keyof Probe, string][] = [
  ['source', 'task, level or file'],
  ['protocol', 'protocol'],
  ['reflection', 'kind of reflection (--self)'],
  ['mode', 'mode'],
  ['marking', 'marking rule (--marking)'],
  ['triggers', 'list of triggers'],
  ['cleanControl', 'clean-chain control (--no-clean)'],
  ['seed', 'seed'],
  ['maxTokens', 'token limit'],
  ['models', 'model or precision'],
  ['critic', 'critic'],
];

/** A probe folder on disk. */
export class ProbeDirectory extends PlanDirectory<Probe, FinishedProbeItem> {
  constructor(path: string) {
    super(path, {
      planFile: PROBE_FILE,
      parsePlan: parseProbe,
      itemParser: probeItemParser,
      differenceOf: (saved, plan) => changedField(asRun(saved), asRun(plan), MUST_MATCH),
    });
  }
}

/** Training tokens change no result, so they can be given or corrected afterwards. */
function asRun(probe: Probe): Probe {
  return {
    ...probe,
    marking: markingOf(probe),
    models: probe.models.map(({ trainingTokens, ...model }) => model),
  };
}
