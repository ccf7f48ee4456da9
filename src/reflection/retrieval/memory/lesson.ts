/** The person's note under a thumb down, their own entry, a failed check, or an experiment's target. */
export const LESSON_CAUSES = ['note', 'person', 'check', 'oracle'] as const;

/** What to bear in mind when a question comes back. */
export interface Lesson {
  question: string;
  text: string;
  cause: (typeof LESSON_CAUSES)[number];
}

export interface Recalled extends Lesson {
  /** Of the stored lesson, which may since have been changed or deleted. */
  id: string;
  /** The cosine of the two questions' embeddings; 1 for the same words. */
  similarity: number;
}

/** What memory gave one reply. */
export interface Recall {
  recalled: Recalled[];
  /** Why only a question in the very same words could be found. */
  obstacle?: string;
}

export interface MemoryUse extends Recall {
  /** Written during this reply. It is for the caller to keep them. */
  learned?: Lesson[];
}

/** Three lessons of this length leave a small model room to answer. */
export const LONGEST_LESSON = 1000;
