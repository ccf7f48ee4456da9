import * as v from 'valibot';
import { moment } from './chat/schema.ts';
import { LessonSchema } from '../lab/runs/folder/memory-schema.ts';

const EMBEDDING_BYTES = 384 * Float32Array.BYTES_PER_ELEMENT;

export const MemoryRow = v.object({
  ...LessonSchema.entries,
  id: v.string(),
  createdAt: moment,
  isOn: v.boolean(),
  traceId: v.optional(v.string()),
  embedding: v.optional(
    v.pipe(
      v.instance(Uint8Array),
      v.check(({ length }) => length === EMBEDDING_BYTES),
    ),
  ),
});
