<script lang="ts">
  import { tick } from 'svelte';
  import { turnsUpTo, type Turn } from '../../store/chat/message-tree.ts';
  import { paceWhile } from '../components/markdown/pace.ts';
  import { slotsInUse } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import { counted } from '../components/trace/captions.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { answer } from './actions.ts';
  import AssistantTurn from './AssistantTurn.svelte';
  import type { Run } from './run.svelte.ts';
  import Scroller from './Scroller.svelte';
  import { STRIDE, WINDOW, windowStart } from './turn-window.ts';
  import UserTurn from './UserTurn.svelte';

  let { turns, run }: { turns: Turn[]; run: Run | undefined } = $props();

  // A reply that has not begun takes the place of whatever follows its question.
  const awaited = $derived(
    run !== undefined &&
      !run.trace &&
      turns.every(({ message }) => message.id !== run.replyId) &&
      turns.some(({ message }) => message.id === run.question.id),
  );
  const shown = $derived(run && awaited ? turnsUpTo(turns, run.question.id) : turns);
  const last = $derived(shown.at(-1)?.message);
  /** How many messages the latest reply did not read. */
  const leftOut = $derived(
    shown.findLast(({ message }) => message.role === 'assistant')?.message.leftOut?.messages,
  );
  const blocking = $derived(
    slotsInUse().filter((slot) =>
      awaited ? slot.blocksReplies : slot.needsAttention && slot.state.spec,
    ),
  );

  paceWhile(() => run !== undefined);

  let scroller: Scroller;
  let thread: HTMLElement;
  /** Where the person has left the window; null while it follows the end. */
  let pinned = $state<number | null>(null);
  const start = $derived(windowStart(shown.length, pinned ?? Infinity));
  const mounted = $derived(
    shown
      .map((turn, place) => ({ turn, place, before: shown[place - 1] }))
      .slice(start, start + WINDOW),
  );
  const later = $derived(shown.length - start - mounted.length);

  /** The cut may be far up the page, so the reply that moves it says so. */
  function newlyLeftOut(place: number): number | undefined {
    const count = shown[place].message.leftOut?.messages;
    return count === shown[place - 2]?.message.leftOut?.messages ? undefined : count;
  }

  function follow(isFollowing: boolean): void {
    pinned = isFollowing ? null : (pinned ?? start);
  }

  const messages = (): HTMLElement[] => [...thread.querySelectorAll('article')];

  async function move(direction: -1 | 1): Promise<void> {
    pinned = windowStart(shown.length, start + direction * STRIDE);
    await tick();
    scroller.keepPlace();
  }

  async function moveByScrolling(direction: -1 | 1): Promise<void> {
    const focused = document.activeElement;
    const leaving = direction < 0 ? messages().slice(-STRIDE) : messages().slice(0, STRIDE);
    // An edit that is not yet sent would be lost, and whoever is on a button has yet to press it.
    if (leaving.some((message) => message.querySelector('textarea'))) return;
    if ((direction < 0 ? start : later) === 0 || focused?.matches('.more')) return;
    await move(direction);
    if (!focused?.isConnected) focusOn(messages().at(direction < 0 ? -1 : 0), true);
  }

  /** The focus goes to the message next to the last one that was in the page. */
  async function moveByButton(direction: -1 | 1): Promise<void> {
    const edge = messages().at(direction < 0 ? 0 : -1)!;
    await move(direction);
    focusOn(messages()[messages().indexOf(edge) + direction], false);
    scroller.stayHere();
  }

  // The reply that had the focus, as after a pick of another token, makes way for the new one.
  $effect(() => {
    if (awaited) return () => void tick().then(catchFocus);
  });

  function catchFocus(): void {
    if (thread && document.activeElement === document.body) focusOn(messages().at(-1), true);
  }

  function focusOn(message: HTMLElement | undefined, preventScroll: boolean): void {
    message?.setAttribute('tabindex', '-1');
    message?.focus({ preventScroll });
  }
</script>

{#snippet more(direction: -1 | 1, label: string)}
  <button class="button quiet small more" onclick={() => moveByButton(direction)}>{label}</button>
{/snippet}

<Scroller
  bind:this={scroller}
  bind:following={() => pinned === null, follow}
  streaming={run !== undefined}
  onApproach={moveByScrolling}
>
  {#if start > 0}{@render more(-1, `Show earlier messages (${start})`)}{/if}
  <div class="thread" bind:this={thread}>
    <!-- Keyed by position, so that the branch switch keeps focus as it changes the message. -->
    {#each mounted as { turn, place, before } (place)}
      {#if place === leftOut}
        <p class="cut" role="note">The model’s reading begins here.</p>
      {/if}
      {#if turn.message.role === 'user'}
        <UserTurn {turn} busy={run !== undefined} />
      {:else}
        {const count = $derived(newlyLeftOut(place))}
        {#if count}
          <p class="moved">
            This chat has outgrown the model’s context window, so the model no longer reads the
            first {counted(count, 'message')}.
          </p>
        {/if}
        <AssistantTurn {turn} question={before.message} {run} />
      {/if}
    {/each}
  </div>
  {#if later > 0}{@render more(1, `Show later messages (${later})`)}{/if}

  {#each blocking as target (target.role)}<SlotStatus {target} />{/each}
  {#if awaited && blocking.length > 0}
    <p role="status">
      Your message is saved, and will be answered as soon as a model is ready. Meanwhile, you can
      <a href={hrefOf('recorded')}>explore recorded replies</a>.
    </p>
  {:else if !run && later === 0 && last?.role === 'user'}
    <p>
      This message has no reply yet.
      <button class="button small" onclick={() => answer(last)}>Answer it</button>
    </p>
  {/if}
</Scroller>

<style>
  .thread {
    display: contents;
  }

  .more {
    justify-self: center;
  }

  p {
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.875rem;
  }

  .moved,
  .cut {
    font-size: 0.75rem;
  }

  .cut {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    margin-bottom: 0.75rem;

    &::before,
    &::after {
      content: '';
      flex: 1;
      border-top: 1px dashed var(--line-strong);
    }
  }

  p button {
    margin-left: 0.5rem;
  }
</style>
