import { SvelteMap } from 'svelte/reactivity';
import type { Trace } from '../../reflection/trace.ts';
import type { Run } from './run.svelte.ts';

/** The reply that each conversation is waiting for or writing, by conversation id. */
export const runs = new SvelteMap<string, Run>();

/** Replies that the store refused, by id. They stay readable until the page closes. */
export const unsavedTraces = new SvelteMap<string, Trace>();

/** Reactive. The pool holds back `background` requests while this is true. */
export function chatIsGenerating(): boolean {
  return [...runs.values()].some(({ trace }) => trace !== null);
}

// Kept for the tab, so that half a message survives a reload, an update and a look at another chat.
const keyOf = (conversationId: string | null): string => `unsent:${conversationId ?? 'new'}`;

export function readUnsent(conversationId: string | null): string {
  return sessionStorage.getItem(keyOf(conversationId)) ?? '';
}

export function keepUnsent(conversationId: string | null, text: string): void {
  sessionStorage.removeItem(keyOf(conversationId));
  try {
    if (text) sessionStorage.setItem(keyOf(conversationId), text);
  } catch {
    // Megabytes of pasted text do not fit there, but they are still in the field.
  }
}
