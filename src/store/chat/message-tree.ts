import type { ChatMessage } from '../database.ts';

/** A message on the open branch, among the messages that could stand in its place. */
export interface Turn {
  message: ChatMessage;
  /** The message and its alternatives, oldest first. */
  siblings: ChatMessage[];
}

/** The branch that runs through `throughId` and on to the newest message below it. */
export function branchThrough(messages: readonly ChatMessage[], throughId: string | null): Turn[] {
  const ordered = messages.toSorted((a, b) => a.sequence - b.sequence);
  const byId = new Map(ordered.map((message) => [message.id, message]));
  const children = new Map<string | null, ChatMessage[]>();
  const below = new Set([byId.get(throughId ?? '')?.id ?? null]);
  let tip = byId.get(throughId ?? '');
  for (const message of ordered) {
    if (!children.has(message.parentId)) children.set(message.parentId, []);
    children.get(message.parentId)!.push(message);
    if (!below.has(message.parentId)) continue;
    below.add(message.id);
    tip = message;
  }

  const turns: Turn[] = [];
  for (let message = tip; message; message = byId.get(message.parentId ?? '')) {
    turns.push({ message, siblings: children.get(message.parentId)! });
  }
  return turns.reverse();
}

/** The last of `ids` that is this message, or lies below it. */
export function lastAtOrBelow(
  messages: readonly ChatMessage[],
  messageId: string,
  ids: string[],
): string | undefined {
  const below = new Set<string | null>([messageId]);
  for (const { id, parentId } of messages.toSorted((a, b) => a.sequence - b.sequence)) {
    if (below.has(parentId)) below.add(id);
  }
  return ids.findLast((id) => below.has(id));
}

/** The turns down to this message, or all of them where it is on another branch. */
export function turnsUpTo(turns: Turn[], messageId: string): Turn[] {
  const index = turns.findIndex(({ message }) => message.id === messageId);
  return index < 0 ? turns : turns.slice(0, index + 1);
}
