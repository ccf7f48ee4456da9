import { readUploads, type UploadSource } from '../runs/uploads.ts';
import type { HubPart } from '../tasks/files/hub-layout.ts';
import { listDataSet, type Hub } from '../tasks/files/hub.ts';
import { readProblems, type ProblemsRead } from './files/read.ts';
import type { RowOptions } from './files/rows.ts';
import { planProbe, type ProbeRequest, type Problems } from './plan.ts';
import type { Probe } from './probe.ts';
import type { Problem, ProtocolId } from './problem.ts';

/** What the form shows of a file. The problems themselves stay in the worker. */
export interface Reading extends Omit<ProblemsRead, 'set'> {
  protocol: ProtocolId;
  count: number;
  /** The number of problems with a wrong chain. The example is one of them, if there are any. */
  planted: number;
  example: Problem | null;
}

interface Planner {
  listParts(dataSet: string): Promise<HubPart[]>;
  read(origin: UploadSource, options: RowOptions): Promise<Reading>;
  /** Without `problems`, it takes those that were read last. */
  plan(request: Omit<ProbeRequest, 'problems'>, problems?: Problems): Promise<Probe>;
}

/** Reads files and plans probes for the set-up form, off the page's thread. */
export function createPlanner(hub: Hub): Planner {
  let latest: { origin: UploadSource; options: RowOptions; read: Promise<ProblemsRead> };

  async function load(origin: UploadSource, options: RowOptions): Promise<ProblemsRead> {
    if ('files' in origin) return readProblems(await readUploads(origin.files), options);
    const { dataSet, ...part } = origin;
    return readProblems({ reference: dataSet, hub }, { ...options, ...part });
  }

  return {
    listParts: (dataSet) => listDataSet(dataSet, hub),

    async read(origin, options) {
      latest = { origin, options, read: load(origin, options) };
      const { set, skipped, notes } = await latest.read;
      const { protocol, problems } = set;
      const planted = problems.filter(({ wrongChains }) => wrongChains.length > 0);
      const example = planted.at(0) ?? problems.at(0) ?? null;
      return { protocol, count: problems.length, planted: planted.length, example, skipped, notes };
    },

    async plan(request, problems) {
      if (problems) return planProbe({ ...request, problems });
      const { origin, options, read } = latest;
      const { seed } = request;
      // Chains that were made by rule depend on the seed.
      const { set } = await (seed === options.seed ? read : load(origin, { ...options, seed }));
      return planProbe({ ...request, problems: set });
    },
  };
}
