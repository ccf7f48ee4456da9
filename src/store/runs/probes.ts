import type { ClassFile } from '../../lab/probes/classroom/hand-in.ts';
import {
  CHAINS,
  type ChainName,
  type Continuation,
  type FinishedProbeItem,
  type Probe,
  type ProbeResult,
} from '../../lab/probes/probe.ts';
import { resultKey } from '../../lab/runs/run.ts';
import { db, type ResultKey } from '../database.ts';
import { RunStore } from './runs.ts';

class ProbeStore extends RunStore<Probe, ProbeResult> {
  /** Stores the user's own label for one continuation. Undefined removes it. */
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

  /**
   * A run folder has none of the user's labels, so they are carried over when it is imported again.
   */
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

export function loadClassFiles(): Promise<ClassFile[]> {
  return db.classFiles.toArray();
}

/** Saves the files in one transaction, and returns the duplicates that it left out. */
export function addClassFiles(files: ClassFile[]): Promise<ClassFile[]> {
  return db.transaction('rw', db.classFiles, async () => {
    const known = new Set(await db.classFiles.toCollection().primaryKeys());
    const repeats: ClassFile[] = [];
    for (const file of files) {
      if (known.has(file.id)) repeats.push(file);
      else known.add(await db.classFiles.add(file));
    }
    return repeats;
  });
}

export function removeClassFiles(files: Pick<ClassFile, 'id'>[]): Promise<void> {
  return db.classFiles.bulkDelete(files.map(({ id }) => id));
}
