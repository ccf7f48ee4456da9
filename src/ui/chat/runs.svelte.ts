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
