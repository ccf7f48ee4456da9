import * as v from 'valibot';
import type { Sources } from './passage.ts';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const SPAN_ENTRIES = { start: count, end: count };

const BLOCK_ENTRIES = {
  text: v.string(),
  page: v.optional(count),
  pageLabel: v.optional(v.string()),
  line: v.optional(count),
  paragraph: v.optional(count),
  row: v.optional(count),
  heading: v.optional(v.string()),
};

/** What a trace keeps of its sources. */
export const SourcesSchema: v.GenericSchema<unknown, Sources> = v.pipe(
  v.object({
    passages: v.array(
      v.object({
        ...BLOCK_ENTRIES,
        file: v.string(),
        work: v.optional(v.string()),
        licence: v.optional(v.string()),
      }),
    ),
    given: v.optional(count),
    parts: v.optional(count),
    searched: count,
    byMeaning: v.boolean(),
    citations: v.optional(
      v.array(
        v.object({
          ...SPAN_ENTRIES,
          stageId: v.string(),
          passage: count,
          quote: v.object(SPAN_ENTRIES),
        }),
      ),
    ),
    unfounded: v.optional(v.boolean()),
  }),
  v.check(({ passages, citations = [] }) =>
    citations.every(({ passage }) => passage < passages.length),
  ),
);

/** An attached file as it is stored. */
export const SourceRowSchema = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  conversationId: v.string(),
  addedAt: count,
  name: v.string(),
  pages: v.optional(count),
  warning: v.optional(v.string()),
  passages: v.array(v.object(BLOCK_ENTRIES)),
  vectors: v.optional(v.instance(Uint8Array)),
});
