import type { RunPlan } from '../../../store/runs/runs.ts';
import type { RunKind } from './kind.ts';
import { LiveWork } from './live-work.svelte.ts';

/** An experiment or probe that this tab is running. */
export class LiveRun extends LiveWork {
  readonly kind: RunKind;

  constructor(kind: RunKind) {
    super();
    this.kind = kind;
  }

  /** Resolves with whether it is finished. */
  perform(plan: RunPlan): Promise<boolean> {
    const { kind } = this;
    return this.takeTurn(async (turn) =>
      kind.run(plan, {
        ...turn,
        finished: await kind.store.loadResults(plan.id),
        save: (item) => kind.store.saveItem(plan.id, item),
      }),
    );
  }
}
