import { ModelPool } from '../../models/pool.ts';
import type { ModelSpec } from '../../models/spec.ts';

/** The one pool of this page. Hold a model for as long as you use it. */
export const pool = new ModelPool();

const holds = new Set<ModelSpec[]>();

/** Keeps these models in memory until the function that this returns is called. */
export function hold(...specs: ModelSpec[]): () => void {
  holds.add(specs);
  return () => {
    holds.delete(specs);
    pool.keepOnly([...holds].flat());
  };
}
