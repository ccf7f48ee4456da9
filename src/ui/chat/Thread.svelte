<script lang="ts">
  import { setContext, tick } from 'svelte';
  import { plural } from '../../reflection/text/words.ts';
  import { turnsUpTo, type Turn } from '../../store/chat/message-tree.ts';
  import { IS_STREAMING } from '../components/markdown/redraw.ts';
  import { slotsInUse } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { answer } from './actions.ts';
  import AssistantTurn from './AssistantTurn.svelte';
  import type { PendingReply } from './pending-reply.svelte.ts';
  import Scroller from './Scroller.svelte';
  import UserTurn from './UserTurn.svelte';

  let { turns, pending }: { turns: Turn[]; pending: PendingReply | undefined } = $props();

  /** How many messages are mounted at once. The others keep neither elements nor tokens. */
  const WINDOW = 24;
  /** How far the window moves at a time. It is even, so that a question stays with its reply. */
  const STRIDE = 6;

  // A reply that has not begun takes the place of whatever follows its question.
  const awaited = $derived(
    pending !== undefined &&
      !pending.trace &&
      turns.every(({ message }) => message.id !== pending.replyId) &&
      turns.some(({ message }) => message.id === pending.question.id),
  );
  const shown = $derived(pending && awaited ? turnsUpTo(turns, pending.question.id) : turns);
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

  setContext(IS_STREAMING, () => pending !== undefined);

  let scroller: Scroller;
  let thread: HTMLElement;
  /** The index at which the user has left the window. It is null while the window follows the end. */
  let pinned = $state<number | null>(null);
  const start = $derived(clampStart(pinned ?? Infinity));
  const mounted = $derived(
    shown
      .map((turn, index) => ({ turn, index, before: shown[index - 1] }))
      .slice(start, start + WINDOW),
  );
  const later = $derived(shown.length - start - mounted.length);

  function clampStart(wanted: number): number {
    const lastStart = 2 * Math.ceil((shown.length - WINDOW) / 2);
    return Math.max(0, Math.min(wanted, lastStart));
  }

  /** The line that marks the truncation may be far up the page, so the reply that moves it says so. */
  function newlyLeftOut(index: number): number | undefined {
    const count = shown[index].message.leftOut?.messages;
    return count === shown[index - 2]?.message.leftOut?.messages ? undefined : count;
  }

  function follow(isFollowing: boolean): void {
    pinned = isFollowing ? null : (pinned ?? start);
  }

  const messages = (): HTMLElement[] => [...thread.querySelectorAll('article')];

  async function move(direction: -1 | 1): Promise<void> {
    pinned = clampStart(start + direction * STRIDE);
    await tick();
    scroller.keepPlace();
  }

  async function moveByScrolling(direction: -1 | 1): Promise<void> {
    const focused = document.activeElement;
    const leaving = direction < 0 ? messages().slice(-STRIDE) : messages().slice(0, STRIDE);
    // Moving would lose an unsent edit, or take a focused button from under the user.
    if (leaving.some((message) => message.querySelector('textarea'))) return;
    if ((direction < 0 ? start : later) === 0 || focused?.matches('.more')) return;
    await move(direction);
    if (!focused?.isConnected) focusOn(messages().at(direction < 0 ? -1 : 0), true);
  }

  /** The focus goes to the nearest of the messages that were just mounted. */
  async function moveByButton(direction: -1 | 1): Promise<void> {
    const edge = messages().at(direction < 0 ? 0 : -1)!;
    await move(direction);
    focusOn(messages()[messages().indexOf(edge) + direction], false);
    scroller.stayHere();
  }

  // A new reply may replace the one that had the focus, as when the user branches from a token.
  $effect(() => {
    if (awaited) return () => void tick().then(restoreFocus);
  });

  function restoreFocus(): void {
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
  streaming={pending !== undefined}
  onApproach={moveByScrolling}
>
  {#if start > 0}{@render more(-1, `Show earlier messages (${start})`)}{/if}
  <div class="thread" bind:this={thread}>
    <!-- Keyed by position, so that the branch switch keeps focus as it changes the message. -->
    {#each mounted as { turn, index, before } (index)}
      {#if index === leftOut}
        <p class="cut hstack gap-md caption" role="note">The model’s reading begins here.</p>
      {/if}
      {#if turn.message.role === 'user'}
        <UserTurn {turn} busy={pending !== undefined} />
      {:else}
        {const count = $derived(newlyLeftOut(index))}
        {#if count}
          <p class="caption">
            This chat has outgrown the model’s context window, so the model no longer reads the
            first {plural(count, 'message')}.
          </p>
        {/if}
        <AssistantTurn {turn} question={before.message} {pending} />
      {/if}
    {/each}
  </div>
  {#if later > 0}{@render more(1, `Show later messages (${later})`)}{/if}

  {#each blocking as target (target.role)}<SlotStatus {target} />{/each}
  {#if awaited && blocking.length > 0}
    <p class="text-md muted" role="status">
      Your message is saved, and will be answered as soon as a model is ready. Meanwhile, you can
      <a href={hrefOf('recorded')}>explore recorded replies</a>.
    </p>
  {:else if !pending && later === 0 && last?.role === 'user'}
    <p class="text-md muted">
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
  }

  .cut {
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
