import * as v from 'valibot';
import { LESSON_CAUSES } from '../../../reflection/retrieval/memory.ts';

export const LessonSchema = v.object({
  question: v.string(),
  text: v.string(),
  cause: v.picklist(LESSON_CAUSES),
});

export const MemoryUseSchema = v.object({
  recalled: v.array(v.object({ ...LessonSchema.entries, id: v.string(), similarity: v.number() })),
  obstacle: v.optional(v.string()),
  learned: v.optional(v.array(LessonSchema)),
});
