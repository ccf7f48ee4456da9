// What this tab knows about its chats beyond the database. The first screen loads this file, so it
// leaves the code that writes replies to actions.ts.
import { SvelteMap } from 'svelte/reactivity';
import type { Trace } from '../../reflection/trace.ts';
import type { PendingReply } from './pending-reply.svelte.ts';

/** The reply that each conversation is waiting for or writing, by conversation id. */
export const pendingReplies = new SvelteMap<string, PendingReply>();

/** Replies that the database refused, by id. They stay readable until the page closes. */
export const unsavedTraces = new SvelteMap<string, Trace>();

/** Whether any reply is streaming. Background work waits while this is true. It is reactive. */
export function chatIsGenerating(): boolean {
  return [...pendingReplies.values()].some(({ trace }) => trace !== null);
}

// Unsent text is in session storage, so that it survives a reload and a visit to another chat.
const keyOf = (conversationId: string | null): string => `unsent:${conversationId ?? 'new'}`;

export function readUnsent(conversationId: string | null): string {
  return sessionStorage.getItem(keyOf(conversationId)) ?? '';
}

export function keepUnsent(conversationId: string | null, text: string): void {
  sessionStorage.removeItem(keyOf(conversationId));
  try {
    if (text) sessionStorage.setItem(keyOf(conversationId), text);
  } catch {
    // Megabytes of pasted text exceed the quota, but they are still in the field.
  }
}
