import type { Probe, ProbeResult } from '../../lab/probes/probe.ts';
import { shortModelLabels } from '../../lab/probes/summary.ts';
import { createPythonSandbox } from '../../reflection/tools/python-sandbox.ts';
import { loadFindings, type Findings } from '../../store/runs/probe-findings.ts';
import { probeStore } from '../../store/runs/probes.ts';
import type { RunKind } from '../runs/kind.ts';

export const kind: RunKind<Probe, ProbeResult, Findings> = {
  screen: 'probes',
  command: 'probe',
  armNoun: 'trigger',
  store: probeStore,
  // The catalogue's names would not tell a base model from its instruct version.
  nameModel: (model) => shortModelLabels([model])[0],
  loadSnapshot: loadFindings,

  async run(probe, request) {
    const { runProbe } = await import('../../lab/probes/runner.ts');
    const python = createPythonSandbox();
    return runProbe({ ...request, probe, python }).finally(() => python.close());
  },

  loadFolderFormat: async () => (await import('../../lab/probes/format.ts')).PROBE_FOLDER,
};
