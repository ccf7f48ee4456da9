import * as v from 'valibot';
import { badInput } from '../../engine/fault.ts';
import { count, TraceSchema } from '../../lab/runs/trace-schema.ts';
import { decodeText } from '../../reflection/text/decode.ts';
import { closeInterrupted, type Trace } from '../../reflection/trace.ts';
import { db, type ChatMessage } from '../database.ts';
import { loadTrace, saveTrace } from '../traces.ts';
import { loadConversation } from './conversations.ts';
import { blindedAmong, reveal } from './ratings.ts';

export interface TreeNode {
  id: string;
  parentId: string | null;
}

/** Finds a duplicate id or a cycle. Either would make a walk of the tree go on for ever. */
export function findTreeFault<Node extends TreeNode>(
  nodes: readonly Node[],
): { node: Node; fault: string } | null {
  const byId = new Map<string | null, Node>();
  for (const node of nodes) {
    if (byId.has(node.id)) return { node, fault: 'has the id of another' };
    byId.set(node.id, node);
  }
  const reachedFrom = new Map<Node, Node>();
  for (const start of nodes) {
    let node: Node | undefined = start;
    for (; node && !reachedFrom.has(node); node = byId.get(node.parentId)) {
      reachedFrom.set(node, start);
    }
    if (node && reachedFrom.get(node) === start) return { node, fault: 'is its own ancestor' };
  }
  return null;
}

const CONVERSATION_FORMAT = 1;
const CONVERSATION_KIND = 'second-thought-conversation';

const LAST_DATE = 8.64e15;

/** Milliseconds since 1970. */
export const timestamp = v.pipe(count, v.maxValue(LAST_DATE));
export const identifier = v.pipe(v.string(), v.nonEmpty());

// Backups validate the stored rows with these same entries.

export const CONVERSATION_ENTRIES = {
  id: identifier,
  title: v.string(),
  createdAt: timestamp,
  updatedAt: timestamp,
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
  reveal: v.optional(v.object({ at: timestamp, thumb: v.nullable(v.picklist(['up', 'down'])) })),
};

export const RATING_ENTRIES = {
  stageId: v.string(),
  thumb: v.picklist(['up', 'down']),
  note: v.string(),
  ratedAt: timestamp,
};

const ConversationSchema = v.object({
  ...CONVERSATION_ENTRIES,
  /** The messages of every branch, oldest first. */
  messages: v.array(
    v.object({
      ...MESSAGE_ENTRIES,
      trace: v.nullable(TraceSchema),
      ratings: v.array(v.object(RATING_ENTRIES)),
    }),
  ),
});

/** One conversation with its traces and ratings. */
export type ExportedConversation = v.InferOutput<typeof ConversationSchema>;
export type ExportedMessage = ExportedConversation['messages'][number];

export const CONVERSATION_LIMITS = { bytes: 250e6, messages: 20_000, stages: 5000 };

const EXPORT_AGAIN = 'Export the chat again.';
const USE_A_BACKUP = 'Move so large a chat with a backup.';

/** Refuses to write a file that could not be read back. */
export function writeConversation(conversation: ExportedConversation): Blob {
  const { messages, ...fields } = conversation;
  checkCounts('This chat', conversation);
  // Each message is a part of its own, so that no one string has to hold them all.
  const head = JSON.stringify({ kind: CONVERSATION_KIND, format: CONVERSATION_FORMAT, ...fields });
  const lines = messages.map((message, at) => `${at ? ',' : ''}\n${JSON.stringify(message)}`);
  const json = new Blob([head.slice(0, -1), ',"messages":[', ...lines, '\n]}\n'], {
    type: 'application/json',
  });
  checkSize('This chat', json.size);
  return json;
}

export async function readConversation(file: File): Promise<ExportedConversation> {
  const { name } = file;
  checkSize(name, file.size);
  const text = await decodeText(name, new Uint8Array(await file.arrayBuffer()));
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  if (!json.success && text.includes(CONVERSATION_KIND)) {
    throw badInput(`${name} is cut off, or is no longer JSON. ${EXPORT_AGAIN}`);
  }
  if (!v.is(v.object({ kind: v.literal(CONVERSATION_KIND), format: v.unknown() }), json.output)) {
    throw badInput(
      `${name} is not an exported chat. Choose a file that “Export chat” saved as JSON.`,
    );
  }
  const { format } = json.output;
  if (typeof format === 'number' && format > CONVERSATION_FORMAT) {
    throw badInput(`${name} was made by a newer Second Thought. Update the app to import it.`);
  }

  const damaged = (cause: string): never => {
    throw badInput(`${name} is damaged: ${cause}. ${EXPORT_AGAIN}`);
  };
  if (format !== CONVERSATION_FORMAT) damaged('a wrong or missing value at format');
  const parsed = v.safeParse(ConversationSchema, json.output, { abortEarly: true });
  if (!parsed.success)
    return damaged(`a wrong or missing value at ${v.getDotPath(parsed.issues[0])}`);
  checkCounts(name, parsed.output);
  const fault = faultInTree(parsed.output);
  return fault ? damaged(fault) : parsed.output;
}

function checkSize(name: string, size: number): void {
  const { bytes } = CONVERSATION_LIMITS;
  if (size > bytes)
    throw badInput(`${name} is over the limit of ${bytes / 1e6} MB. ${USE_A_BACKUP}`);
}

