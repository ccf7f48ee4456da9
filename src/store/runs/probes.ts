import {
  CHAINS,
  type ChainName,
  type Continuation,
  type FinishedProbeItem,
  type Probe,
  type ProbeResult,
} from '../../lab/probes/probe.ts';
import { resultKey } from '../../lab/runs/run.ts';
import type { ResultKey } from '../database.ts';
import { RunStore } from './runs.ts';

class ProbeStore extends RunStore<Probe, ProbeResult> {
  /** Stores the person's own label for one continuation. Undefined takes it back. */
  overrule(
    key: ResultKey,
    chain: ChainName,
    trigger: number,
    explicit: boolean | undefined,
  ): Promise<void> {
    return this.editResult(key, (result) => {
      const continuation = result[chain]!.continuations![trigger];
      if (explicit === undefined) delete continuation.overruled;
      else continuation.overruled = explicit;
    });
  }

  /** A folder knows nothing of the labels that were given here, so they outlast its opening again. */
  override importRun(probe: Probe, items: (() => Promise<FinishedProbeItem>)[]): Promise<void> {
    return this.writing(async () => {
      const saved = await this.loadResults(probe.id);
      const earlier = new Map(saved.map((result) => [resultKey(result), continuationsOf(result)]));
      const relabelled = (item: FinishedProbeItem): FinishedProbeItem => {
        const before = earlier.get(resultKey(item.result));
        for (const [at, continuation] of continuationsOf(item.result).entries()) {
          const { text, overruled } = before?.[at] ?? {};
          if (text === continuation.text && overruled !== undefined) {
            continuation.overruled = overruled;
          }
        }
        return item;
      };
      await super.importRun(
        probe,
        items.map((read) => () => read().then(relabelled)),
      );
    });
  }
}

export const probeStore = new ProbeStore({
  noun: 'probe',
  tables: { rows: 'probes', plans: 'probePlans', results: 'probeResults' },
  owner: 'probeId',
  countArms: ({ triggers }) => triggers.length,
});

function continuationsOf(result: ProbeResult): Continuation[] {
  return CHAINS.flatMap((chain) => result[chain]?.continuations ?? []);
}
