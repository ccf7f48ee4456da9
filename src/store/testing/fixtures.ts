import 'fake-indexeddb/auto';
import { beforeEach, vi } from 'vitest';
import type { Token } from '../../engine/model.ts';
import * as madeUp from '../../reflection/testing/made-up.ts';
import type { Stage, Trace } from '../../reflection/trace.ts';
import { db } from '../database.ts';

/** An empty database for each test, and as much of Web Locks as the store uses: Node has none. */
export function useEmptyStore() {
  beforeEach(async () => {
    await Promise.all(db.tables.map((table) => table.clear()));
    const held = new Set<string>();
    async function request(name: string, ...rest: unknown[]) {
      const work = rest.at(-1) as (lock: object | null) => Promise<unknown>;
      if (rest.length > 1) return work(held.has(name) ? null : {});
      held.add(name);
      return work({}).finally(() => held.delete(name));
    }
    vi.stubGlobal('navigator', { locks: { request } });
  });
}

export function tokensOf(...texts: string[]): Token[] {
  return texts.map((text, id) => {
    const choice = { id, text, logprob: -0.25 };
    return { ...choice, entropyBits: 1.5, alternatives: [choice] };
  });
}

export function stageOf(id: string, text: string, fields: Partial<Stage> = {}): Stage {
  const tokens = tokensOf(...text.split(/(?= )/));
  return madeUp.stageOf('draft', [], { id, model: null, input: 'input', text, tokens, ...fields });
}

export function traceOf(id: string, stages: Stage[], fields: Partial<Trace> = {}): Trace {
  return madeUp.traceOf(stages, { id, ...fields });
}
