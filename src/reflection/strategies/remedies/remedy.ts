import type { Finding, Stage } from '../../trace.ts';

/** Where reflection has got to. */
export interface Standing {
  /** The best answer so far. */
  version: Stage;
  /** The stage for whatever comes next to hang from. */
  parent: Stage;
}

export interface Fixing extends Standing {
  fixed: Finding[];
  /** A version that keeps the rules but not all of the content, for the person to choose. */
  offered?: Stage;
}

/** What a second opinion made of the answer. */
export interface Opinion extends Standing {
  verdict: 'confirmed' | 'overruled' | 'undecided';
  /** In plain words. */
  ending: string;
}
