import type { Manifest } from '../../files/manifest.ts';
import type { Precision } from '../../model.ts';
import type { ModelName, ModelSpec } from '../../spec.ts';

/** A model that takes up room in this browser. */
export interface StoredModel {
  /** Loads it through the pool. Where the precision is fixed, either device reads the same files. */
  spec: ModelSpec;
  name: string;
  /** What it takes up now. */
  bytes: number;
  /** A model is `damaged` if a file is missing, has the wrong size, or failed its last check. */
  state: 'ready' | 'incomplete' | 'damaged';
  /** How far the download of an incomplete model got, in bytes; null where that is not known. */
  download: { done: number; total: number } | null;
  /** Whether every download matched a hash from the hub. Never so for a folder. */
  hashesChecked: boolean;
  /** Each is null where it is not known until the model has been installed. */
  route: Manifest['route'] | null;
  precision: Precision | null;
  /** The model that an adapter goes on. */
  base: ModelName | null;
}