function checkCounts(name: string, { messages }: ExportedConversation): void {
  const check = (count: number, limit: number, what: string): void => {
    if (count <= limit) return;
    throw badInput(`${name} has over ${limit.toLocaleString('en')} ${what}. ${USE_A_BACKUP}`);
  };
  check(messages.length, CONVERSATION_LIMITS.messages, 'messages');
  for (const { trace } of messages) {
    check(trace?.stages.length ?? 0, CONVERSATION_LIMITS.stages, 'stages in one reply');
  }
}

function faultInTree({ messages, throughId }: ExportedConversation): string | null {
  if (messages.length === 0) return 'it has no messages';
  const found = findTreeFault(messages);
  if (found) return `message ${messages.indexOf(found.node) + 1} ${found.fault}`;
  const places = new Map(messages.map(({ id }, at) => [id, at]));
  for (const [at, message] of messages.entries()) {
    const parentAt = message.parentId === null ? -1 : places.get(message.parentId);
    if (parentAt === undefined) return `the parent of message ${at + 1} is missing`;
    if (parentAt > at) return `message ${at + 1} comes before its parent`;
    const fault = faultInMessage(message, messages[parentAt]);
    if (fault) return `message ${at + 1} ${fault}`;
  }
  return throughId === null || places.has(throughId) ? null : 'its open branch is missing';
}

function faultInMessage(
  { id, role, trace, ratings }: ExportedMessage,
  parent: ExportedMessage | undefined,
): string | null {
  if (role === 'user')
    return trace || ratings.length ? 'is no reply, but has the parts of one' : null;
  if (parent?.role !== 'user') return 'is a reply to no question';
  if (new Set(ratings.map(({ stageId }) => stageId)).size < ratings.length) {
    return 'has two ratings of one version';
  }
  if (trace && trace.id !== id) return 'has the trace of another';
  return trace && faultInTrace(trace);
}

function faultInTrace({ stages, answerId }: Trace): string | null {
  const found = findTreeFault(stages);
  if (found) return `has a stage that ${found.fault}`;
  const known = new Set([null, ...stages.map(({ id }) => id)]);
  const named = [answerId, ...stages.map(({ parentId }) => parentId)];
  return named.every((id) => known.has(id)) ? null : 'lacks one of its stages';
}

// An id goes into the page's address, and must not look like that of a run's trace.
const PLAIN_ID = /^[\w-]{1,64}$/;

/** The ids of a conversation's blind replies whose arm the user does not know yet. */
export async function blindedIn(id: string): Promise<string[]> {
  const ids = await db.messages.where('conversationId').equals(id).primaryKeys();
  return [...(await blindedAmong(ids))];
}

/** A trace gives away the arm of a blind reply, so no thumb after an export counts as blind. */
export async function exportConversation(id: string): Promise<ExportedConversation> {
  await reveal(await blindedIn(id));
  return loadForExport(id);
}

/** A reply that is still streaming is exported as far as it has got. */
export async function loadForExport(id: string): Promise<ExportedConversation> {
  const content = await loadConversation(id);
  if (!content) throw badInput('This chat has been deleted.');
  const { length, leftIds, ...conversation } = content.conversation;
  const ordered = content.messages.toSorted((a, b) => a.sequence - b.sequence);
  return { ...conversation, messages: await Promise.all(ordered.map(withDetails)) };
}

/** Adds a conversation in one transaction, and resolves with its id. */
export function importConversation(given: ExportedConversation): Promise<string> {
  const tables = [db.conversations, db.messages, db.traces, db.stages, db.ratings];
  return db.transaction('rw', tables, async () => {
    const { messages, ...conversation } = (await canKeepIds(given)) ? given : withNewIds(given);
    const title = conversation.title.trim() ? conversation.title : 'Imported chat';
    await db.conversations.add({ ...conversation, title, length: messages.length });
    for (const [sequence, { trace, ratings, ...message }] of messages.entries()) {
      await db.messages.add({ ...message, conversationId: conversation.id, sequence });
      await db.ratings.bulkPut(ratings.map((rating) => ({ ...rating, traceId: message.id })));
      if (trace) await saveTrace(closeInterrupted(trace));
    }
    return conversation.id;
  });
}

async function withDetails({
  conversationId,
  sequence,
  ...message
}: ChatMessage): Promise<ExportedMessage> {
  if (message.role === 'user') return { ...message, trace: null, ratings: [] };
  const ratings = await db.ratings.where('traceId').equals(message.id).toArray();
  return {
    ...message,
    trace: await loadTrace(message.id),
    ratings: ratings.map(({ traceId, ...rating }) => rating),
  };
}

async function canKeepIds({ id, messages }: ExportedConversation): Promise<boolean> {
  const ids = messages.map((message) => message.id);
  const taken = [
    await db.conversations.get(id),
    ...(await db.messages.bulkGet(ids)),
    ...(await db.traces.bulkGet(ids)),
  ];
  return !taken.some(Boolean) && [id, ...ids].every((each) => PLAIN_ID.test(each));
}

function withNewIds(conversation: ExportedConversation): ExportedConversation {
  const fresh = new Map(conversation.messages.map(({ id }) => [id, crypto.randomUUID()]));
  const renamed = (id: string): string => fresh.get(id) ?? id;
  return {
    ...conversation,
    id: crypto.randomUUID(),
    throughId: conversation.throughId && renamed(conversation.throughId),
    messages: conversation.messages.map(({ id, parentId, trace, ...message }) => ({
      ...message,
      id: renamed(id),
      parentId: parentId && renamed(parentId),
      trace: trace && {
        ...trace,
        id: renamed(id),
        promptId: renamed(trace.promptId),
        stages: trace.stages.map((stage) => ({ ...stage, promptId: renamed(stage.promptId) })),
      },
    })),
  };
}
