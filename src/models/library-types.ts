import type { ModelSpec } from './spec.ts';

export type ModelName = Pick<ModelSpec, 'id' | 'revision'>;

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
  /** The model that an adapter was merged into. */
  base: ModelName | null;
}

/** What `verifyModel` found. */
export interface Verdict {
  /** Files that are missing, or differ from what was installed. */
  damaged: string[];
  /** Files with no hash on record, as earlier versions left them. They are there, and no more is known. */
  unchecked: string[];
}

/** Hears how many bytes have been read or copied. */
export type ByteListener = (progress: { done: number; total: number }) => void;
