import * as v from 'valibot';
import { count, TraceSchema } from '../../lab/runs/folder/trace-schema.ts';

export const CONVERSATION_FORMAT = 1;
export const CONVERSATION_KIND = 'second-thought-conversation';

const LAST_DATE = 8.64e15;

/** Milliseconds since 1970. */
export const moment = v.pipe(count, v.maxValue(LAST_DATE));
export const identifier = v.pipe(v.string(), v.nonEmpty());

// The entries are also those of the stored rows.

export const CONVERSATION_ENTRIES = {
  id: identifier,
  title: v.string(),
  createdAt: moment,
  updatedAt: moment,
  /** The open branch runs through this message. */
  throughId: v.nullable(identifier),
};

export const MESSAGE_ENTRIES = {
  id: identifier,
  parentId: v.nullable(identifier),
  role: v.picklist(['user', 'assistant']),
  text: v.string(),
  chosenId: v.nullable(v.string()),
  held: v.optional(v.boolean()),
  leftOut: v.optional(v.object({ messages: count, contextLength: count })),
  reveal: v.optional(v.object({ at: moment, thumb: v.nullable(v.picklist(['up', 'down'])) })),
};

export const RATING_ENTRIES = {
  stageId: v.string(),
  thumb: v.picklist(['up', 'down']),
  note: v.string(),
  ratedAt: moment,
};

export const ConversationSchema = v.object({
  ...CONVERSATION_ENTRIES,
  /** Of every branch, oldest first. */
  messages: v.array(
    v.object({
      ...MESSAGE_ENTRIES,
      trace: v.nullable(TraceSchema),
      ratings: v.array(v.object(RATING_ENTRIES)),
    }),
  ),
});

/** One conversation with all that belongs to it. */
export type WholeConversation = v.InferOutput<typeof ConversationSchema>;
export type WholeMessage = WholeConversation['messages'][number];
